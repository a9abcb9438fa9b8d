//! Signals to play, and what a listener would measure in the result.

use std::f64::consts::TAU;

use fsbplay_engine::{Defaults, Looping, Sound};

use crate::rig::RATE;

/// An endless stereo sine of amplitude 0.5. `hz` is a whole number, so that it loops.
pub fn tone(hz: u32) -> Sound {
    let sample = |n: u32| 0.5 * (TAU * f64::from(hz) * f64::from(n) / f64::from(RATE)).sin() as f32;
    let sound = stereo(Vec::from_iter((0..RATE).map(sample)));
    sound.set_defaults(Defaults::new().looping(Looping::Forever)).unwrap();
    sound
}

/// One full-scale sample, which comes after the start ramp.
pub fn impulse() -> Sound {
    stereo(Vec::from_iter((0..=100).map(|n| f32::from(n == 100))))
}

/// The same `samples` on both sides.
pub fn stereo(samples: Vec<f32>) -> Sound {
    Sound::from_samples(Vec::from_iter(samples.into_iter().flat_map(|it| [it; 2])), 2, RATE)
        .unwrap()
}

pub fn energy(samples: &[f32]) -> f64 {
    samples.iter().map(|&sample| f64::from(sample).powi(2)).sum()
}

/// The level of a sine, in decibels above that of a [`tone`].
pub fn tone_decibels(samples: &[f32]) -> f64 {
    10.0 * (energy(samples) / samples.len() as f64 / 0.125).log10()
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// The largest change of slope. A click shows in it even under a loud, low tone.
pub fn sharpest_bend(samples: &[f32]) -> f32 {
    peak(&Vec::from_iter(samples.windows(3).map(|it| it[0] - 2.0 * it[1] + it[2])))
}

/// A sine's frequency, from its first and last upward crossings of zero.
pub fn frequency(samples: &[f32]) -> f64 {
    let rising = samples.windows(2).enumerate().filter(|(_, it)| it[0] < 0.0 && it[1] >= 0.0);
    let times = Vec::from_iter(rising.map(|(n, it)| n as f64 + f64::from(it[0] / (it[0] - it[1]))));
    (times.len() - 1) as f64 * f64::from(RATE) / (times[times.len() - 1] - times[0])
}

/// The time to fall by 60 dB, from the slope of Schroeder's integral between -5 and -35 dB.
pub fn decay_seconds(response: &[f32], rate: u32) -> f64 {
    let total = energy(response);
    let left = response.iter().scan(total, |left, &sample| {
        Some(std::mem::replace(left, *left - f64::from(sample).powi(2)))
    });
    let [start, end] = [5.0, 35.0]
        .map(|db| left.clone().position(|it| it < total * 10f64.powf(-db / 10.0)).unwrap());
    2.0 * (end - start) as f64 / f64::from(rate)
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not within {tolerance} of {expected}"
    );
}
