//! Validates arguments before they reach the audio thread, where a NaN or an infinity would corrupt
//! the whole mix.

use std::ops::RangeInclusive;

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::limits::{MAX_GAIN, PITCH};

fn within(what: &str, value: f32, range: RangeInclusive<f32>) -> Result<f32> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Error::invalid(
        InvalidKind::OutOfRange,
        format!("{what} must be from {} to {}, not {value}", range.start(), range.end()),
    ))
}

pub(crate) fn gain(value: f32) -> Result<f32> {
    within("a volume or gain", value, 0.0..=MAX_GAIN)
}

pub(crate) fn pan(value: f32) -> Result<f32> {
    within("a pan", value, -1.0..=1.0)
}

pub(crate) fn pitch(value: f32) -> Result<f32> {
    within("a pitch", value, PITCH)
}

pub(crate) fn position(value: [f32; 3]) -> Result<[f32; 3]> {
    if value.iter().all(|x| x.is_finite()) {
        return Ok(value);
    }
    Err(Error::invalid(
        InvalidKind::OutOfRange,
        format!("a position must be three finite numbers, not {value:?}"),
    ))
}

pub(crate) fn distances([min, max]: [f32; 2]) -> Result<[f32; 2]> {
    if 0.0 < min && min <= max && max.is_finite() {
        return Ok([min, max]);
    }
    Err(Error::invalid(
        InvalidKind::OutOfRange,
        format!(
            "the minimum distance must be above 0 and at most the maximum, not {min} and {max}"
        ),
    ))
}

pub(crate) fn index(owner: &str, item: &'static str, index: usize, count: usize) -> Result<()> {
    if index < count {
        Ok(())
    } else {
        Err(Error::NoSuchIndex { owner: owner.into(), item, index, count })
    }
}
