//! Test signals. The same arguments always give the same samples, and no two channels are alike.

use std::f64::consts::TAU;

use fastrand::Rng;

use crate::Pcm;

/// A sine on each channel, from phase 0. A `level` of 1 is full scale.
pub fn tones(rate: u32, frames: usize, level: f64, hertz: &[f64]) -> Pcm {
    Pcm::from_fn(rate, hertz.len(), frames, |n, channel| {
        quantise(level * (TAU * hertz[channel] * n as f64 / f64::from(rate)).sin())
    })
}

/// One value throughout, which shows a gain as it is.
pub fn constant(rate: u32, frames: usize, values: &[i16]) -> Pcm {
    Pcm::from_fn(rate, values.len(), frames, |_, channel| values[channel])
}

/// White noise at a quarter of full scale, in which a slip of one sample shows at once.
pub fn noise(rate: u32, channels: usize, frames: usize, seed: u64) -> Pcm {
    let mut rng = Rng::with_seed(seed);
    Pcm::from_fn(rate, channels, frames, |_, _| rng.i16(-8192..8192))
}

/// Plucked notes and bursts of noise, under a quarter of full scale. Their attacks make an MP3
/// encoder switch windows and draw on its bit reservoir.
pub fn music(rate: u32, channels: usize, frames: usize, seed: u64) -> Pcm {
    let mut rng = Rng::with_seed(seed);
    let mut strings = vec![Pluck::default(); channels];
    Pcm::from_fn(rate, channels, frames, |_, channel| {
        let string = &mut strings[channel];
        if string.samples_left == 0 {
            *string = Pluck::new(f64::from(rate), &mut rng);
        }
        quantise(string.next(&mut rng))
    })
}

#[derive(Clone, Default)]
struct Pluck {
    samples_left: u32,
    phase: f64,
    radians_per_sample: f64,
    level: f64,
    hiss: f64,
    decay: f64,
}

impl Pluck {
    fn new(rate: f64, rng: &mut Rng) -> Self {
        let hertz = 110.0 * 2f64.powf(f64::from(rng.u8(..36)) / 12.0);
        Self {
            samples_left: (rate * (0.08 + 0.25 * rng.f64())) as u32,
            phase: 0.0,
            radians_per_sample: TAU * hertz / rate,
            level: 0.08 + 0.07 * rng.f64(),
            hiss: 0.18 * rng.f64(),
            decay: (-6.0 / rate).exp(),
        }
    }

    fn next(&mut self, rng: &mut Rng) -> f64 {
        self.samples_left -= 1;
        self.phase += self.radians_per_sample;
        self.level *= self.decay;
        self.hiss *= 0.998;
        let tone = (self.phase + (2.0 * self.phase).sin()).sin();
        self.level * tone + (self.hiss + 0.002) * (rng.f64() - 0.5)
    }
}

fn quantise(sample: f64) -> i16 {
    (sample * 32768.0).round() as i16
}
