//! The bytes that an FMOD stream reads: its track's, and then whatever follows in the bank.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::stream::chunks::{ChunkPin, Chunks, NotLoaded};

/// Offsets count from the track's first byte.
#[derive(Clone)]
pub(super) struct BankBytes {
    /// Shared with the track's exact voices.
    pub own: Arc<Chunks>,
    pub following: Arc<Chunks>,
}

/// How the model gets bytes: at once on the audio thread, or by waiting for the disk elsewhere.
pub(super) trait ReadBytes {
    type Error;

    fn len(&self) -> u64;

    /// Fills `into` from `offset`, which the caller has checked against the length.
    fn copy(&mut self, offset: u64, into: &mut [u8]) -> Result<(), Self::Error>;
}

impl BankBytes {
    /// Splits `range` into a range of the track's own bytes and a range of the following bytes.
    fn split(&self, range: Range<u64>) -> [Range<u64>; 2] {
        let own = self.own.source().len();
        [
            range.start.min(own)..range.end.min(own),
            range.start.max(own) - own..range.end.max(own) - own,
        ]
    }
}

impl ReadBytes for &BankBytes {
    type Error = NotLoaded;

    fn len(&self) -> u64 {
        self.own.source().len() + self.following.source().len()
    }

    fn copy(&mut self, offset: u64, into: &mut [u8]) -> Result<(), NotLoaded> {
        let [own, following] = self.split(offset..offset + into.len() as u64);
        let (first, rest) = into.split_at_mut((own.end - own.start) as usize);
        self.own.copy(own.start, first)?;
        self.following.copy(following.start, rest)
    }
}

/// Loads the bytes that it is asked for, and pins them.
pub(super) struct PinningBytes<'a> {
    bytes: &'a BankBytes,
    pins: &'a mut Vec<ChunkPin>,
    pinned: Range<u64>,
}

impl<'a> PinningBytes<'a> {
    /// Extra bytes pinned after each range, so that consecutive frames need few pins.
    const STEP_BYTES: u64 = 16 << 10;

    pub(super) fn new(bytes: &'a BankBytes, pins: &'a mut Vec<ChunkPin>) -> Self {
        Self { bytes, pins, pinned: 0..0 }
    }

    pub(super) fn pin(&mut self, range: Range<u64>) -> io::Result<()> {
        if range.start < self.pinned.start || range.end > self.pinned.end {
            let wider = range.start..range.end + Self::STEP_BYTES;
            let parts = self.bytes.split(wider.clone());
            for (chunks, part) in [&self.bytes.own, &self.bytes.following].into_iter().zip(parts) {
                if !part.is_empty() {
                    chunks.pin(part, self.pins)?;
                }
            }
            self.pinned = wider;
        }
        Ok(())
    }
}

impl ReadBytes for PinningBytes<'_> {
    type Error = io::Error;

    fn len(&self) -> u64 {
        self.bytes.len()
    }

    fn copy(&mut self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        self.pin(offset..offset + into.len() as u64)?;
        self.bytes.copy(offset, into).map_err(|_| io::Error::other("a frame lies outside its bank"))
    }
}
