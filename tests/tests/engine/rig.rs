//! An engine with no device, driven block by block.

use fsbplay_engine::{
    Bank, Config, EndReason, Engine, Event, EventKind, Offline, Play, Renderer, Sound, Speakers,
    Voice,
};
use fsbplay_tests::{Pcm, assert_no_heap, fsb::Entry, signal};

pub const RATE: u32 = 44_100;
/// FMOD's ramp at the start of a voice.
pub const START_RAMP: usize = 64;
/// Frames after which the ramp of any other change is over.
pub const SETTLED: usize = 1024;

pub struct Rig {
    pub engine: Engine,
    pub renderer: Renderer,
    /// The frames that [`Self::run`] asks for at a time.
    pub block: usize,
    /// All that was rendered so far.
    pub output: Vec<f32>,
    pub events: Vec<Event>,
}

impl Rig {
    pub fn new(config: Config) -> Self {
        let (engine, renderer) = Engine::new(config).unwrap();
        Self { engine, renderer, block: 480, output: Vec::new(), events: Vec::new() }
    }

    pub fn with_speakers(speakers: Speakers) -> Self {
        Self::new(Config::new(RATE).speakers(speakers))
    }

    pub fn stereo() -> Self {
        Self::with_speakers(Speakers::Stereo)
    }

    #[track_caller]
    pub fn play(&self, sound: &Sound, play: Play) -> Voice {
        self.engine.play(sound, play).unwrap()
    }

    /// Renders as an offline driver does, and returns the new frames.
    pub fn run(&mut self, frames: usize) -> Pcm {
        let start = self.output.len();
        for done in (0..frames).step_by(self.block) {
            let block = self.block.min(frames - done);
            self.renderer.prepare(block).unwrap();
            self.render(block);
        }
        self.since(start)
    }

    /// Renders one block as a real-time host does, without waiting for anything.
    pub fn render(&mut self, frames: usize) -> Pcm {
        let start = self.output.len();
        self.output.resize(start + frames * self.engine.speakers().channels(), f32::NAN);
        assert_no_heap!(self.renderer.render(&mut self.output[start..]));
        assert!(self.output[start..].iter().all(|sample| sample.is_finite()));
        self.events.extend(std::iter::from_fn(|| self.engine.next_event()));
        self.since(start)
    }

    /// Renders like [`run`](Self::run), and returns the first channel of the new frames as floats.
    pub fn left(&mut self, frames: usize) -> Vec<f32> {
        let start = self.output.len();
        self.run(frames);
        self.output[start..].iter().step_by(self.engine.speakers().channels()).copied().collect()
    }

    /// The frame that comes out once every ramp is over.
    pub fn settle(&mut self) -> Vec<i16> {
        self.run(SETTLED + 1).frame(SETTLED).to_vec()
    }

    /// All that was rendered so far.
    pub fn heard(&self) -> Pcm {
        self.since(0)
    }

    /// One voice's events, each as its frame and a few words.
    pub fn timeline(&self, voice: &Voice) -> Vec<String> {
        let own = self.events.iter().filter(|event| event.voice == Some(voice.id()));
        own.map(|event| format!("{} {}", event.frame, words(&event.kind))).collect()
    }

    /// Why a voice ended, if it has.
    pub fn end_of(&self, voice: &Voice) -> Option<&EndReason> {
        self.events.iter().find_map(|event| match &event.kind {
            EventKind::End { reason, .. } if event.voice == Some(voice.id()) => Some(reason),
            _ => None,
        })
    }

    fn since(&self, sample: usize) -> Pcm {
        Pcm::from_f32(self.engine.rate(), self.engine.speakers().channels(), &self.output[sample..])
    }
}

fn words(kind: &EventKind) -> String {
    match kind {
        EventKind::Startpoint { index, .. } => format!("startpoint {index}"),
        EventKind::Loop { sample, .. } => format!("loop to {sample}"),
        EventKind::Jump { sample, .. } => format!("jump to {sample}"),
        EventKind::End { sample, reason: EndReason::Finished, .. } => format!("end at {sample}"),
        EventKind::End { reason, .. } => format!("{reason:?}").to_lowercase(),
        other => format!("{other:?}").to_lowercase(),
    }
}

/// A track, from a bank in memory.
#[track_caller]
pub fn sound(track: &Entry) -> Sound {
    Bank::from_bytes(track.bank()).unwrap().sound(0).unwrap()
}

/// Ten seconds of one value on each channel.
pub fn steady(values: &[i16]) -> Sound {
    sound(&Entry::pcm16(&signal::constant(RATE, 441_000, values)))
}

/// A stereo PCM track of noise.
pub fn noise(frames: usize, seed: u64) -> Entry {
    Entry::pcm16(&signal::noise(RATE, 2, frames, seed))
}

pub fn silence(frames: usize) -> Pcm {
    signal::constant(RATE, frames, &[0, 0])
}

/// The sound's channels as stored, to the end of the play.
#[track_caller]
pub fn raw(sound: &Sound, play: Play) -> Pcm {
    let samples = drain(Offline::raw(sound, play).unwrap());
    Pcm::from_f32(sound.rate(), sound.channels(), &samples)
}

#[track_caller]
pub fn drain(mut offline: Offline) -> Vec<f32> {
    let mut samples = Vec::new();
    while let Some(block) = offline.next_block().unwrap() {
        samples.extend_from_slice(block);
    }
    samples
}

/// Requires each of `values` to be `full` times its gain, to the nearest step or its neighbour.
#[track_caller]
pub fn assert_gains(values: &[i16], full: i16, gains: &[f64]) {
    let is_near =
        |(&value, gain): (&i16, &f64)| (f64::from(value) - f64::from(full) * gain).abs() <= 1.5;
    let is_right = values.len() == gains.len() && values.iter().zip(gains).all(is_near);
    assert!(is_right, "{values:?} is not {full} times {gains:?}");
}
