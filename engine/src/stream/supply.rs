//! What a voice will read soon, and the leases that keep those bytes in memory.

use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::chunks::Lease;
use super::plan::CURSORS;
use super::{MAX_LOOK_AHEAD, Track};

const NOWHERE: u64 = u64::MAX;
const PLACES: usize = CURSORS + 2;

/// Written by the audio thread and read by a loader.
pub(crate) struct Wants {
    /// Where play is, where each cursor is, and the loop's start. A cursor keeps its slot whatever
    /// it is used for, so a reading that is torn across a jump still misses none.
    places: [AtomicU64; PLACES],
    /// A running seam pre-rolls from just before here.
    loop_end: AtomicU64,
    goes_backwards: AtomicBool,
}

impl Wants {
    pub(crate) fn new() -> Self {
        Self {
            places: std::array::from_fn(|_| NOWHERE.into()),
            loop_end: NOWHERE.into(),
            goes_backwards: false.into(),
        }
    }

    pub(super) fn set(
        &self,
        playing: u64,
        cursors: [Option<u64>; CURSORS],
        the_loop: Option<Range<u64>>,
        goes_backwards: bool,
    ) {
        let (loop_start, loop_end) = the_loop.map(|range| (range.start, range.end)).unzip();
        let places = [Some(playing)].into_iter().chain(cursors).chain([loop_start, loop_end]);
        for (slot, place) in self.places.iter().chain([&self.loop_end]).zip(places) {
            slot.store(place.unwrap_or(NOWHERE), Relaxed);
        }
        self.goes_backwards.store(goes_backwards, Relaxed);
    }

    /// Every sample that may be read while `span` more are played from `place`.
    pub(crate) fn around(&self, place: u64, span: u64) -> Range<u64> {
        let reach = span.saturating_add(MAX_LOOK_AHEAD as u64);
        let behind = if self.goes_backwards.load(Relaxed) { reach } else { 1 };
        place.saturating_sub(behind)..place.saturating_add(reach)
    }

    /// Every sample that may be read while `span` more are played, the most urgent first.
    pub(crate) fn ranges(&self, span: u64) -> Vec<Range<u64>> {
        let known = |place: &AtomicU64| Some(place.load(Relaxed)).filter(|&place| place != NOWHERE);
        let places = self.places.iter().filter_map(known).map(|place| self.around(place, span));
        places.chain(known(&self.loop_end).map(|end| end.saturating_sub(1)..end)).collect()
    }
}

/// The chunks that one thread keeps in memory for one voice. Every call may wait for the disk.
#[derive(Default)]
pub(crate) struct Holdings(Vec<Lease>);

impl Holdings {
    /// Does a bounded amount of indexing, and says whether all of `ranges` can now be found.
    pub(crate) fn index_towards(tracks: &[Track], ranges: &[Range<u64>]) -> io::Result<bool> {
        let end = ranges.iter().map(|range| range.end).max().unwrap_or(0);
        tracks.iter().try_fold(true, |is_done, track| Ok(track.index_towards(end)? && is_done))
    }

    /// Holds `ranges`, as far as they are indexed, and lets go of the rest. After an error it still
    /// holds all that could be read, so that the voice plays up to the fault.
    pub(crate) fn hold(&mut self, tracks: &[Track], ranges: &[Range<u64>]) -> io::Result<()> {
        let old = self.0.len();
        let mut outcome = Ok(());
        for range in ranges {
            for track in tracks {
                outcome = outcome.and(track.lease(range.clone(), &mut self.0));
            }
        }
        self.0.drain(..old);
        outcome
    }
}
