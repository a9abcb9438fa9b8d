//! Limits that apply to every format.

use std::ops::RangeInclusive;

use crate::base::error::{Error, Result};

pub(crate) const TRACKS: RangeInclusive<u64> = 0..=1_000_000;
pub(crate) const CHANNELS: RangeInclusive<u64> = 1..=32;
pub(crate) const RATE_HZ: RangeInclusive<u64> = 100..=384_000;
/// The most channels in one voice, over all its layers, and in a raw output.
pub(crate) const MAX_CHANNELS: usize = 256;
/// From the most important voice to the least.
pub(crate) const PRIORITY: RangeInclusive<u64> = 0..=256;
/// The speeds that a voice can play at.
pub(crate) const PITCH: RangeInclusive<f32> = 1.0 / 256.0..=16.0;
/// The largest volume or stem gain that the engine takes: 60 dB above unity.
pub const MAX_GAIN: f32 = 1000.0;

/// Returns an [`Error::Limit`] that names `what` if `value` is outside `limit`.
pub(crate) fn require(what: &str, value: u64, limit: RangeInclusive<u64>) -> Result<()> {
    if limit.contains(&value) {
        return Ok(());
    }
    Err(Error::Limit { what: what.into(), value, min: *limit.start(), max: *limit.end() })
}
