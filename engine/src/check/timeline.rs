//! Rules on where a track's loop and startpoints are.

use crate::base::text::Timestamp;
use crate::check::finding::{Finding, Rule};
use crate::check::words::{duration, numbered};
use crate::format::info::{Audio, LoopPoints, StartpointInfo};

/// A drift of less than this on each pass is rounding.
const BEAT_TOLERANCE_MS: f64 = 1.0;
/// FMOD decodes a shorter stream once, and loops the samples.
const SHORT_STREAM_MS: u64 = 400;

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

/// Judges the clamped loop of an MPEG track.
pub(super) fn loop_frame(audio: Audio, frame_samples: u64) -> Option<Finding> {
    let end = audio.loop_points.end;
    let into_frame = (end + 1) % frame_samples;
    (into_frame > 0).then(|| {
        let (rest, earlier) = (frame_samples - into_frame, end + 1 - into_frame);
        let message = format!(
            "the loop ends at sample {end}, {into_frame} samples into an MPEG frame of {frame_samples}"
        );
        Finding::warning(Rule::LoopFrame, message)
            .effect(format!(
                "under FMOD each pass resumes {} early, and the error adds up",
                duration(rest as f64, audio.rate)
            ))
            .fix(format!(
                "shift or stretch the audio so that the loop's end + 1 is a multiple of {frame_samples}, such as {}",
                earlier + frame_samples
            ))
    })
}

/// Judges an MPEG track that loops.
pub(super) fn short_stream(audio: Audio) -> Option<Finding> {
    let is_short = audio.samples * 1000 < SHORT_STREAM_MS * u64::from(audio.rate);
    (is_short && audio.loop_points.start == 0).then(|| {
        let length = duration(audio.samples as f64, audio.rate);
        let message =
            format!("the track lasts {length}, and FMOD decodes MPEG under 400 ms only once");
        Finding::note(Rule::LoopGap, message)
            .effect("under FMOD the decoder's silent lead-in returns on every pass")
            .fix("repeat the loop until it is longer, or store it as PCM")
    })
}

pub(super) fn off_beat(audio: Audio, bpm: f64) -> Option<Finding> {
    let rate = f64::from(audio.rate);
    let loop_samples = (audio.loop_points.end + 1 - audio.loop_points.start) as f64;
    let beat_samples = rate * 60.0 / bpm;
    let beats = loop_samples / beat_samples;
    let whole = beats.round().max(1.0);
    let drift = loop_samples - whole * beat_samples;
    (drift.abs() * 1000.0 / rate > BEAT_TOLERANCE_MS).then(|| {
        let (size, way) = if drift > 0.0 { ("longer", "late") } else { ("shorter", "early") };
        let time = duration(drift.abs(), audio.rate);
        let message = format!(
            "the loop is {beats:.3} beats at {bpm} bpm: {time} ({:.0} samples) {size} than {whole}",
            drift.abs()
        );
        Finding::warning(Rule::OffBeat, message)
            .effect(format!("the downbeat comes {time} {way} on every pass"))
            .fix(format!(
                "make the loop {:.0} samples long, or the tempo {:.3} bpm",
                whole * beat_samples,
                bpm * whole / beats
            ))
    })
}
