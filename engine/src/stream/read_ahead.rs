//! What a voice will read soon, and the pins that keep those bytes in memory.

use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::stream::MAX_LOOK_AHEAD;
use crate::stream::chunks::ChunkPin;
use crate::stream::play_state::CURSORS;
use crate::stream::track::Layers;

const UNSET: u64 = u64::MAX;
/// The play position, each cursor's position, and the loop's start.
const POSITIONS: usize = CURSORS + 2;

/// Where a voice may read next. The audio thread writes it, and a loader reads it.
pub(crate) struct ReadAheadHints {
    /// Each cursor keeps its own element, so a loader that reads these during a jump still sees
    /// every cursor's position.
    positions: [AtomicU64; POSITIONS],
    /// A wrap to sample 0 pre-rolls from just before here.
    loop_end: AtomicU64,
    goes_backwards: AtomicBool,
}

impl ReadAheadHints {
    pub(crate) fn new() -> Self {
        Self {
            positions: std::array::from_fn(|_| UNSET.into()),
            loop_end: UNSET.into(),
            goes_backwards: false.into(),
        }
    }

    pub(super) fn set(
        &self,
        playing: u64,
        cursors: [Option<u64>; CURSORS],
        loop_range: Option<Range<u64>>,
        goes_backwards: bool,
    ) {
        let (loop_start, loop_end) = loop_range.map(|range| (range.start, range.end)).unzip();
        let positions = [Some(playing)].into_iter().chain(cursors).chain([loop_start, loop_end]);
        for (slot, position) in self.positions.iter().chain([&self.loop_end]).zip(positions) {
            slot.store(position.unwrap_or(UNSET), Relaxed);
        }
        self.goes_backwards.store(goes_backwards, Relaxed);
    }

    /// Every sample that may be read while `span` more are played from `position`.
    pub(crate) fn around(&self, position: u64, span: u64) -> Range<u64> {
        let ahead = span.saturating_add(MAX_LOOK_AHEAD as u64);
        let behind = if self.goes_backwards.load(Relaxed) { ahead } else { 1 };
        position.saturating_sub(behind)..position.saturating_add(ahead)
    }

    /// Every sample that may be read while `span` more are played, the most urgent first.
    pub(crate) fn ranges(&self, span: u64) -> impl Iterator<Item = Range<u64>> {
        let get = |slot: &AtomicU64| Some(slot.load(Relaxed)).filter(|&sample| sample != UNSET);
        let ahead = self.positions.iter().filter_map(get).map(move |it| self.around(it, span));
        ahead.chain(get(&self.loop_end).map(|end| end.saturating_sub(1)..end))
    }
}

/// The chunks that one thread keeps in memory for one voice.
#[derive(Default)]
pub(crate) struct PinnedChunks(Vec<ChunkPin>);

impl PinnedChunks {
    /// Loads `ranges`, as far as they are indexed, and unpins the rest. This waits for the disk.
    /// After an error it still holds all that could be read, so the voice plays up to the fault.
    pub(crate) fn set(&mut self, layers: &Layers, ranges: &[Range<u64>]) -> io::Result<()> {
        let old = self.0.len();
        let mut outcome = Ok(());
        for range in ranges {
            for track in layers.iter() {
                outcome = outcome.and(track.pin(range.clone(), &mut self.0));
            }
        }
        self.0.drain(..old);
        outcome
    }
}
