//! Learns the shape of a row from a track's first frames, any of which may be damaged.

use std::ops::{Range, RangeInclusive};

use crate::codec::mpeg::header::Header;
use crate::codec::mpeg::padding::Padding;
use crate::stream::mpeg::rotation::{Filling, Habit};

/// Rows that are looked at, so that two sound ones in succession are among them.
const SCOUTED_ROWS: usize = 8;

/// A sound frame.
pub(super) struct Sighting {
    pub header: Header,
    /// With its padding, counted from where the frames begin and without any tags.
    pub bytes: Range<u64>,
}

/// How many streams a track of so many channels may have.
fn stream_counts(channels: usize) -> RangeInclusive<usize> {
    if channels > 2 { channels.div_ceil(2)..=channels } else { 1..=1 }
}

pub(super) fn sightings_wanted(channels: usize) -> usize {
    SCOUTED_ROWS * stream_counts(channels).end()
}

/// The streams in stored order. They are those of the row that comes nearest to the entry's
/// `channels`, among the rows that the next one repeats.
pub(super) fn streams(
    sightings: &[Sighting],
    channels: usize,
    padding: Padding,
) -> Option<Vec<Habit>> {
    let runs = sightings.chunk_by(|frame, next| frame.bytes.end == next.bytes.start);
    let tails = runs.flat_map(|run| (0..run.len()).map(move |skipped| &run[skipped..]));
    let rows = tails.flat_map(|run| stream_counts(channels).map(move |count| (run, count)));
    let is_repeated = |&(run, count): &(&[Sighting], usize)| {
        let is_whole_track = run.len() == sightings.len();
        let kind = |frame: &Sighting| (frame.header.channels, frame.header.rate);
        run.len() >= if is_whole_track { count } else { 2 * count }
            && run.iter().zip(&run[count..]).take(count).all(|(a, b)| kind(a) == kind(b))
    };
    let (run, count) = rows.filter(is_repeated).min_by_key(|&(run, count)| {
        let found: usize = run[..count].iter().map(|frame| frame.header.channels).sum();
        (found.abs_diff(channels), found < channels)
    })?;

    let mut streams = Vec::from_iter(run[..count].iter().map(|it| Habit::of(it.header, padding)));
    for (index, frame) in run.iter().enumerate().skip(count) {
        streams[index % count].learn(frame.header, padding);
    }
    // The run may begin in the middle of a row.
    let before = Filling::of(run[0].bytes.start, streams.iter().rev().cycle(), padding);
    streams.rotate_right(before.frames % count);
    Some(streams)
}
