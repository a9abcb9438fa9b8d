//! The device's end of the ring buffer. It runs in the audio callback, so it never locks,
//! allocates, does I/O or panics.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use ringbuf::HeapCons;
use ringbuf::traits::{Consumer, Observer};

use crate::output::callback_size::LargestCallback;
use crate::output::shared::OutputShared;

/// Frames copied out of the ring at a time. A callback of any size is served in such pieces.
const PIECE_FRAMES: usize = 256;

/// Reads the ring buffer for one device. After it is dropped, the next device's reader continues
/// with the unread frames.
pub(super) struct RingReader {
    shared: Arc<OutputShared>,
    ring: HeapCons<f32>,
    piece: Box<[f32]>,
    largest_callback: LargestCallback,
}

impl RingReader {
    /// Only one reader may exist for `shared` at a time.
    pub fn new(shared: &Arc<OutputShared>) -> Self {
        shared.largest_callback_frames.store(0, Relaxed);
        Self {
            shared: Arc::clone(shared),
            ring: HeapCons::new(Arc::clone(&shared.ring)),
            piece: vec![0.0; PIECE_FRAMES * shared.channels()].into(),
            largest_callback: LargestCallback::new(shared.mix_format.rate),
        }
    }

    /// Calls `write` with each of the next `frames` frames. The first will be heard after
    /// `latency`.
    ///
    /// On an underrun it writes fewer, and the device plays silence for the rest. That silence does
    /// not advance the engine's clock: the mix continues from where it was.
    pub fn take(&mut self, frames: usize, latency: Duration, mut write: impl FnMut(&[f32])) {
        let shared = &*self.shared;
        let channels = shared.channels();
        let taken = frames.min(self.ring.occupied_len() / channels);
        for start in (0..taken).step_by(PIECE_FRAMES) {
            let piece = &mut self.piece[..PIECE_FRAMES.min(taken - start) * channels];
            self.ring.pop_slice(piece);
            piece.chunks_exact(channels).for_each(&mut write);
        }
        shared.clock.report(shared.next_frame.fetch_add(taken as u64, Relaxed), taken, latency);
        shared.underruns.fetch_add(u64::from(taken < frames), Relaxed);
        shared.largest_callback_frames.store(self.largest_callback.add(frames), Relaxed);
        shared.device_latency_us.store(latency.as_micros() as u64, Relaxed);
        shared.callbacks.fetch_add(1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call_back(reader: &mut RingReader, times: usize, frames: usize) {
        (0..times).for_each(|_| reader.take(frames, Duration::ZERO, |_| {}));
    }

    #[test]
    fn one_large_callback_is_forgotten_in_five_to_ten_seconds() {
        let shared = OutputShared::for_tests();
        let mut reader = RingReader::new(&shared);
        call_back(&mut reader, 1, 4800);
        call_back(&mut reader, 500, 480);
        assert_eq!(shared.fill_frames(), 9600);
        call_back(&mut reader, 500, 480);
        assert_eq!(shared.fill_frames(), 960);
    }

    #[test]
    fn a_new_device_does_not_inherit_the_last_ones_latency() {
        let shared = OutputShared::for_tests();
        call_back(&mut RingReader::new(&shared), 1, 4800);
        let _next = RingReader::new(&shared);
        assert_eq!(shared.fill_frames(), 960);
    }
}
