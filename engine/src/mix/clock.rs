//! Which output frame is coming out of the speakers.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI64, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

const NOT_REPORTED: u64 = u64::MAX;

/// Tells the engine when rendered frames are heard. Until the first [`report`](Self::report), a
/// frame counts as heard once it is rendered. Any thread may use it, the audio thread included.
#[derive(Clone)]
pub struct OutputClock(Arc<ClockShared>);

struct ClockShared {
    rate: u32,
    /// Set when the clock is handed to a host, so that an engine with no device reads no clock.
    epoch: OnceLock<Instant>,
    /// The frame that would have been heard at the epoch if play had never paused. It is one number
    /// so that it can be read atomically.
    frame_at_epoch: AtomicI64,
    /// One past the last frame given to the device.
    delivered: AtomicU64,
    /// The highest result of `heard` so far. Reports jitter, and that result must never decrease.
    heard: AtomicU64,
}

impl OutputClock {
    pub(crate) fn new(rate: u32) -> Self {
        let (frame_at_epoch, heard) = Default::default();
        let delivered = NOT_REPORTED.into();
        Self(Arc::new(ClockShared {
            rate,
            epoch: OnceLock::new(),
            frame_at_epoch,
            delivered,
            heard,
        }))
    }

    /// Says that `frames` output frames, from `first_frame`, begin to be heard after `latency`.
    /// Call it from the audio callback: it does not lock or allocate.
    pub fn report(&self, first_frame: u64, frames: usize, latency: Duration) {
        let when = self.frames_in(self.elapsed().saturating_add(latency));
        self.0.frame_at_epoch.store(first_frame.cast_signed().saturating_sub(when), Relaxed);
        self.0.delivered.store(first_frame.saturating_add(frames as u64), Release);
    }

    /// How many of the `rendered` frames have been heard.
    pub(crate) fn heard(&self, rendered: u64) -> u64 {
        let frame = match self.0.delivered.load(Acquire) {
            NOT_REPORTED => rendered,
            delivered => {
                let since_epoch = self.frames_in(self.elapsed());
                let frame = self.0.frame_at_epoch.load(Relaxed).saturating_add(since_epoch);
                frame.max(0).cast_unsigned().min(delivered).min(rendered)
            }
        };
        self.0.heard.fetch_max(frame, Relaxed).max(frame)
    }

    /// Sets the epoch, and returns a handle for the caller of [`report`](Self::report).
    pub(super) fn started(&self) -> Self {
        self.0.epoch.get_or_init(Instant::now);
        self.clone()
    }

    fn elapsed(&self) -> Duration {
        self.0.epoch.get().map_or(Duration::ZERO, Instant::elapsed)
    }

    fn frames_in(&self, time: Duration) -> i64 {
        (time.as_secs_f64() * f64::from(self.0.rate)) as i64
    }
}
