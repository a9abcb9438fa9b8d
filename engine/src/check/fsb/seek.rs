//! Where FMOD 4.44's seeks in an MPEG track really land.

use std::collections::BTreeMap;
use std::io;

use crate::base::text::Timestamp;
use crate::check::finding::{Finding, Rule};
use crate::check::fsb::survey::Survey;
use crate::check::inspection::Facts;
use crate::check::words::{duration, listed};
use crate::format::info::LoopMode;
use crate::stream::mpeg::walker::Frame;

/// FMOD aims this many frames early, and decodes its way to the place.
const RUN_UP_ROWS: usize = 3;

/// Samples that a game seeks to, each with its name.
pub(super) type Targets = Vec<(String, u64)>;

pub(super) fn targets(track: &Facts) -> Targets {
    let Some(audio) = track.audio else { return Vec::new() };
    let points = track.info.startpoints.iter().enumerate();
    let mut targets = Vec::from_iter(points.map(|(n, at)| (format!("startpoint {n}"), at.sample)));
    if track.info.loop_mode != LoopMode::Off && audio.loop_points.start > 0 {
        targets.push(("the loop start".into(), audio.loop_points.start));
    }
    targets.retain(|&(_, sample)| sample < audio.samples);
    targets
}

/// Nothing unless several streams use the bit reservoir.
pub(super) fn reservoir(survey: &Survey) -> Option<Finding> {
    let streams = &survey.streams;
    (streams.len() > 1 && streams.iter().any(|stream| stream.uses_reservoir)).then(|| {
        let message = "the stems use the bit reservoir, and FMOD 4.44 cannot seek among such stems";
        Finding::note(Rule::FmodSeek, message)
            .effect("any seek, startpoint or loop start above 0 may give noise, or swap the stems")
            .fix("encode with `lame --nores`")
    })
}

/// A note for each of `tracks` whose seeks are not all exact. They share the data of `survey`,
/// which is walked once for them all.
pub(super) fn landings(survey: &Survey, tracks: &[(usize, Targets)]) -> io::Result<Vec<Finding>> {
    let samples = tracks.iter().flat_map(|(_, targets)| targets).map(|&(_, sample)| sample);
    let mut landed = BTreeMap::from_iter(samples.map(|sample| (sample, sample)));
    // FMOD guesses a byte from the mean size of a row, rounded down, and trusts the next frame there.
    let row_bytes = survey.data.len() / survey.rows().max(1) as u64;
    let mut frames = survey.walker();
    let (mut passed, mut next) = (0_usize, frames.next().transpose()?);
    for (&sample, landing) in &mut landed {
        let aimed_row = ((sample / survey.sample_of(1)) as usize).saturating_sub(RUN_UP_ROWS);
        let byte = aimed_row as u64 * row_bytes;
        while matches!(next, Some(Frame::Present { offset, .. }) if offset < byte) {
            (passed, next) = (passed + 1, frames.next().transpose()?);
        }
        let found_row = passed.div_ceil(survey.streams.len());
        *landing = sample - survey.sample_of(aimed_row) + survey.sample_of(found_row);
    }
    let notes = tracks.iter().filter_map(|(track, targets)| {
        Some(missed(targets, &landed, survey.first.rate)?.in_track(*track))
    });
    Ok(notes.collect())
}

/// Nothing if every seek is exact.
fn missed(targets: &Targets, landed: &BTreeMap<u64, u64>, rate: u32) -> Option<Finding> {
    let landings = Vec::from_iter(targets.iter().map(|(name, at)| (name, *at, landed[at])));
    let worst = landings.iter().map(|&(_, asked, real)| asked.abs_diff(real)).max()?;
    let told = landings.iter().map(|&(name, asked, real)| {
        let way = if real < asked { "early" } else { "late" };
        let error = match asked.abs_diff(real) {
            0 => "exact".into(),
            samples => format!("{} {way}", duration(samples as f64, rate)),
        };
        format!("{name} at {} (sample {real}, {error})", Timestamp::new(real, rate))
    });
    (worst > 0).then(|| {
        Finding::note(Rule::FmodSeek, format!("FMOD 4.44 reaches {}", listed(told)))
            .effect(format!("play begins up to {} from the mark", duration(worst as f64, rate)))
            .fix("the fault is FMOD's, which takes all frames to be one size; move the marks if it matters")
    })
}
