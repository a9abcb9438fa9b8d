//! Samples that the host's callback makes as they are needed.
//!
//! The callback takes the place of a disk: a loader calls it, ahead of play, and puts what it gives
//! in a ring. The audio thread only reads the ring.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use parking_lot::Mutex;

use crate::base::planes::Planes;
use crate::base::ring::SampleRing;
use crate::base::source::FileId;
use crate::stream::MAX_LOOK_AHEAD;
use crate::stream::chunks::{ChunkPin, NotLoaded};
use crate::stream::length::Length;
use crate::stream::track::{ReadOptions, TrackData, TrackReader};
use crate::stream::transport::Run;

/// The callback is asked for this many samples of each channel at a time.
const REQUEST_SAMPLES: usize = 512;
/// Room for offline renders, which ask for a whole block at once.
const SPARE_SECONDS: usize = 2;

/// Fills its argument with interleaved samples, and returns how many it gave.
pub(crate) type PcmCallback = Box<dyn FnMut(&mut [f32]) -> usize + Send>;

/// A sound's callback, which its voices take turns at.
pub(crate) struct CallbackSource {
    pub callback: Mutex<PcmCallback>,
    pub channels: usize,
    pub rate: u32,
    /// How far ahead of play the callback is asked for samples.
    pub buffer_samples: usize,
}

impl CallbackSource {
    fn ring_samples(&self) -> usize {
        self.buffer_samples + SPARE_SECONDS * self.rate as usize
    }
}

/// One voice's share of the callback's samples, numbered from that voice's start.
pub(crate) struct CallbackTrack {
    source: Arc<CallbackSource>,
    ring: SampleRing,
    /// The callback has given its last sample, which is in the ring.
    has_ended: AtomicBool,
}

impl CallbackTrack {
    pub(crate) fn new(source: Arc<CallbackSource>) -> Self {
        let margin = 4 * MAX_LOOK_AHEAD + REQUEST_SAMPLES;
        let ring = SampleRing::new(source.channels, source.ring_samples() + margin);
        Self { source, ring, has_ended: false.into() }
    }

    /// An empty track on the same callback, for a new voice.
    pub(crate) fn restarted(&self) -> Self {
        Self::new(Arc::clone(&self.source))
    }
}

impl TrackData for CallbackTrack {
    fn channels(&self) -> usize {
        self.source.channels
    }

    fn length(&self) -> Length {
        Length::Unknown
    }

    fn reader(self: Arc<Self>, _: &ReadOptions) -> Box<dyn TrackReader> {
        Box::new(self)
    }

    fn streamed_file(&self) -> Option<FileId> {
        Some(FileId::of(&self.source))
    }

    fn can_skip(&self) -> bool {
        false
    }

    fn max_read_ahead_samples(&self) -> u64 {
        self.source.buffer_samples as u64
    }

    fn max_pinned_samples(&self) -> u64 {
        self.source.ring_samples() as u64
    }

    /// Calls the callback until the ring holds `samples`, or as many of them as fit.
    fn pin(&self, samples: Range<u64>, _: &mut Vec<ChunkPin>) -> io::Result<()> {
        let (mut callback, channels) = (self.source.callback.lock(), self.source.channels);
        let end = samples.end.min(samples.start + self.ring.capacity() - REQUEST_SAMPLES as u64);
        let mut request = vec![0.0; channels * REQUEST_SAMPLES];
        while self.ring.end() < end && !self.has_ended.load(Acquire) {
            request.fill(0.0);
            let (start, count) = (self.ring.end(), callback(&mut request).min(request.len()));
            let frames = request[..count].chunks_exact(channels);
            for channel in 0..channels {
                let samples = frames.clone().map(|frame| frame[channel]);
                self.ring.write(
                    channel,
                    start,
                    samples.map(|it| if it.is_finite() { it } else { 0.0 }),
                );
            }
            self.ring.set_end(start + frames.len() as u64);
            self.has_ended.store(count < request.len(), Release);
        }
        Ok(())
    }
}

impl TrackReader for Arc<CallbackTrack> {
    fn read(&mut self, run: Run, mut out: Planes) -> Result<usize, NotLoaded> {
        let has_ended = self.has_ended.load(Acquire);
        let count = self.ring.end().saturating_sub(run.start).min(out.len() as u64) as usize;
        if count < out.len() && !has_ended {
            return Err(NotLoaded);
        }
        for (channel, out) in out.each().enumerate() {
            self.ring.read(channel, run.start, &mut out[..count]);
        }
        Ok(count)
    }
}
