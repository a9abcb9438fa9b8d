//! An MPEG track's shared data.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::base::source::FileId;
use crate::base::warning::Warning;
use crate::codec::mpeg::decoder::MpegDecoder;
use crate::codec::mpeg::padding::StatedPadding;
use crate::format::info::Audio;
use crate::stream::chunks::{ChunkPin, Chunks};
use crate::stream::length::Length;
use crate::stream::mpeg::frames::FrameIndex;
use crate::stream::mpeg::reader::{MpegReader, Wrap};
use crate::stream::mpeg::walker::FrameWalker;
use crate::stream::track::{ReadOptions, TrackData, TrackReader};

pub(in crate::stream) struct MpegTrack {
    pub(super) frames: Arc<FrameIndex>,
    pub(super) audio: Audio,
}

impl MpegTrack {
    /// Returns `None` if the data holds no MPEG frames.
    pub(in crate::stream) fn open(
        chunks: Arc<Chunks>,
        padding: StatedPadding,
        audio: &Audio,
        decoder: MpegDecoder,
    ) -> io::Result<Option<Arc<Self>>> {
        let walker =
            FrameWalker::new(chunks.source().clone(), audio.channels, audio.samples, padding)?;
        let Some(walker) = walker else { return Ok(None) };
        let track =
            Self { frames: FrameIndex::new(chunks, walker, audio, decoder).into(), audio: *audio };
        track.index_towards(0)?;
        // A clearly wrong length is corrected here, so that its warning comes before play starts.
        if track.frames.looks_short() {
            track.scan()?;
        }
        Ok(Some(track.into()))
    }
}

impl TrackData for MpegTrack {
    fn channels(&self) -> usize {
        self.audio.channels
    }

    fn length(&self) -> Length {
        Length::Known(self.frames.samples().min(self.audio.samples))
    }

    fn reader(self: Arc<Self>, _: &ReadOptions) -> Box<dyn TrackReader> {
        Box::new(MpegReader::new(Arc::clone(&self.frames), Wrap::KeepsState))
    }

    fn streamed_file(&self) -> Option<FileId> {
        self.frames.chunks.source().streamed_file()
    }

    fn needs_pre_roll(&self) -> bool {
        true
    }

    fn index_towards(&self, sample: u64) -> io::Result<bool> {
        self.frames.index_towards(sample)
    }

    fn pin(&self, samples: Range<u64>, pins: &mut Vec<ChunkPin>) -> io::Result<()> {
        self.frames.pin(samples, pins)
    }

    fn scan(&self) -> io::Result<()> {
        while !self.index_towards(u64::MAX)? {}
        Ok(())
    }

    fn warnings(&self) -> Vec<Warning> {
        self.frames.warnings(self.audio.rate)
    }
}
