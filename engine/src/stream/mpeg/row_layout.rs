//! Works out which streams make up a row, from a track's first frames. Any of those may be damaged.

use std::ops::{Range, RangeInclusive};

use crate::codec::mpeg::header::Header;
use crate::codec::mpeg::padding::Padding;
use crate::stream::mpeg::profile::{GapFill, StreamProfile};

/// The rows examined: enough that two consecutive intact ones are likely to be among them.
const OBSERVED_ROWS: usize = 8;

/// An intact frame.
pub(super) struct ObservedFrame {
    pub header: Header,
    /// The frame and its padding. Offsets count from the start of the frames, and leave out any
    /// tags.
    pub bytes: Range<u64>,
}

/// How many streams a track of so many channels may have.
fn stream_counts(channels: usize) -> RangeInclusive<usize> {
    if channels > 2 { channels.div_ceil(2)..=channels } else { 1..=1 }
}

pub(super) fn frames_to_observe(channels: usize) -> usize {
    OBSERVED_ROWS * stream_counts(channels).end()
}

/// The track's streams, in stored order. A candidate row is a run of frames whose pattern the next
/// frames repeat. The candidate whose channel count is nearest to the stated `channels` wins.
pub(super) fn streams(
    observed: &[ObservedFrame],
    channels: usize,
    padding: Padding,
) -> Option<Vec<StreamProfile>> {
    let runs = observed.chunk_by(|frame, next| frame.bytes.end == next.bytes.start);
    let tails = runs.flat_map(|run| (0..run.len()).map(move |skipped| &run[skipped..]));
    let rows = tails.flat_map(|run| stream_counts(channels).map(move |count| (run, count)));
    let is_repeated = |&(run, count): &(&[ObservedFrame], usize)| {
        let is_whole_track = run.len() == observed.len();
        let kind = |frame: &ObservedFrame| (frame.header.channels, frame.header.rate);
        run.len() >= if is_whole_track { count } else { 2 * count }
            && run.iter().zip(&run[count..]).take(count).all(|(a, b)| kind(a) == kind(b))
    };
    let (run, count) = rows.filter(is_repeated).min_by_key(|&(run, count)| {
        let found: usize = run[..count].iter().map(|frame| frame.header.channels).sum();
        (found.abs_diff(channels), found < channels)
    })?;

    let mut streams =
        Vec::from_iter(run[..count].iter().map(|it| StreamProfile::of(it.header, padding)));
    for (index, frame) in run.iter().enumerate().skip(count) {
        streams[index % count].record(frame.header, padding);
    }
    // The run may begin in the middle of a row.
    let before = GapFill::of(run[0].bytes.start, streams.iter().rev().cycle(), padding);
    streams.rotate_right(before.frames % count);
    Some(streams)
}
