//! Where FMOD 4.44's seeks in an MPEG track really land.

use super::survey::Survey;
use crate::check::inspection::Facts;
use crate::check::words::{duration, listed};
use crate::check::{Finding, Rule};
use crate::{LoopMode, Timestamp};

/// FMOD aims this many frames early, and decodes its way to the place.
const RUN_UP_ROWS: usize = 3;

/// The places that a game seeks to in `track`, each with its name.
pub(super) fn targets(track: &Facts) -> Vec<(String, u64)> {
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

/// Nothing if every seek is exact.
pub(super) fn landings(survey: &Survey, targets: &[(String, u64)]) -> Option<Finding> {
    let rate = survey.first.rate;
    let landings =
        Vec::from_iter(targets.iter().map(|(name, at)| (name, *at, landing(survey, *at))));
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

/// FMOD guesses a byte from the mean size of a frame, rounded down, and trusts the next frame there.
fn landing(survey: &Survey, sample: u64) -> u64 {
    let row = (sample / survey.sample_of(1)) as usize;
    let aimed_row = row.saturating_sub(RUN_UP_ROWS);
    let byte = aimed_row * (survey.bytes().len() / survey.rows().max(1));
    let found = survey.slots.partition_point(|slot| slot.frame.is_some_and(|(at, _)| at < byte));
    sample - survey.sample_of(aimed_row) + survey.sample_of(found.div_ceil(survey.streams.len()))
}
