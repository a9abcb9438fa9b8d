//! The resampler's phase (a fractional position in the input) and its exact step per output frame.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};

use crate::dsp::BLOCK_FRAMES;
use crate::dsp::simd::{LANES, dispatch, store};

/// Samples per output frame, as a fraction whose denominator depends on the output's rate alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Step {
    numerator: u64,
    denominator: u64,
}

impl Step {
    /// Exact at pitch 1. The denominator is as large as possible while the sum of two fractions
    /// still fits in an `i32`.
    pub(super) fn new(track_rate: u32, output_rate: u32, pitch: f32) -> Self {
        let scale = 1u64 << (output_rate.leading_zeros() - 2);
        let numerator = (u64::from(track_rate) * scale) as f64 * f64::from(pitch);
        Self {
            numerator: (numerator.round() as u64).max(1),
            denominator: u64::from(output_rate) * scale,
        }
    }

    pub(crate) fn ratio(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    pub(super) fn frames_for(self, samples: u64) -> u64 {
        let frames =
            (u128::from(samples) * u128::from(self.denominator)).div_ceil(self.numerator.into());
        frames.try_into().unwrap_or(u64::MAX)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Phase {
    /// The input sample at or before the phase.
    pub index: usize,
    /// The numerator of the fractional part. Its denominator is the step's.
    pub fraction: u64,
}

/// The input position of each output frame of a block.
#[repr(align(32))]
pub(super) struct Points {
    pub indices: [u32; BLOCK_FRAMES],
    /// From 0 to 1.
    pub fractions: [f32; BLOCK_FRAMES],
}

impl Phase {
    /// Whether every output frame falls exactly on an input sample, so that resampling can be
    /// bypassed.
    pub(crate) fn is_on_grid(self, step: Step) -> bool {
        self.fraction == 0 && step.numerator == step.denominator
    }

    /// Whether every output frame falls exactly on one of `parts` equal parts of a sample.
    pub(super) fn stays_on(self, parts: usize, step: Step) -> bool {
        let is_whole = |fraction: u64| (fraction * parts as u64).is_multiple_of(step.denominator);
        is_whole(self.fraction) && is_whole(step.numerator)
    }

    pub(crate) fn after(self, frames: usize, step: Step) -> Self {
        let sum = self.fraction + frames as u64 * step.numerator;
        Self {
            index: self.index + (sum / step.denominator) as usize,
            fraction: sum % step.denominator,
        }
    }

    /// The number of frames that fall before sample `index`.
    pub(crate) fn frames_before(self, index: usize, step: Step) -> usize {
        let distance = index.saturating_sub(self.index) as u64 * step.denominator;
        distance.saturating_sub(self.fraction).div_ceil(step.numerator) as usize
    }

    /// The distance in samples from sample `index` to this phase.
    pub(crate) fn beyond(self, index: usize, step: Step) -> f64 {
        (self.index - index) as f64 + self.fraction as f64 / step.denominator as f64
    }

    /// Fills in the first `frames` of `points`, and up to a vector more.
    pub(super) fn find_points(self, step: Step, frames: usize, points: &mut Points) {
        let lanes: [Self; LANES] = std::array::from_fn(|lane| self.after(lane, step));
        let stride = Self { index: 0, fraction: 0 }.after(LANES, step);
        let (denominator, unit) = (step.denominator as i32, 1.0 / step.denominator as f32);
        dispatch!(simd => simd.vectorize(
            #[inline(always)]
            move || {
                let mut indices = u32x8::from_fn(simd, |lane| lanes[lane].index as u32);
                let mut fractions = i32x8::from_fn(simd, |lane| lanes[lane].fraction as i32);
                for first in (0..frames.min(BLOCK_FRAMES)).step_by(LANES) {
                    indices.store_slice(&mut points.indices[first..first + LANES]);
                    store(fractions.to_float::<f32x8<_>>() * unit, &mut points.fractions[first..]);
                    // Carries in every lane, then takes that back where the fraction is negative.
                    let carried = fractions + (stride.fraction as i32 - denominator);
                    let borrows = carried >> 31;
                    fractions = carried + (borrows & denominator);
                    indices += borrows.bitcast::<u32x8<_>>() + (stride.index as u32 + 1);
                }
            }
        ));
    }
}
