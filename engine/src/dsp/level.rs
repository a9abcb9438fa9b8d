//! Measures of a signal's level.

use crate::dsp::simd::vectorised;

/// A level or a gain in decibels, where 1 is 0 dB.
pub fn decibels(level: f32) -> f32 {
    20.0 * libm::log10f(level)
}

/// The largest magnitude. Compares bit patterns, because positive floats order as their bits do and
/// an integer maximum vectorises.
pub(crate) fn peak(samples: &[f32]) -> f32 {
    vectorised(
        #[inline(always)]
        || f32::from_bits(samples.iter().fold(0, |peak, sample| peak.max(sample.abs().to_bits()))),
    )
}
