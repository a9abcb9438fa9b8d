//! Rules on where a track's loop and startpoints are.

use crate::base::text::Timestamp;
use crate::check::finding::{Finding, Rule};
use crate::check::words::{duration, numbered};
use crate::format::info::{Audio, LoopPoints, StartpointInfo};

/// Judges the loop as the bank states it.
pub(super) fn loop_range(stated: Audio) -> Option<Finding> {
    let LoopPoints { start, end } = stated.loop_points;
    let last = stated.samples.checked_sub(1)?;
    let fault = match (start, end) {
        (0, 0) => return None,
        _ if end > last => format!("ends past the track, whose last sample is {last}"),
        _ if start >= end => "does not start before its end".into(),
        _ => return None,
    };
    let LoopPoints { start: real_start, end: real_end } =
        stated.loop_points.clamped(stated.samples);
    Some(
        Finding::warning(Rule::LoopRange, format!("the loop {start}..{end} {fault}"))
            .effect(format!("samples {real_start}..{real_end} loop instead"))
            .fix("state the loop's first and last sample: its end is inclusive"),
    )
}

pub(super) fn startpoint_range(points: &[StartpointInfo], audio: Audio) -> Option<Finding> {
    let past = Vec::from_iter((0..points.len()).filter(|&n| points[n].sample >= audio.samples));
    let at = |sample| format!("sample {sample} ({})", Timestamp::new(sample, audio.rate));
    let (first, end) = (at(points[*past.first()?].sample), at(audio.samples));
    let place = if past.len() == 1 { "is at" } else { "lie from" };
    let message = format!(
        "{} {place} {first}, and the track ends before {end}",
        numbered("startpoint", &past)
    );
    Some(
        Finding::error(Rule::StartpointRange, message)
            .effect("the game cannot begin there, and play never passes the mark")
            .fix("move it into the track; a startpoint counts samples, not bytes or milliseconds"),
    )
}

/// For an MPEG loop that ends inside a frame. FMOD's first wrap has this `drift`, if it is known.
pub(super) fn loop_frame(audio: Audio, frame_samples: u64, drift: Option<i64>) -> Finding {
    let end = audio.loop_points.end;
    let into_frame = (end + 1) % frame_samples;
    let message = format!(
        "the loop ends at sample {end}, {into_frame} samples into an MPEG frame of {frame_samples}"
    );
    let effect = match drift {
        Some(drift) => format!(
            "FMOD's first wrap resumes {} {}, and the error can add up",
            duration(drift.unsigned_abs() as f64, audio.rate),
            if drift < 0 { "early" } else { "late" }
        ),
        None => "FMOD resumes early by the rest of that frame, and the error can add up".into(),
    };
    Finding::warning(Rule::LoopFrame, message).effect(effect).fix(format!(
        "build it again with `fsbplay build --fit exact`, which keeps the loop's length and the \
         tempo, and makes its end + 1 a multiple of {frame_samples}"
    ))
}

/// For a looping MPEG track so short that FMOD decodes it once, and loops the samples.
pub(super) fn repeated_lead_in(audio: Audio) -> Option<Finding> {
    (audio.loop_points.start == 0).then(|| {
        let length = duration(audio.samples as f64, audio.rate);
        let message =
            format!("the track lasts {length}, and FMOD decodes MPEG under 400 ms only once");
        Finding::note(Rule::LoopGap, message)
            .effect("under FMOD the decoder's silent lead-in returns on every pass")
            .fix("repeat the loop until it is longer, or use `fsbplay build --codec pcm16`")
    })
}
