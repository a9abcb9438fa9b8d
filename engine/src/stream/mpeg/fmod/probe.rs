//! Follows an FMOD stream through seeks and wraps without decoding, to tell where it really is.

use std::io;
use std::sync::Arc;

use crate::stream::chunks::ChunkPin;
use crate::stream::mpeg::fmod::bytes::PinningBytes;
use crate::stream::mpeg::fmod::model::FmodStream;
use crate::stream::mpeg::fmod::source::{FmodSource, Landing};
use crate::stream::track::TrackData;

/// Samples that are run through at a time, so that only their bytes are in memory.
const STEP_SAMPLES: u64 = 1 << 18;

/// Every method may wait for the disk.
pub(crate) struct FmodProbe {
    source: Arc<FmodSource>,
    stream: FmodStream,
    /// The bytes last read, which the next step is likely to begin in.
    pins: Vec<ChunkPin>,
}

impl FmodProbe {
    /// A stream at the start of the track.
    pub(crate) fn new(source: Arc<FmodSource>) -> io::Result<Self> {
        source.exact.scan()?;
        Ok(Self { source, stream: FmodStream::default(), pins: Vec::new() })
    }

    /// Seeks to `sample`. Returns `None` if the bank ends before any sample can be played.
    pub(crate) fn seek(&mut self, sample: u64) -> io::Result<Option<Landing>> {
        self.land(FmodStream::seeking(&self.source.rules, sample))
    }

    /// Wraps to `sample`. The result is as for [`seek`](Self::seek).
    pub(crate) fn wrap(&mut self, sample: u64) -> io::Result<Option<Landing>> {
        self.land(self.stream.wrapping(&self.source.rules, sample))
    }

    /// Whether the latest seek or wrap went to the track's first frame, which needs no reservoir.
    pub(crate) fn is_at_first_frame(&self) -> bool {
        self.stream.byte == 0
    }

    /// Plays until the count reaches `end` or the bank ends, and returns the count.
    pub(crate) fn run_to(&mut self, end: u64) -> io::Result<u64> {
        let mut has_data = true;
        while has_data && self.stream.count < end {
            let (step_end, mut pins) = (end.min(self.stream.count + STEP_SAMPLES), Vec::new());
            let bytes = &mut PinningBytes::new(self.source.bytes(), &mut pins);
            has_data = self.stream.run_to(step_end, &self.source.rules, bytes, |_, _| Ok(()))?;
            self.pins = pins;
        }
        Ok(self.stream.count)
    }

    fn land(&mut self, moved: FmodStream) -> io::Result<Option<Landing>> {
        self.stream = moved;
        let (mut ahead, mut first, mut pins) = (moved, None, Vec::new());
        let end = moved.count + moved.remainder as u64 + 1;
        let bytes = &mut PinningBytes::new(self.source.bytes(), &mut pins);
        ahead.run_to(end, &self.source.rules, bytes, |_, frame| {
            first.get_or_insert(frame.offset);
            Ok(())
        })?;
        self.pins = pins;
        let has_sample = ahead.count > moved.count;
        Ok(first.filter(|_| has_sample).map(|offset| self.source.landing(moved, offset)))
    }
}
