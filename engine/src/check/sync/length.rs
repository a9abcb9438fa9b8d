//! Tells whether a stem lacks much of its source.

use crate::base::error::Result;
use crate::check::sync::correlate;
use crate::check::sync::correlate::{dot, energy};
use crate::check::sync::signal::Signal;
use crate::check::sync::wav::SourceStem;
use crate::format::info::LoopPoints;

/// A stem should hold at least this share of its source.
const LEAST_SHARE: f64 = 2.0 / 3.0;
/// How much of the loop's start is searched for a tail: 3 s at 44.1 kHz.
const TAIL_SAMPLES: u64 = 1 << 17;
/// An encoder's padding makes the loop up to this much longer than the music that was folded.
const PADDING_SAMPLES: usize = 4096;
/// A folded tail is at least this loud, against the gain of the rest of the source.
const LEAST_TAIL_GAIN: f64 = 0.5;
/// A folded tail explains at least this share of what the source's head leaves unexplained.
const LEAST_EXPLAINED: f64 = 0.05;
/// With less than this share of its energy unlike the head, a tail is the music repeating.
const LEAST_UNLIKE: f64 = 0.01;

/// `source` is `wav` as the stem holds it, `lag` samples late. Silence is never missing.
pub(super) fn is_short(
    stem: &Signal,
    loop_points: LoopPoints,
    wav: &SourceStem,
    source: &Signal,
    lag: i64,
) -> Result<bool> {
    let (least, lag) = (LEAST_SHARE * source.len() as f64, lag as f64);
    if stem.len() as f64 >= least {
        return Ok(false);
    }
    let frame_at = |sample: f64| ((sample - lag) * source.step()) as u64;
    let lacks_head = wav.next_sound(0).is_some_and(|frame| frame < frame_at(0.0));
    if wav.next_sound(frame_at(stem.len() as f64)).is_none() {
        return Ok(lacks_head);
    }
    let is_short_with_tail = lacks_head && source.len() as f64 + lag < least;
    Ok(is_short_with_tail || !has_folded_tail(stem, loop_points, source, lag)?)
}

/// Whether what the source has after the loop's end was added onto the loop's start.
fn has_folded_tail(stem: &Signal, points: LoopPoints, source: &Signal, lag: f64) -> Result<bool> {
    let len = (points.end + 1 - points.start).min(TAIL_SAMPLES) as usize;
    let heard = stem.excerpt(points.start as f64, len)?;
    let head = source.excerpt(points.start as f64 - lag, len)?;
    let earliest = (points.end + 1) as f64 - lag - PADDING_SAMPLES as f64;
    let tails = source.excerpt(earliest, len + PADDING_SAMPLES)?;

    let head_energy = energy(&head) + 1e-9 * energy(&heard) + f64::MIN_POSITIVE;
    let gain_of_head = |samples: &[f32]| dot(samples, &head) / head_energy;
    let without_head = |samples: &[f32]| {
        let gain = gain_of_head(samples) as f32;
        Vec::from_iter(samples.iter().zip(&head).map(|(sample, head)| sample - gain * head))
    };
    let rest = without_head(&heard);
    let sums = correlate::of_excerpts(&tails, &rest, 0..PADDING_SAMPLES as isize);
    let likeliest = (0..sums.len()).max_by(|&a, &b| sums[a].abs().total_cmp(&sums[b].abs()));

    // A least-squares fit of the head and the tail together.
    Ok(likeliest.into_iter().chain([PADDING_SAMPLES]).any(|start| {
        let tail = &tails[start..start + len];
        let unlike = without_head(tail);
        let tail_gain = dot(&rest, &unlike) / energy(&unlike);
        let head_gain = gain_of_head(&heard) - tail_gain * gain_of_head(tail);
        energy(&unlike) > LEAST_UNLIKE * energy(tail)
            && tail_gain.powi(2) * energy(&unlike) > LEAST_EXPLAINED * energy(&rest)
            && tail_gain * head_gain >= LEAST_TAIL_GAIN * head_gain.powi(2)
    }))
}
