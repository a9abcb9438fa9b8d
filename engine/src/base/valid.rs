//! Validates arguments before they reach the audio thread, where a NaN or an infinity would corrupt
//! the whole mix.

use std::ops::RangeInclusive;

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::limits;
use crate::base::limits::{MAX_GAIN, PITCH, PRIORITY};

/// Arithmetic that is meant to end on a limit, such as a fade's, can miss it by this much.
const ROUNDING: f32 = 1e-4;

fn out_of_range<T>(problem: String) -> Result<T> {
    Err(Error::invalid(InvalidKind::OutOfRange, problem))
}

/// `value`, or the limit that it misses only by rounding.
pub(crate) fn within(what: &str, value: f32, range: RangeInclusive<f32>) -> Result<f32> {
    let (min, max) = range.into_inner();
    if (min - ROUNDING..=max + ROUNDING).contains(&value) {
        // Adding 0 turns -0 into 0.
        return Ok(value.clamp(min, max) + 0.0);
    }
    out_of_range(format!("{what} must be from {min} to {max}, not {value}"))
}

/// Any finite number from 0 up.
pub(crate) fn amount(what: &str, value: f32) -> Result<f32> {
    if value.is_finite() && value >= -ROUNDING {
        return Ok(value.max(0.0) + 0.0);
    }
    out_of_range(format!("{what} must be a finite number from 0 up, not {value}"))
}

pub(crate) fn gain(value: f32) -> Result<f32> {
    within("a volume or gain", value, 0.0..=MAX_GAIN)
}

pub(crate) fn pan(value: f32) -> Result<f32> {
    within("a pan", value, -1.0..=1.0)
}

/// A pitch of 0 holds a voice still.
pub(crate) fn pitch(value: f32) -> Result<f32> {
    within("a pitch", value, 0.0..=*PITCH.end())
}

pub(crate) fn cutoff(hz: f32) -> Result<f32> {
    amount("a filter's cutoff in Hz", hz)
}

pub(crate) fn priority(priority: u16) -> Result<u16> {
    limits::require("the priority", priority.into(), PRIORITY).map(|()| priority)
}

pub(crate) fn vector(what: &str, value: [f32; 3]) -> Result<[f32; 3]> {
    if value.iter().all(|x| x.is_finite()) {
        return Ok(value);
    }
    out_of_range(format!("{what} must be three finite numbers, not {value:?}"))
}

pub(crate) fn distances([min, max]: [f32; 2]) -> Result<[f32; 2]> {
    if -ROUNDING <= min && min.max(0.0) <= max && max.is_finite() {
        return Ok([min.max(0.0) + 0.0, max]);
    }
    out_of_range(format!(
        "the minimum distance must be from 0 to the maximum, which must be finite, not {min} and {max}"
    ))
}

pub(crate) fn index(owner: &str, item: &'static str, index: usize, count: usize) -> Result<()> {
    if index < count {
        Ok(())
    } else {
        Err(Error::NoSuchIndex { owner: owner.into(), item, index, count })
    }
}
