//! How much of a check is done, counted in the samples of its tracks.

use std::cell::Cell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::check::inspection::MeasuredTrack;

/// The progress of a whole check. Its threads share it.
pub(super) struct CheckProgress<'a> {
    tracks: &'a [MeasuredTrack],
    total: u64,
    done: AtomicU64,
    report: &'a (dyn Fn(f64) + Sync),
}

/// The progress of the tracks that are listened to together.
pub(super) struct GroupProgress<'a> {
    check: &'a CheckProgress<'a>,
    total: u64,
    done: Cell<u64>,
}

impl<'a> CheckProgress<'a> {
    pub(super) fn new(tracks: &'a [MeasuredTrack], report: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { tracks, total: tracks.iter().map(work).sum(), done: AtomicU64::new(0), report }
    }

    pub(super) fn group(&self, tracks: &[usize]) -> GroupProgress<'_> {
        let total = tracks.iter().map(|&track| work(&self.tracks[track])).sum();
        GroupProgress { check: self, total, done: Cell::new(0) }
    }
}

impl GroupProgress<'_> {
    /// Reports that `share` of the group is done, unless more has been reported.
    pub(super) fn reach(&self, share: f64) {
        let done = ((share * self.total as f64) as u64).clamp(self.done.get(), self.total);
        let more = done - self.done.replace(done);
        let all = self.check.done.fetch_add(more, Relaxed) + more;
        (self.check.report)(all as f64 / self.check.total as f64);
    }
}

/// At least 1, and small enough that a sum over a million tracks cannot overflow.
fn work(track: &MeasuredTrack) -> u64 {
    let values = track.audio.map_or(0, |it| it.samples.saturating_mul(it.channels as u64));
    values.clamp(1, 1 << 40)
}
