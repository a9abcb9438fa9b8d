//! What a player's threads share. It outlives any one device.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use ringbuf::HeapRb;
use ringbuf::traits::Observer;

use crate::mix::clock::OutputClock;
use crate::output::config::Shape;
use crate::output::scheduling::SharedScheduling;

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
    /// The period that the device in use granted, or 0 if it did not say.
    period_frames: AtomicUsize,
    /// Of that device's recent callbacks.
    pub largest_callback_frames: AtomicUsize,
    pub underruns: AtomicU64,
    pub device_latency_us: AtomicU64,
    pub is_lost: AtomicBool,
    pub scheduling: SharedScheduling,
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
            period_frames: AtomicUsize::new(0),
            largest_callback_frames: AtomicUsize::new(0),
            underruns: AtomicU64::new(0),
            device_latency_us: AtomicU64::new(0),
            is_lost: AtomicBool::new(false),
            scheduling: SharedScheduling::default(),
            device_name: Mutex::new(device_name),
        }
    }

    pub fn channels(&self) -> usize {
        self.shape.speakers.channels()
    }

    /// The most frames that the device is expected to ask for at once.
    pub fn callback_frames(&self) -> usize {
        let granted = self.period_frames.load(Relaxed).max(self.shape.buffer_frames as usize);
        granted.max(self.largest_callback_frames.load(Relaxed))
    }

    /// How full the mixer keeps the ring. Two callbacks, since a device that was held up asks
    /// twice in a row; no more, since every frame queued makes a command a frame later.
    pub fn fill_frames(&self) -> usize {
        let least = self.shape.rate as usize * LEAST_FILL_MS / 1000;
        let room = self.ring.capacity().get() / self.channels();
        (2 * self.callback_frames()).clamp(least, room)
    }

    /// Waits for the mixer to fill the ring for a device that is about to start. Its period may be
    /// longer than was asked for, and it takes two at once.
    #[cfg(feature = "cpal")]
    pub fn fill_for_period(&self, frames: usize) {
        use std::time::{Duration, Instant};

        self.period_frames.store(frames, Relaxed);
        let deadline = Instant::now() + Duration::from_secs(1);
        while self.ring.occupied_len() < self.fill_frames() * self.channels()
            && Instant::now() < deadline
        {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// An empty ring for 48 kHz stereo, with a buffer of 10 ms.
    #[cfg(test)]
    pub fn for_tests() -> Arc<Self> {
        let (_, renderer) = crate::Engine::new(crate::Config::new(48_000)).unwrap();
        let shape = Shape { rate: 48_000, speakers: crate::Speakers::Stereo, buffer_frames: 480 };
        Arc::new(Self::new(shape, renderer.output_clock(), String::new()))
    }
}
