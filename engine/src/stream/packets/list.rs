//! A list of unknown length that one thread appends to while the audio thread reads it.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use crate::stream::chunks::NotLoaded;

const FIRST_SEGMENT_LEN: usize = 64;
const SEGMENTS: usize = 22;

/// Each segment is twice the size of the one before, so the list grows without moving an entry.
#[derive(Default)]
pub(super) struct GrowingList {
    segments: [OnceLock<Box<[AtomicU64]>>; SEGMENTS],
    len: AtomicUsize,
}

impl GrowingList {
    pub(super) const MAX_LEN: usize = 1 << 27;

    pub(super) fn len(&self) -> usize {
        self.len.load(Acquire)
    }

    /// The caller keeps other writers out, and has checked that there is room.
    pub(super) fn push(&self, entry: u64) {
        let len = self.len();
        let (segment, within) = locate(len);
        let zeros = || (0..FIRST_SEGMENT_LEN << segment).map(|_| AtomicU64::new(0)).collect();
        self.segments[segment].get_or_init(zeros)[within].store(entry, Relaxed);
        self.len.store(len + 1, Release);
    }

    pub(super) fn entry(&self, at: usize) -> Result<&AtomicU64, NotLoaded> {
        let (segment, within) = (at < self.len()).then(|| locate(at)).ok_or(NotLoaded)?;
        Ok(&self.segments[segment].get().ok_or(NotLoaded)?[within])
    }

    pub(super) fn get(&self, at: usize) -> Result<u64, NotLoaded> {
        Ok(self.entry(at)?.load(Relaxed))
    }

    /// As for a slice: the number of entries, which must come first, for which `is_before` holds.
    pub(super) fn partition_point(&self, is_before: impl Fn(u64) -> bool) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.get(middle).is_ok_and(&is_before) { low = middle + 1 } else { high = middle }
        }
        low
    }
}

/// An entry's segment, and its place in that.
fn locate(at: usize) -> (usize, usize) {
    let segment = (at / FIRST_SEGMENT_LEN + 1).ilog2() as usize;
    (segment, at + FIRST_SEGMENT_LEN - (FIRST_SEGMENT_LEN << segment))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_are_found_across_segments() {
        let list = GrowingList::default();
        (0..1000).for_each(|entry| list.push(3 * entry));
        for at in 0..1000 {
            assert_eq!(list.get(at), Ok(3 * at as u64));
            assert_eq!(list.partition_point(|entry| entry < 3 * at as u64), at);
        }
        assert_eq!(list.get(1000), Err(NotLoaded));
        assert!(locate(GrowingList::MAX_LEN).0 < SEGMENTS);
    }
}
