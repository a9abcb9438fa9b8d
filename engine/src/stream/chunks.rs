//! A cache of a track's bytes in chunks of 64 KiB. Loaders fill it, and the audio thread reads it
//! without waiting: a read either succeeds or returns [`NotLoaded`].

use std::io;
use std::ops::Range;
use std::sync::Arc;

use atomic_refcell::AtomicRefCell;
use parking_lot::Mutex;

use crate::base::source::Source;

const CHUNK_BYTES: u64 = 64 << 10;

/// The bytes, or the index that finds them, are not in memory yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct NotLoaded;

/// Shared by all of a track's voices. A chunk is in memory while anyone holds a [`ChunkPin`] on it.
pub(crate) struct Chunks {
    source: Source,
    /// Empty if the source is in memory.
    slots: Box<[Slot]>,
}

#[derive(Default)]
struct Slot {
    /// The audio thread only ever tries to borrow this, so it never waits.
    bytes: AtomicRefCell<Box<[u8]>>,
    pins: Mutex<usize>,
}

impl Slot {
    fn replace(&self, mut bytes: Box<[u8]>) {
        loop {
            match self.bytes.try_borrow_mut() {
                Ok(mut held) => break std::mem::swap(&mut *held, &mut bytes),
                // The audio thread is in the middle of one short copy.
                Err(_) => std::thread::yield_now(),
            }
        }
    }
}

impl Chunks {
    pub(super) fn new(source: Source) -> Arc<Self> {
        let count = source.as_bytes().map_or(source.len().div_ceil(CHUNK_BYTES), |_| 0);
        Arc::new(Self { source, slots: (0..count).map(|_| Slot::default()).collect() })
    }

    pub(super) fn source(&self) -> &Source {
        &self.source
    }

    /// Fills `into` from `offset`, which the caller has checked against the length. Never blocks.
    pub(super) fn copy(&self, mut offset: u64, mut into: &mut [u8]) -> Result<(), NotLoaded> {
        if let Some(bytes) = self.source.as_bytes() {
            into.copy_from_slice(
                bytes
                    .get(offset as usize..)
                    .and_then(|rest| rest.get(..into.len()))
                    .ok_or(NotLoaded)?,
            );
            return Ok(());
        }
        while !into.is_empty() {
            let slot = self.slots.get((offset / CHUNK_BYTES) as usize).ok_or(NotLoaded)?;
            let chunk = slot.bytes.try_borrow().map_err(|_| NotLoaded)?;
            let within = (offset % CHUNK_BYTES) as usize;
            let (part, rest) = into.split_at_mut(into.len().min(CHUNK_BYTES as usize - within));
            part.copy_from_slice(chunk.get(within..within + part.len()).ok_or(NotLoaded)?);
            offset += part.len() as u64;
            into = rest;
        }
        Ok(())
    }

    /// Reads whatever of `bytes` is not in memory, in order, and adds a pin for each chunk.
    pub(super) fn pin(
        self: &Arc<Self>,
        bytes: Range<u64>,
        pins: &mut Vec<ChunkPin>,
    ) -> io::Result<()> {
        let end = (bytes.end.div_ceil(CHUNK_BYTES) as usize).min(self.slots.len());
        for chunk in (bytes.start / CHUNK_BYTES) as usize..end {
            let slot = &self.slots[chunk];
            let mut count = slot.pins.lock();
            if *count == 0 {
                let start = chunk as u64 * CHUNK_BYTES;
                slot.replace(self.source.read_up_to(start..start + CHUNK_BYTES)?.into());
            }
            *count += 1;
            pins.push(ChunkPin { chunks: Arc::clone(self), chunk });
        }
        Ok(())
    }
}

/// Keeps one chunk in memory. Dropping a pin never waits for the disk, because a chunk is read from
/// the disk only while it has no pins.
pub(crate) struct ChunkPin {
    chunks: Arc<Chunks>,
    chunk: usize,
}

impl Drop for ChunkPin {
    fn drop(&mut self) {
        let slot = &self.chunks.slots[self.chunk];
        let mut count = slot.pins.lock();
        *count -= 1;
        if *count == 0 {
            slot.replace(Box::default());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_are_there_exactly_while_they_are_pinned() {
        let bytes: Vec<u8> = (0..3 * CHUNK_BYTES).map(|n| (n % 251) as u8).collect();
        let chunks = Chunks::new(Source::reader(io::Cursor::new(bytes.clone())).unwrap());
        let (across, mut copy, mut pins) = (CHUNK_BYTES - 2, [0; 4], Vec::new());
        assert_eq!(chunks.copy(across, &mut copy), Err(NotLoaded));

        chunks.pin(across..across + 4, &mut pins).unwrap();
        assert_eq!(chunks.copy(across, &mut copy), Ok(()));
        assert_eq!(copy, bytes[across as usize..][..4]);

        pins.pop();
        assert_eq!(chunks.copy(across, &mut copy), Err(NotLoaded));
    }
}
