//! Which output frame is coming out of the speakers.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI64, AtomicU64};
use std::time::{Duration, Instant};

const NOT_REPORTED: u64 = u64::MAX;

/// Lets whoever feeds the speakers say when rendered frames are heard. Until it is first told,
/// a frame counts as heard once it is rendered.
#[derive(Clone)]
pub struct OutputClock(Arc<Shared>);

struct Shared {
    rate: u32,
    epoch: Instant,
    /// The frame that would have been heard at the epoch, had play never paused. Being one number,
    /// it cannot be read half-written.
    frame_at_epoch: AtomicI64,
    /// The end of what the speakers have been given.
    delivered: AtomicU64,
    /// The furthest answer so far. Reports jitter, and the answer must never run backwards.
    heard: AtomicU64,
}

impl OutputClock {
    pub(super) fn new(rate: u32) -> Self {
        let (frame_at_epoch, heard) = Default::default();
        let delivered = NOT_REPORTED.into();
        Self(Arc::new(Shared { rate, epoch: Instant::now(), frame_at_epoch, delivered, heard }))
    }

    /// Says that `frames` output frames, from `first_frame`, begin to be heard after `latency`.
    /// Call it from the audio callback: it does not lock or allocate.
    pub fn report(&self, first_frame: u64, frames: usize, latency: Duration) {
        let when = self.frames_in(self.0.epoch.elapsed().saturating_add(latency));
        self.0.frame_at_epoch.store(first_frame.cast_signed().saturating_sub(when), Relaxed);
        self.0.delivered.store(first_frame.saturating_add(frames as u64), Release);
    }

    /// The frames that have been heard, of those `rendered`.
    pub(crate) fn heard(&self, rendered: u64) -> u64 {
        let frame = match self.0.delivered.load(Acquire) {
            NOT_REPORTED => rendered,
            delivered => {
                let since_epoch = self.frames_in(self.0.epoch.elapsed());
                let frame = self.0.frame_at_epoch.load(Relaxed).saturating_add(since_epoch);
                frame.max(0).cast_unsigned().min(delivered).min(rendered)
            }
        };
        self.0.heard.fetch_max(frame, Relaxed).max(frame)
    }

    fn frames_in(&self, time: Duration) -> i64 {
        (time.as_secs_f64() * f64::from(self.0.rate)) as i64
    }
}
