//! What the reader of each format finds in a file.

use crate::base::error::Result;
use crate::base::limits;
use crate::base::warning::Warning;
use crate::format::description::Storage;
use crate::format::info::{Audio, Codec, LoopPoints};
use crate::format::loose::marks::Marks;

pub(super) struct Contents {
    pub storage: Storage,
    pub marks: Marks,
    /// The length before an encoder filled up the last block, if that is shorter.
    pub unpadded_samples: Option<u64>,
    /// Whether the file states that its channels map to no speakers (a channel mask of 0).
    pub has_no_speakers: bool,
    pub warnings: Vec<Warning>,
}

impl Contents {
    /// For a format that does not state its size.
    #[cfg(any(feature = "flac", feature = "vorbis"))]
    pub(super) const CUT_OFF: Warning = Warning::Truncated { missing_bytes: 0 };

    pub(super) fn new(storage: Storage, marks: Marks) -> Self {
        Self {
            storage,
            marks,
            unpadded_samples: None,
            has_no_speakers: false,
            warnings: Vec::new(),
        }
    }
}

/// A number of channels and a rate that are within the engine's limits.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SignalSpec {
    pub channels: usize,
    pub rate: u32,
}

impl SignalSpec {
    pub(crate) fn new(channels: u64, rate: u64) -> Result<Self> {
        limits::require("the number of channels", channels, limits::CHANNELS)?;
        limits::require("the sample rate", rate, limits::RATE_HZ)?;
        Ok(Self { channels: channels as usize, rate: rate as u32 })
    }

    /// Audio with these channels and this rate, whose loop covers all of it.
    pub(super) fn audio(self, codec: Codec, samples: u64) -> Audio {
        let loop_points = LoopPoints::new(0, samples.saturating_sub(1));
        Audio { codec, channels: self.channels, rate: self.rate, samples, loop_points }
    }
}
