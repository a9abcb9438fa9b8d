//! A track of coded samples, opened for playing and shared by all its voices.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::blocks::{BlockReader, Blocks};
use super::chunks::{Chunks, Lease};
use super::mpeg::{FrameWalker, Frames, MpegReader};
use crate::format::mpeg_lead::NO_FRAMES;
use crate::format::{Audio, Encoding, Storage};
use crate::source::Source;
use crate::{Error, Result, Warning};

/// A track up to this size is read whole: streaming it would hold about as much.
const SMALL_BYTES: u64 = 256 << 10;

#[derive(Clone)]
pub(crate) struct Track {
    pub audio: Audio,
    missing_bytes: u64,
    coding: Coding,
}

#[derive(Clone)]
enum Coding {
    Mpeg(Arc<Frames>),
    Blocks(Arc<Blocks>),
}

pub(super) enum Reader {
    Mpeg(MpegReader),
    Blocks(BlockReader),
}

impl Track {
    /// Reads the first frames of a large track, and all of a small one or of one `in_memory`.
    pub(crate) fn open(storage: &Storage, index: usize, in_memory: bool) -> Result<Self> {
        let Storage { audio, ref bytes, missing_bytes, ref encoding } = *storage;
        let bytes =
            if in_memory || bytes.len() <= SMALL_BYTES { bytes.loaded()? } else { bytes.clone() };
        let chunks = Chunks::new(bytes.clone());
        let empty = |problem| match missing_bytes {
            0 => Error::corrupt(format!("track {index}"), problem),
            _ => Error::corrupt(
                format!("track {index}"),
                "the file is cut off before its first sample",
            ),
        };
        let coding = match encoding.clone() {
            Encoding::Channels(codec, interleave) => {
                Coding::Blocks(Blocks::new(chunks, codec, interleave, &audio).into())
            }
            Encoding::Mpeg(padding) => {
                let walker = FrameWalker::new(bytes, audio.channels, audio.samples, padding)?;
                let walker = walker.ok_or_else(|| empty(NO_FRAMES))?;
                Coding::Mpeg(Frames::new(chunks, walker, &audio).into())
            }
        };
        let track = Self { audio, missing_bytes, coding };
        track.index_towards(0)?;
        // A length that is plainly wrong is put right now, so that the warning comes before the sound.
        if track.is_resident()
            || matches!(&track.coding, Coding::Mpeg(frames) if frames.looks_short())
        {
            track.index_until(u64::MAX)?;
        }
        if track.samples() == 0 && audio.samples > 0 {
            return Err(empty("its data holds no samples"));
        }
        Ok(track)
    }

    /// The playable length. It shrinks if indexing finds that the data ends early.
    pub(crate) fn samples(&self) -> u64 {
        match &self.coding {
            Coding::Mpeg(frames) => frames.samples().min(self.audio.samples),
            Coding::Blocks(blocks) => blocks.samples,
        }
    }

    pub(super) fn source(&self) -> &Source {
        match &self.coding {
            Coding::Mpeg(frames) => frames.chunks.source(),
            Coding::Blocks(blocks) => blocks.chunks.source(),
        }
    }

    /// Whether every sample can be read without a loader.
    pub(crate) fn is_resident(&self) -> bool {
        self.source().as_bytes().is_some()
    }

    /// Does a bounded amount of indexing, and says whether `sample` can now be found.
    pub(super) fn index_towards(&self, sample: u64) -> io::Result<bool> {
        match &self.coding {
            Coding::Mpeg(frames) => frames.index_towards(sample),
            Coding::Blocks(blocks) => blocks.index_towards(sample),
        }
    }

    pub(super) fn index_until(&self, sample: u64) -> io::Result<()> {
        while !self.index_towards(sample)? {}
        Ok(())
    }

    /// Reads as much as makes the length and the warnings final.
    pub(crate) fn scan(&self) -> io::Result<()> {
        match self.coding {
            Coding::Mpeg(_) => self.index_until(u64::MAX),
            Coding::Blocks(_) => Ok(()),
        }
    }

    pub(super) fn lease(&self, samples: Range<u64>, leases: &mut Vec<Lease>) -> io::Result<()> {
        match &self.coding {
            Coding::Mpeg(frames) => frames.lease(samples, leases),
            Coding::Blocks(blocks) => blocks.lease(samples, leases),
        }
    }

    pub(super) fn reader(&self) -> Reader {
        match &self.coding {
            Coding::Mpeg(frames) => Reader::Mpeg(MpegReader::new(Arc::clone(frames))),
            Coding::Blocks(blocks) => Reader::Blocks(BlockReader::new(Arc::clone(blocks))),
        }
    }

    /// The builder's mistakes that have been met so far.
    pub(crate) fn warnings(&self) -> Vec<Warning> {
        let mut warnings = match &self.coding {
            Coding::Mpeg(frames) => frames.warnings(self.audio.rate),
            Coding::Blocks(_) => Vec::new(),
        };
        let (claimed, present) = (self.audio.samples, self.samples());
        if self.missing_bytes > 0 {
            warnings.push(Warning::Truncated { missing_bytes: self.missing_bytes });
        } else if present < claimed {
            warnings.push(Warning::LengthBeyondData { claimed, present });
        }
        warnings
    }
}
