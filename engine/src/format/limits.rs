//! What the engine refuses, whatever the format.

use std::ops::RangeInclusive;

use super::Audio;
use crate::{Error, Result};

pub(crate) const TRACKS: RangeInclusive<u64> = 0..=1_000_000;
pub(crate) const CHANNELS: RangeInclusive<u64> = 1..=32;
pub(crate) const RATE_HZ: RangeInclusive<u64> = 100..=384_000;

/// Refuses a `value` outside `limit`, by name.
pub(crate) fn require(what: &str, value: u64, limit: RangeInclusive<u64>) -> Result<()> {
    if limit.contains(&value) {
        return Ok(());
    }
    Err(Error::Limit { what: what.into(), value, min: *limit.start(), max: *limit.end() })
}

/// Refuses a `track` with too many channels or an impossible rate.
pub(crate) fn require_playable(track: &str, audio: &Audio) -> Result<()> {
    require(&format!("{track}'s number of channels"), audio.channels as u64, CHANNELS)?;
    require(&format!("{track}'s sample rate"), audio.rate.into(), RATE_HZ)
}
