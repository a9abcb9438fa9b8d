//! The device's end of the ring. This runs in the callback: no lock, no heap, no I/O, no panic.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use ringbuf::HeapCons;
use ringbuf::traits::{Consumer, Observer};

use crate::output::callback_size::LargestCallback;
use crate::output::link::Link;

/// Frames copied out of the ring at a time. A callback of any size is served in such pieces.
const PIECE_FRAMES: usize = 256;

/// Drains the ring for one device. Dropping it leaves the ring, and its frames, to the next.
pub(super) struct Feed {
    link: Arc<Link>,
    ring: HeapCons<f32>,
    piece: Box<[f32]>,
    largest_callback: LargestCallback,
}

impl Feed {
    /// The link must have no other feed.
    pub fn new(link: &Arc<Link>) -> Self {
        link.largest_callback_frames.store(0, Relaxed);
        Self {
            link: Arc::clone(link),
            ring: HeapCons::new(Arc::clone(&link.ring)),
            piece: vec![0.0; PIECE_FRAMES * link.channels()].into(),
            largest_callback: LargestCallback::new(link.shape.rate),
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
        link.largest_callback_frames.store(self.largest_callback.add(frames), Relaxed);
        link.device_latency_us.store(latency.as_micros() as u64, Relaxed);
        link.callbacks.fetch_add(1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call_back(feed: &mut Feed, times: usize, frames: usize) {
        (0..times).for_each(|_| feed.take(frames, Duration::ZERO, |_| {}));
    }

    #[test]
    fn one_large_callback_is_forgotten_in_five_to_ten_seconds() {
        let link = Link::for_tests();
        let mut feed = Feed::new(&link);
        call_back(&mut feed, 1, 4800);
        call_back(&mut feed, 500, 480);
        assert_eq!(link.fill_frames(), 9600);
        call_back(&mut feed, 500, 480);
        assert_eq!(link.fill_frames(), 960);
    }

    #[test]
    fn a_new_device_does_not_inherit_the_last_ones_latency() {
        let link = Link::for_tests();
        call_back(&mut Feed::new(&link), 1, 4800);
        let _next = Feed::new(&link);
        assert_eq!(link.fill_frames(), 960);
    }
}
