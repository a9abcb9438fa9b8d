//! The state that a player's threads share. It survives a change of device.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use ringbuf::HeapRb;
use ringbuf::traits::Observer;

use crate::mix::clock::OutputClock;
use crate::output::config::MixFormat;
use crate::output::scheduling::SharedScheduling;

/// The minimum fill level of the ring buffer.
const MIN_FILL_MS: usize = 20;

/// Room for a device whose callbacks are far larger than the buffer that it agreed to.
const SPARE_ROOM_MS: usize = 250;

/// The ring buffer from the mixer to the device, and its counters. No atomic here guards other
/// memory, so all use relaxed ordering.
pub(super) struct OutputShared {
    pub mix_format: MixFormat,
    /// Interleaved samples, always a whole number of frames.
    pub ring: Arc<HeapRb<f32>>,
    pub clock: OutputClock,
    /// The engine frame number of the next frame to leave the ring.
    pub next_frame: AtomicU64,
    pub callbacks: AtomicU64,
    /// The period that the device in use granted, or 0 if it did not say.
    period_frames: AtomicUsize,
    /// The size of that device's largest recent callback.
    pub largest_callback_frames: AtomicUsize,
    pub underruns: AtomicU64,
    pub device_latency_us: AtomicU64,
    pub is_lost: AtomicBool,
    pub scheduling: SharedScheduling,
    /// Never touched by the mixer or the callback.
    pub device_name: Mutex<String>,
}

impl OutputShared {
    pub fn new(mix_format: MixFormat, clock: OutputClock, device_name: String) -> Self {
        let buffer_frames = mix_format.buffer_frames as usize;
        let room_frames = 2 * buffer_frames + mix_format.rate as usize * SPARE_ROOM_MS / 1000;
        Self {
            mix_format,
            ring: Arc::new(HeapRb::new(room_frames * mix_format.speakers.channels())),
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
        self.mix_format.speakers.channels()
    }

    /// The most frames that the device is expected to ask for at once.
    pub fn callback_frames(&self) -> usize {
        let granted = self.period_frames.load(Relaxed).max(self.mix_format.buffer_frames as usize);
        granted.max(self.largest_callback_frames.load(Relaxed))
    }

    /// The ring's target fill level: two callbacks, because a device that was delayed asks twice in
    /// a row. Any more would only add latency.
    pub fn fill_frames(&self) -> usize {
        let least = self.mix_format.rate as usize * MIN_FILL_MS / 1000;
        let room = self.ring.capacity().get() / self.channels();
        (2 * self.callback_frames()).clamp(least, room)
    }

    /// Records the period of a device that is about to start, and waits for the mixer to fill the
    /// ring for it. The period may be longer than requested, and the device reads two at once.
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
        let (_, renderer) =
            crate::control::engine::Engine::new(crate::control::config::Config::new(48_000))
                .unwrap();
        let mix_format = MixFormat {
            rate: 48_000,
            speakers: crate::mix::speakers::Speakers::Stereo,
            buffer_frames: 480,
        };
        Arc::new(Self::new(mix_format, renderer.output_clock(), String::new()))
    }
}
