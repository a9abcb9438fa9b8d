//! The device's end of the ring. This runs in the callback: no lock, no heap, no I/O, no panic.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use ringbuf::HeapCons;
use ringbuf::traits::{Consumer, Observer};

use super::link::Link;

/// Frames copied out of the ring at a time. A callback of any size is served in such pieces.
const PIECE_FRAMES: usize = 256;

/// Drains the ring for one device. Dropping it leaves the ring, and its frames, to the next.
pub(super) struct Feed {
    link: Arc<Link>,
    ring: HeapCons<f32>,
    piece: Box<[f32]>,
}

impl Feed {
    /// The link must have no other feed.
    pub fn new(link: &Arc<Link>) -> Self {
        Self {
            link: Arc::clone(link),
            ring: HeapCons::new(Arc::clone(&link.ring)),
            piece: vec![0.0; PIECE_FRAMES * link.channels()].into(),
        }
    }

    /// Hands `write` the next `frames`, one by one; the first will be heard after `latency`.
    ///
    /// If the ring runs dry it hands over fewer, and the device plays silence for the rest. That
    /// silence is no part of the timeline: the mix goes on from where it was.
    pub fn take(&mut self, frames: usize, latency: Duration, mut write: impl FnMut(&[f32])) {
        let link = &*self.link;
        let channels = link.channels();
        let taken = frames.min(self.ring.occupied_len() / channels);
        for start in (0..taken).step_by(PIECE_FRAMES) {
            let piece = &mut self.piece[..PIECE_FRAMES.min(taken - start) * channels];
            self.ring.pop_slice(piece);
            piece.chunks_exact(channels).for_each(&mut write);
        }
        link.clock.report(link.next_frame.fetch_add(taken as u64, Relaxed), taken, latency);
        link.underruns.fetch_add(u64::from(taken < frames), Relaxed);
        link.largest_callback_frames.fetch_max(frames, Relaxed);
        link.device_latency_us.store(latency.as_micros() as u64, Relaxed);
        link.callbacks.fetch_add(1, Relaxed);
    }
}
