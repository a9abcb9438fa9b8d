//! Renders sounds, and reads gains and pitches off a sequence frame by frame.

use std::f64::consts::FRAC_1_SQRT_2;

use fsbplay_engine::{Bank, Config, Offline, Play, Result, Sound};
use fsbplay_tests::wii::{self, Archive, Coding, Detail, Instrument, Program, Wave, WaveEntry};
use fsbplay_tests::{Pcm, assert_no_heap, signal};

pub const RATE: u32 = 32_000;
/// Samples in one of the console's frames of 3 ms.
pub const FRAME: usize = 96;
/// 50 ticks to a quarter at 400 quarters a minute, which makes a tick last one frame.
pub const TICK_PER_FRAME: &str = "B0 32  E1 0190";

const STEADY_SAMPLE: i16 = 8192;
/// The waves of [`song`]: one value for ever, which shows a gain as it is,
pub const STEADY: i32 = 0;
/// the same for ten frames only,
pub const BRIEF: i32 = 1;
/// a count from 0, whose slope is the pitch,
pub const RAMP: i32 = 2;
/// and a stereo pair whose right channel is half its left.
pub const PAIR: i32 = 3;

pub fn steady(frames: usize, values: &[i16]) -> Wave {
    Wave::new(Coding::Pcm16, &signal::constant(RATE, frames, values))
}

pub fn noise(coding: Coding, channels: usize, frames: usize) -> Wave {
    Wave::new(coding, &signal::noise(RATE, channels, frames, 7))
}

/// A sequence in which a tick lasts one frame.
pub fn song(commands: &str, programs: &[Program]) -> Archive {
    let waves = [
        steady(100, &[STEADY_SAMPLE]).looping(0),
        steady(10 * FRAME, &[STEADY_SAMPLE]),
        Wave::new(Coding::Pcm16, &Pcm::from_fn(RATE, 1, 32_000, |n, _| n as i16)),
        steady(100, &[STEADY_SAMPLE, STEADY_SAMPLE / 2]).looping(0),
    ];
    wii::song(&format!("{TICK_PER_FRAME} {commands}"), programs, &waves)
}

/// A song in which each program is the wave of its number.
pub fn plain_song(commands: &str) -> Archive {
    song(commands, &[STEADY, BRIEF, RAMP, PAIR].map(|wave| Instrument::of(wave).into()))
}

/// An archive of one wave sound.
pub fn wave_sound(minor_version: u8, entry: WaveEntry, wave: Wave) -> Archive {
    let file = wii::rwsd(minor_version.min(3), &[entry], &[wave]);
    Archive::new(
        minor_version,
        vec![wii::Sound::new("WAVE", 0, Detail::Wave { entry: 0 })],
        vec![file],
    )
}

#[track_caller]
pub fn first_sound(file: Vec<u8>) -> Sound {
    Bank::from_bytes(file).unwrap().sound(0).unwrap()
}

pub fn drain(mut offline: Offline) -> Result<Vec<f32>> {
    let mut samples = Vec::new();
    while let Some(block) = offline.next_block()? {
        samples.extend_from_slice(block);
    }
    Ok(samples)
}

/// The sound's channels as stored.
#[track_caller]
pub fn raw(sound: &Sound, play: Play) -> Pcm {
    let samples = drain(Offline::raw(sound, play).unwrap()).unwrap();
    Pcm::from_f32(sound.rate(), sound.channels(), &samples)
}

/// The sound as it is mixed to stereo.
#[track_caller]
pub fn mixed(sound: &Sound, play: Play) -> Pcm {
    let samples = drain(Offline::new(sound, play, Config::new(RATE)).unwrap()).unwrap();
    Pcm::from_f32(RATE, 2, &samples)
}

/// Renders as a host does, and requires that rendering leaves the heap alone.
pub fn render(renderer: &mut fsbplay_engine::Renderer, samples: usize) -> Vec<f32> {
    let mut out = vec![0.0; 2 * samples];
    renderer.prepare(samples).unwrap();
    assert_no_heap!(renderer.render(&mut out));
    out
}

