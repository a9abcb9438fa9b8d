//! Exports a bank's tracks in parallel.

use std::io::ErrorKind::{Interrupted, QuotaExceeded, StorageFull};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::{iter, panic, thread};

use fsbplay_engine::export::{Export, Exported};
use fsbplay_engine::{Error, Result};

use crate::args::tracks::Pick;
use crate::base::signals;

/// The resolution of progress.
const STEPS_PER_TRACK: u64 = 1000;

/// A track's index, and the result of its export.
pub type TrackResult = (usize, Result<Exported>);

/// The results in the order of the tracks. Tracks skipped after a signal or a full disk have none.
///
/// `progress` is told the share that is done. This starts threads of its own, since each track in
/// turn spreads its decoding over rayon's.
pub fn export_all(
    export: &Export,
    picks: &[Pick],
    progress: &(dyn Fn(f64) + Sync),
) -> Vec<TrackResult> {
    let queue = TrackQueue {
        export,
        picks,
        progress,
        next: AtomicUsize::new(0),
        steps: AtomicU64::new(0),
        is_disk_full: AtomicBool::new(false),
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut results = thread::scope(|scope| {
        let work = || Vec::from_iter(iter::from_fn(|| queue.export_next()));
        let threads = Vec::from_iter((0..cores.min(picks.len())).map(|_| scope.spawn(work)));
        let joined = threads.into_iter().map(thread::ScopedJoinHandle::join);
        Vec::from_iter(joined.flat_map(|it| it.unwrap_or_else(|why| panic::resume_unwind(why))))
    });
    results.sort_by_key(|(track, _)| *track);
    results
}

pub fn is_disk_full(error: &Error) -> bool {
    matches!(error, Error::File { cause, .. } if matches!(cause.kind(), StorageFull | QuotaExceeded))
}

struct TrackQueue<'a> {
    export: &'a Export,
    picks: &'a [Pick],
    progress: &'a (dyn Fn(f64) + Sync),
    next: AtomicUsize,
    steps: AtomicU64,
    is_disk_full: AtomicBool,
}

impl TrackQueue<'_> {
    fn should_stop(&self) -> bool {
        signals::check().is_err() || self.is_disk_full.load(Relaxed)
    }

    /// `None` once there is no more to do.
    fn export_next(&self) -> Option<TrackResult> {
        let pick =
            self.picks.get(self.next.fetch_add(1, Relaxed)).filter(|_| !self.should_stop())?;
        let mut counted_steps = 0;
        let mut advance = |share: f64| {
            let steps = ((share * STEPS_PER_TRACK as f64) as u64).saturating_sub(counted_steps);
            counted_steps += steps;
            let done = self.steps.fetch_add(steps, Relaxed) + steps;
            (self.progress)(done as f64 / STEPS_PER_TRACK as f64 / self.picks.len() as f64);
            if self.should_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let result = match &pick.label {
            Some(label) => self.export.track_from_label(pick.track, label, &mut advance),
            None => self.export.track(pick.track, &mut advance),
        };
        _ = advance(1.0);
        match &result {
            Err(Error::Io(cause)) if cause.kind() == Interrupted => return None,
            Err(error) if is_disk_full(error) => self.is_disk_full.store(true, Relaxed),
            _ => {}
        }
        Some((pick.track, result))
    }
}
