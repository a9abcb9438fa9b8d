//! The demo's instruments, and the circular tape on which they play.

use std::f64::consts::TAU;

use fsbplay_tests::Pcm;

const RATE: u32 = 44_100;
/// At 105 beats a minute, so that eight bars are exactly 700 MPEG frames.
const BEAT_SAMPLES: usize = 25_200;
const BEATS: usize = 32;

/// One stereo stem. What rings past its end goes on at its start, so it loops with no seam.
pub struct Tape(Vec<[f64; 2]>);

impl Tape {
    pub fn new() -> Self {
        Self(vec![[0.0; 2]; BEATS * BEAT_SAMPLES])
    }

    /// Adds `wave`, a function of seconds, from `beat` on. `pan` is -1 to 1.
    pub fn play(&mut self, beat: f64, beats: f64, pan: f64, mut wave: impl FnMut(f64) -> f64) {
        let [start, samples] = [beat, beats].map(|time| (time * BEAT_SAMPLES as f64) as usize);
        let gains = [1.0 - pan, 1.0 + pan].map(|side| (side / 2.0).sqrt());
        for n in 0..samples {
            let attack = (n as f64 / 100.0).min(1.0);
            let release = ((samples - n) as f64 / 2500.0).min(1.0);
            let sample = attack * release * wave(n as f64 / f64::from(RATE));
            let [left, right] = &mut self.0[(start + n) % (BEATS * BEAT_SAMPLES)];
            *left += sample * gains[0];
            *right += sample * gains[1];
        }
    }

    /// Adds echoes, `beats` apart, that cross from side to side.
    pub fn echo(mut self, beats: f64, feedback: f64) -> Self {
        let mut echo = self.0.clone();
        for _ in 0..5 {
            echo.rotate_right((beats * BEAT_SAMPLES as f64) as usize);
            for (frame, echo) in self.0.iter_mut().zip(&mut echo) {
                *echo = [echo[1] * feedback, echo[0] * feedback];
                *frame = [frame[0] + echo[0], frame[1] + echo[1]];
            }
        }
        self
    }

    /// The samples, scaled so that the loudest is `peak` of full scale.
    pub fn with_peak(&self, peak: f64) -> Pcm {
        let loudest = self.0.as_flattened().iter().fold(0.0, |most, x| x.abs().max(most));
        let scale = 32767.0 * peak / loudest;
        Pcm::from_fn(RATE, 2, self.0.len(), |n, side| (self.0[n][side] * scale).round() as i16)
    }
}

/// The phase of a MIDI key after `seconds`.
fn phase(key: u8, seconds: f64) -> f64 {
    TAU * 440.0 * ((f64::from(key) - 69.0) / 12.0).exp2() * seconds
}

fn decay(per_second: f64, seconds: f64) -> f64 {
    (-per_second * seconds).exp()
}

pub fn electric_piano(key: u8, t: f64) -> f64 {
    let phase = phase(key, t);
    let tremolo = 1.0 + 0.12 * (TAU * 3.5 * t).sin();
    (phase + 1.1 * decay(3.0, t) * phase.sin()).sin() * decay(1.3, t) * tremolo
}

pub fn music_box(key: u8, t: f64) -> f64 {
    let partial = |n: f64, level, rate| level * (n * phase(key, t)).sin() * decay(rate, t);
    partial(1.0, 1.0, 3.0) + partial(2.0, 0.2, 5.0) + partial(4.0, 0.15, 14.0)
}

pub fn bass(key: u8, t: f64) -> f64 {
    let phase = phase(key, t);
    (phase.sin() + 0.45 * (2.0 * phase).sin() + 0.2 * (3.0 * phase).sin() * decay(6.0, t))
        * decay(1.8, t)
}

/// A sine that falls from 140 Hz to 50.
pub fn kick(t: f64) -> f64 {
    (TAU * (50.0 * t + 3.0 * (1.0 - decay(30.0, t)))).sin() * decay(14.0, t)
}

pub fn woodblock(t: f64) -> f64 {
    ((TAU * 820.0 * t).sin() + 0.4 * (TAU * 1930.0 * t).sin()) * decay(60.0, t)
}

/// Noise without its lows, which swells and dies at once.
pub fn shaker(seed: u64, level: f64) -> impl FnMut(f64) -> f64 {
    let (mut rng, mut last) = (fastrand::Rng::with_seed(seed), 0.0);
    move |t| {
        let noise = rng.f64() - 0.5;
        level
            * (noise - std::mem::replace(&mut last, noise))
            * (t / 0.008).min(1.0)
            * decay(45.0, t)
    }
}
