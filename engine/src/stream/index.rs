//! A list that one thread appends to while the audio thread reads it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crate::stream::chunks::NotLoaded;

pub(super) struct AppendOnlyIndex {
    entries: Box<[AtomicU64]>,
    len: AtomicUsize,
}

impl AppendOnlyIndex {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self { entries: (0..capacity).map(|_| AtomicU64::new(0)).collect(), len: 0.into() }
    }

    pub(super) fn len(&self) -> usize {
        self.len.load(Acquire)
    }

    pub(super) fn is_full(&self) -> bool {
        self.len() == self.entries.len()
    }

    /// Appends an entry. The caller must be the only writer, and must have checked that there is
    /// room.
    pub(super) fn push(&self, entry: u64) {
        let len = self.len();
        self.entries[len].store(entry, Relaxed);
        self.len.store(len + 1, Release);
    }

    pub(super) fn get(&self, at: usize) -> Result<u64, NotLoaded> {
        self.entries[..self.len()].get(at).map(|entry| entry.load(Relaxed)).ok_or(NotLoaded)
    }

    /// As [`slice::partition_point`], over the entries so far.
    pub(super) fn partition_point(&self, is_before: impl Fn(u64) -> bool) -> usize {
        self.entries[..self.len()].partition_point(|entry| is_before(entry.load(Relaxed)))
    }

    pub(super) fn set_bits(&self, at: usize, bits: u64) {
        if let Some(entry) = self.entries.get(at) {
            entry.fetch_or(bits, Relaxed);
        }
    }
}
