//! An MPEG track, as one voice streams it in FMOD's way.

use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::base::source::FileId;
use crate::stream::chunks::ChunkPin;
use crate::stream::length::Length;
use crate::stream::mpeg::fmod::bytes::{BankBytes, PinningBytes};
use crate::stream::mpeg::fmod::model::{FmodStream, MAX_PRE_ROLL_SAMPLES};
use crate::stream::mpeg::fmod::reader::{FmodReader, ReaderPosition};
use crate::stream::mpeg::fmod::source::FmodSource;
use crate::stream::mpeg::reader::{MpegReader, Wrap};
use crate::stream::track::{ReadOptions, TrackData, TrackReader};

/// Each voice has its own, which tracks that voice's readers. Under FMOD's rules a sample number
/// does not say which bytes will be read, so reading ahead must follow the readers' byte positions.
pub(crate) struct FmodTrack {
    source: Arc<FmodSource>,
    bytes: BankBytes,
    readers: Mutex<Vec<Weak<ReaderPosition>>>,
}

impl FmodTrack {
    pub(crate) fn new(source: &Arc<FmodSource>) -> Self {
        Self {
            source: Arc::clone(source),
            bytes: source.bytes().clone(),
            readers: Mutex::default(),
        }
    }
}

impl TrackData for FmodTrack {
    fn channels(&self) -> usize {
        self.source.exact.channels()
    }

    fn length(&self) -> Length {
        self.source.exact.length()
    }

    fn reader(self: Arc<Self>, _: &ReadOptions) -> Box<dyn TrackReader> {
        if self.source.is_short() {
            return Box::new(MpegReader::new(Arc::clone(&self.source.exact.frames), Wrap::Resets));
        }
        let position = Arc::new(ReaderPosition::default());
        let mut readers = self.readers.lock();
        readers.retain(|reader| reader.strong_count() > 0);
        readers.push(Arc::downgrade(&position));
        Box::new(FmodReader::new(Arc::clone(&self.source), self.bytes.clone(), position))
    }

    fn streamed_file(&self) -> Option<FileId> {
        self.source.exact.streamed_file()
    }

    fn needs_pre_roll(&self) -> bool {
        true
    }

    fn can_skip(&self) -> bool {
        self.source.is_short()
    }

    fn index_towards(&self, sample: u64) -> io::Result<bool> {
        self.source.exact.index_towards(sample)
    }

    /// Runs the model from a seek to the range's start, and from each reader that is in the range.
    fn pin(&self, samples: Range<u64>, pins: &mut Vec<ChunkPin>) -> io::Result<()> {
        if self.source.is_short() {
            return self.source.exact.pin(samples, pins);
        }
        let rules = &self.source.rules;
        // A hinted range begins one sample before the position that it was made for.
        let mut streams = vec![FmodStream::seeking(rules, samples.start + 1)];
        for reader in self.readers.lock().iter().filter_map(Weak::upgrade) {
            let (count, byte) = (reader.count.load(Relaxed), reader.byte.load(Relaxed));
            streams.extend(samples.contains(&count).then(|| FmodStream::reading(byte, count)));
        }
        let end = samples.end.min(rules.stated_samples) + MAX_PRE_ROLL_SAMPLES;
        for mut stream in streams {
            stream.run_to(
                end,
                rules,
                &mut PinningBytes::new(&self.bytes, pins),
                |bytes, frame| {
                    bytes.pin(frame.offset..frame.offset + frame.header.frame_bytes() as u64)
                },
            )?;
        }
        Ok(())
    }

    fn scan(&self) -> io::Result<()> {
        self.source.exact.scan()
    }
}
