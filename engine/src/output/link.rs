//! What a player's threads share. It outlives any one device.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use ringbuf::HeapRb;
use ringbuf::traits::Observer;

use super::config::Shape;
use crate::OutputClock;

/// The least that the ring is kept filled to.
const LEAST_FILL_MS: usize = 20;

/// Room for a device whose callbacks are far larger than the buffer that it agreed to.
const SPARE_ROOM_MS: usize = 250;

/// The ring from the mixer to the device, and the counters beside it. None of them guards other
/// memory, so all are relaxed.
pub(super) struct Link {
    pub shape: Shape,
    /// Interleaved samples, always a whole number of frames.
    pub ring: Arc<HeapRb<f32>>,
    pub clock: OutputClock,
    /// The engine's frame that is next out of the ring.
    pub next_frame: AtomicU64,
    pub callbacks: AtomicU64,
    pub largest_callback_frames: AtomicUsize,
    pub underruns: AtomicU64,
    pub device_latency_us: AtomicU64,
    pub is_lost: AtomicBool,
    /// Never touched by the mixer or the callback.
    pub device_name: Mutex<String>,
}

impl Link {
    pub fn new(shape: Shape, clock: OutputClock, device_name: String) -> Self {
        let buffer_frames = shape.buffer_frames as usize;
        let room_frames = 2 * buffer_frames + shape.rate as usize * SPARE_ROOM_MS / 1000;
        Self {
            shape,
            ring: Arc::new(HeapRb::new(room_frames * shape.speakers.channels())),
            clock,
            next_frame: AtomicU64::new(0),
            callbacks: AtomicU64::new(0),
            largest_callback_frames: AtomicUsize::new(buffer_frames),
            underruns: AtomicU64::new(0),
            device_latency_us: AtomicU64::new(0),
            is_lost: AtomicBool::new(false),
            device_name: Mutex::new(device_name),
        }
    }

    pub fn channels(&self) -> usize {
        self.shape.speakers.channels()
    }

    /// How full the mixer keeps the ring. Two callbacks, since a device that was held up asks
    /// twice in a row; no more, since every frame queued makes a command a frame later.
    pub fn fill_frames(&self) -> usize {
        let least = self.shape.rate as usize * LEAST_FILL_MS / 1000;
        let room = self.ring.capacity().get() / self.channels();
        (2 * self.largest_callback_frames.load(Relaxed)).clamp(least, room)
    }
}