/// Why the first sound of a file does not play to its end.
#[track_caller]
pub fn failure(file: Vec<u8>) -> String {
    let play = || drain(Offline::raw(&Bank::from_bytes(file)?.sound(0)?, Play::new())?);
    play().map(|samples| samples.len()).unwrap_err().to_string()
}

/// A rendered sequence.
#[derive(Debug, PartialEq)]
pub struct Heard(pub Vec<f32>);

/// Plays `commands` on [`plain_song`]'s instruments.
#[track_caller]
pub fn hear(commands: &str) -> Heard {
    Heard::of(&plain_song(commands))
}

impl Heard {
    #[track_caller]
    pub fn of(archive: &Archive) -> Self {
        Self::with(archive, Play::new())
    }

    #[track_caller]
    pub fn with(archive: &Archive, play: Play) -> Self {
        Self(drain(Offline::raw(&first_sound(archive.build()), play).unwrap()).unwrap())
    }

    pub fn frames(&self) -> usize {
        self.0.len() / (2 * FRAME)
    }

    /// The left and right gain at a sample, in units of a full note that is panned to that side.
    pub fn at(&self, sample: usize) -> [f64; 2] {
        [0, 1]
            .map(|side| f64::from(self.0[2 * sample + side]) * 32_768.0 / f64::from(STEADY_SAMPLE))
    }

    /// The gains that a frame's ramp leads to.
    pub fn sides(&self, frame: usize) -> [f64; 2] {
        let (early, late) = (self.at(frame * FRAME + 32), self.at(frame * FRAME + 64));
        [0, 1].map(|side| 2.0 * late[side] - early[side])
    }

    /// The same for notes in the centre, where a full one is 1.
    pub fn level(&self, frame: usize) -> f64 {
        self.sides(frame)[0] / FRAC_1_SQRT_2
    }

    /// How many full notes sound in each frame, a digit for each. A frame in which a note is
    /// released counts without it.
    pub fn counts(&self) -> String {
        (0..self.frames()).map(|frame| format!("{:.0}", self.level(frame).abs())).collect()
    }

    /// How many semitones above its own pitch a centred [`RAMP`] plays in a frame.
    pub fn semitones(&self, frame: usize) -> f64 {
        let count =
            |sample| self.at(frame * FRAME + sample)[0] / FRAC_1_SQRT_2 * f64::from(STEADY_SAMPLE);
        12.0 * ((count(90) - count(10)) / 80.0).log2()
    }
}

/// A byte's gain under the square law of velocities and faders.
pub fn squared(value: u8) -> f64 {
    (f64::from(value) / 127.0).powi(2)
}

/// Requires values to agree to a quarter of the console's step of pitch, which is 1/256.
#[track_caller]
pub fn assert_near<const N: usize>(found: [f64; N], expected: [f64; N]) {
    let is_near =
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-3);
    assert!(is_near, "{found:?} is not {expected:?}");
}

/// Where `pattern` first is in a file.
#[track_caller]
pub fn find(file: &[u8], pattern: &[u8]) -> usize {
    file.windows(pattern.len()).position(|window| window == pattern).unwrap()
}

pub fn word(file: &[u8], at: usize) -> usize {
    u32::from_be_bytes(file[at..at + 4].try_into().unwrap()) as usize
}

pub fn set_word(file: &mut [u8], at: usize, value: usize) {
    file[at..at + 4].copy_from_slice(&(value as u32).to_be_bytes());
}

/// Makes the root of an archive's tree of sounds lead to itself.
pub fn tie_tree_in_a_knot(archive: &mut [u8]) {
    let symbols = 0x48;
    let tree = symbols + word(archive, symbols + 4);
    let root = word(archive, tree);
    for link in [4, 8] {
        set_word(archive, tree + 8 + 20 * root + link, root);
    }
}
