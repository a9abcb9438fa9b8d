//! Tells whether a source's first hit falls in the decoder's silent lead-in.

use crate::base::error::Result;
use crate::base::text::Printable;
use crate::check::finding::{Finding, Rule};
use crate::check::lead_in_samples;
use crate::check::sync::ComparedStem;
use crate::check::sync::lag::Lag;
use crate::check::sync::wav::SourceStem;
use crate::check::words::duration;

/// A lag is known to about this many samples.
const SLACK_SAMPLES: i64 = 64;
/// Peaks are compared in windows of 25 ms, for 300 ms.
const WINDOWS_PER_SECOND: usize = 40;
const WINDOWS: usize = 12;
/// A hit is about as loud as the two windows after it, or louder.
const LEAST_SHARE_OF_NEXT: f32 = 0.8;
/// A hit then falls by 3 dB or more.
const LEAST_DECAY: f32 = std::f32::consts::SQRT_2;
/// -50 dBFS.
const AUDIBLE: f32 = 0.003;

pub(super) fn lost_opening(
    stem: &ComparedStem,
    source: &SourceStem,
    lag: Lag,
) -> Result<Option<Finding>> {
    let (Lag::Samples(lag), rate) = (lag, stem.audio.rate) else { return Ok(None) };
    let lead_in = lead_in_samples(stem.audio.codec) as i64;
    if lead_in == 0 || !(-SLACK_SAMPLES..lead_in - SLACK_SAMPLES).contains(&lag) {
        return Ok(None);
    }
    let (lost_samples, window) = ((lead_in - lag) as usize, rate as usize / WINDOWS_PER_SECOND);
    let opening = source.signal(rate).excerpt(0.0, lost_samples + WINDOWS * window)?;
    let (lost, heard) = opening.split_at(lost_samples);
    let peak = |samples: &[f32]| samples.iter().fold(0.0, |peak: f32, it| peak.max(it.abs()));
    let (hit, later) = (peak(lost), Vec::from_iter(heard.chunks(window).map(peak)));
    let is_hit = hit > AUDIBLE
        && hit >= LEAST_SHARE_OF_NEXT * peak(&later[..2])
        && later.iter().any(|&level| level * LEAST_DECAY <= hit);
    Ok(is_hit.then(|| {
        let message = format!(
            "{} opens with a hit, and its first {} fall in the decoder's silent lead-in",
            Printable(&source.name),
            duration(lost_samples as f64, rate)
        );
        Finding::note(Rule::LostOpening, message)
            .effect("play from the start lacks the attack of that hit")
            .fix("build it again with `fsbplay build`, which begins the music after the lead-in")
    }))
}
