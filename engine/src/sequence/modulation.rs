//! A note's two moving offsets: its LFO, and its sweep or glide.

use std::f32::consts::TAU;

use crate::sequence::FRAME_MS;
use crate::sequence::controls::{Controls, LfoShape};

/// The steps in one LFO cycle. A speed of 1 is 100/256 Hz, which is one step per millisecond.
const PHASE_STEPS: u32 = 2560;
const TABLE_STEPS: u32 = 128;

/// The LFO's offsets to a note. At most one is non-zero.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Modulation {
    pub semitones: f32,
    pub decibels: f32,
    pub pan: f32,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Lfo {
    waited_ms: u32,
    phase: u32,
}

impl Lfo {
    pub(super) fn modulation(self, shape: LfoShape) -> Modulation {
        let none = Modulation::default();
        if shape.depth == 0 || self.waited_ms < shape.delay_ms {
            return none;
        }
        // The console reads a coarse table of bytes.
        let step = self.phase * TABLE_STEPS / PHASE_STEPS;
        let sine = (127.0 * libm::sinf(TAU * step as f32 / TABLE_STEPS as f32)).round() / 127.0;
        let value = sine * f32::from(shape.depth) / 128.0 * f32::from(shape.range);
        match shape.target {
            0 => Modulation { semitones: value, ..none },
            1 => Modulation { decibels: 6.0 * value, ..none },
            2 => Modulation { pan: value, ..none },
            _ => none,
        }
    }

    pub(super) fn step(&mut self, shape: LfoShape) {
        let waiting_ms = shape.delay_ms.saturating_sub(self.waited_ms).min(FRAME_MS);
        self.waited_ms += waiting_ms;
        self.phase = (self.phase + u32::from(shape.speed) * (FRAME_MS - waiting_ms)) % PHASE_STEPS;
    }
}

/// A pitch offset that falls linearly to zero.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sweep {
    semitones: f32,
    /// Whether its times are in ticks, or else in milliseconds.
    is_in_ticks: bool,
    length: u32,
    left: u32,
}

impl Sweep {
    pub(super) fn new(controls: &Controls, key: u8, note_ticks: Option<u32>) -> Self {
        let glide = f32::from(controls.glide_from) - f32::from(key);
        let semitones =
            f32::from(controls.sweep_64ths) / 64.0 + if controls.is_gliding { glide } else { 0.0 };
        let is_in_ticks = controls.glide_time == 0;
        let length = if is_in_ticks {
            note_ticks.unwrap_or(0)
        } else {
            5 * (f64::from(controls.glide_time).powi(2) * f64::from(semitones.abs()) / 32.0) as u32
        };
        Self { semitones, is_in_ticks, length, left: length }
    }

    pub(super) fn semitones(self) -> f32 {
        if self.left == 0 { 0.0 } else { self.semitones * self.left as f32 / self.length as f32 }
    }

    pub(super) fn tick(&mut self) {
        self.left = self.left.saturating_sub(self.is_in_ticks.into());
    }

    pub(super) fn step(&mut self) {
        self.left = self.left.saturating_sub(if self.is_in_ticks { 0 } else { FRAME_MS });
    }
}
