//! The part of each voice's shared state that a move in 3D touches, packed side by side.
//!
//! A game may move thousands of voices in each video frame. The rest of a voice takes tens of
//! kilobytes, so with these cells inside it, every move would miss the cache on both threads.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::mix::emitter::Motion;
use crate::mix::latest::{Changes, Latest};

const VOICES_PER_CHUNK: usize = 32;

pub(crate) struct PackedCells {
    /// The end of the block in which the voice ended.
    pub last_block_end: AtomicU64,
    /// Covers every cell of the voice but `motion`.
    pub changes: Changes,
    pub motion: Latest<Motion, 10>,
    /// Locked while `motion` is changed, and never by the audio thread.
    pub motion_writer: Mutex<()>,
}

impl PackedCells {
    fn new() -> Self {
        Self {
            last_block_end: u64::MAX.into(),
            changes: Changes::default(),
            motion: Latest::new(Motion::default()),
            motion_writer: Mutex::default(),
        }
    }

    /// Whether the voice ended in a block that is over by frame `now`.
    pub(crate) fn has_ended_by(&self, now: u64) -> bool {
        now >= self.last_block_end.load(Relaxed)
    }
}

/// One voice's cells. A chunk is freed with the last of its voices, and no place is used twice.
#[derive(Clone)]
pub(crate) struct Packed {
    chunk: Arc<[PackedCells; VOICES_PER_CHUNK]>,
    index: usize,
}

impl Deref for Packed {
    type Target = PackedCells;

    #[inline]
    fn deref(&self) -> &PackedCells {
        &self.chunk[self.index]
    }
}

/// Gives each new voice of an engine the place after the last one's.
#[derive(Default)]
pub(crate) struct PackedPool {
    last: Option<Packed>,
}

impl PackedPool {
    pub(crate) fn next(&mut self, motion: Motion) -> Packed {
        let next = match self.last.take() {
            Some(Packed { chunk, index }) if index + 1 < VOICES_PER_CHUNK => {
                Packed { chunk, index: index + 1 }
            }
            _ => Packed { chunk: Arc::new(std::array::from_fn(|_| PackedCells::new())), index: 0 },
        };
        next.motion.initialise(motion);
        self.last.insert(next).clone()
    }
}
