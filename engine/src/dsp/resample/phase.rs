//! The resampler's phase (a fractional position in the input) and its exact step per output frame.

use crate::dsp::BLOCK_FRAMES;
use crate::dsp::simd::{LANES, vectorised};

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

    pub(crate) fn after(self, frames: usize, step: Step) -> Self {
        let horizontal_sum = self.fraction + frames as u64 * step.numerator;
        Self {
            index: self.index + (horizontal_sum / step.denominator) as usize,
            fraction: horizontal_sum % step.denominator,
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

    pub(super) fn points(self, step: Step, frames: usize) -> Points {
        let mut points = Points { indices: [0; BLOCK_FRAMES], fractions: [0.0; BLOCK_FRAMES] };
        let lanes: [Self; LANES] = std::array::from_fn(|lane| self.after(lane, step));
        let stride = Self { index: 0, fraction: 0 }.after(LANES, step);
        let (index_stride, fraction_stride) = (stride.index as u32, stride.fraction as i32);
        let (denominator, unit) = (step.denominator as i32, 1.0 / step.denominator as f32);
        let groups =
            points.indices.as_chunks_mut().0.iter_mut().zip(points.fractions.as_chunks_mut().0);
        vectorised(
            #[inline(always)]
            move || {
                let mut indices = lanes.map(|phase| phase.index as u32);
                let mut fractions = lanes.map(|phase| phase.fraction as i32);
                for (index_group, fraction_group) in groups.take(frames.div_ceil(LANES)) {
                    *index_group = indices;
                    *fraction_group = fractions.map(|fraction| fraction as f32 * unit);
                    for lane in 0..LANES {
                        let over =
                            fractions[lane].wrapping_add(fraction_stride).wrapping_sub(denominator);
                        // A mask: all ones if the fraction has not carried. A branch would not
                        // vectorise.
                        let short = over >> 31;
                        fractions[lane] = over.wrapping_add(denominator & short);
                        indices[lane] =
                            indices[lane].wrapping_add(index_stride + 1).wrapping_add_signed(short);
                    }
                }
            },
        );
        points
    }
}
