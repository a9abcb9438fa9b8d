//! Where the loop and the startpoints are in the sources, from the options and the files.

use std::ops::Range;

use crate::error::{Error, Mark, Result};
use crate::options::{Options, Startpoints, Time};
use crate::remark::Remark;
use crate::source::Source;

/// Less than one sample, by more than the rounding of a time in seconds.
const UNDER_A_SAMPLE: f64 = 0.999;

/// The part of the sources that loops, in seconds. The intro is before it, and the tail after it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Body {
    pub start: f64,
    pub end: f64,
}

impl Body {
    pub(crate) fn find(options: &Options, sources: &[Source]) -> Result<Self> {
        let (first, longest) = (&sources[0], longest(sources));
        let stated = match first.loop_points() {
            Err(_) if options.length.is_some() => None,
            stated => stated?,
        };
        let start = options.intro.or(stated.map(|points| Time::Samples(points.start)));
        let end = match (options.length, stated) {
            (Some(length), _) => seconds(length, first)?,
            (None, Some(points)) => seconds(Time::Samples(points.end + 1), first)?,
            (None, None) => longest.seconds(),
        };
        let body = Self { start: start.map_or(Ok(0.0), |start| seconds(start, first))?, end };
        if body.samples_in(longest).end > longest.samples {
            return Err(past_the_end(longest, Mark::LoopEnd, end, longest.seconds()));
        }
        sources.iter().try_for_each(|source| body.require_fit(source))?;
        Ok(body)
    }

    fn require_fit(self, source: &Source) -> Result<()> {
        let (path, Range { start, end }) = (source.path.clone(), self.samples_in(source));
        if end.saturating_sub(start) < 2 {
            let [start, end] = [self.start, self.end].map(|time| source.timestamp(time));
            return Err(Error::EmptyLoop { path, start, end });
        }
        if source.samples.saturating_sub(end) > end - start {
            let [tail, body] = [source.seconds() - self.end, self.end - self.start]
                .map(|time| source.timestamp(time));
            return Err(Error::TailTooLong { path, tail, body });
        }
        Ok(())
    }

    /// The body in whole samples of `source`.
    pub(crate) fn samples_in(self, source: &Source) -> Range<u64> {
        let [start, end] = [self.start, self.end].map(|time| time * f64::from(source.rate()));
        // An editor may round a fractional length either way. One sample too few would click as a
        // gap, and one too many as a tail.
        let ends_with_file = (end - source.samples as f64).abs() < UNDER_A_SAMPLE;
        start.round() as u64..if ends_with_file { source.samples } else { end.round() as u64 }
    }
}

/// A startpoint in the sources.
pub(crate) struct Cue {
    pub seconds: f64,
    /// It may be empty.
    pub label: String,
}

/// The `startpoints` in playing order. The music ends with the `body`, or else with the sources.
pub(crate) fn cues(
    startpoints: &Startpoints,
    body: Option<Body>,
    sources: &[Source],
    remarks: &mut Vec<Remark>,
) -> Result<Vec<Cue>> {
    let first = &sources[0];
    let (mark, times): (_, Vec<_>) = match startpoints {
        Startpoints::At(times) => (Mark::Startpoint, times.iter().map(|&at| (at, "")).collect()),
        Startpoints::Markers => {
            let markers = first.sound.info().startpoints.iter();
            (Mark::CueMarker, markers.map(|at| (Time::Samples(at.sample), &*at.name)).collect())
        }
    };
    let end = body.map_or(longest(sources).seconds(), |body| body.end);
    // A file with a loop of its own may have an outro, and markers in it.
    let own_end = first.loop_points().ok().flatten().map(|points| points.end + 1);
    let has_outro = body.is_some_and(|body| own_end == Some(body.samples_in(first).end));
    let markers_end = if has_outro { first.seconds() } else { end };
    let (mut cues, mut has_end_marker) = (Vec::new(), false);
    for (time, label) in times {
        let seconds = seconds(time, first)?;
        let samples_to = |end: f64| (end - seconds) * f64::from(first.rate());
        if samples_to(end) >= UNDER_A_SAMPLE {
            cues.push(Cue { seconds, label: label.into() });
        } else if mark == Mark::CueMarker && samples_to(markers_end) > -UNDER_A_SAMPLE {
            has_end_marker = true;
        } else {
            return Err(past_the_end(first, mark, seconds, end));
        }
    }
    remarks.extend(has_end_marker.then(|| Remark::EndMarker { path: first.path.clone() }));
    cues.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(cues)
}

/// The first of the longest sources.
pub(crate) fn longest(sources: &[Source]) -> &Source {
    sources
        .iter()
        .fold(&sources[0], |best, it| if it.seconds() > best.seconds() { it } else { best })
}

fn seconds(time: Time, first: &Source) -> Result<f64> {
    match time.seconds(first.rate()) {
        seconds if seconds >= 0.0 => Ok(seconds),
        seconds => Err(Error::setting(format!("a time is 0 s or more, and not {seconds}"))),
    }
}

fn past_the_end(source: &Source, mark: Mark, at: f64, end: f64) -> Error {
    let [at, end] = [at, end].map(|time| source.timestamp(time));
    Error::PastTheEnd { path: source.path.clone(), mark, at, end }
}
