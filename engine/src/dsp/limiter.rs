//! A peak limiter with no look-ahead, so that it delays nothing.
//!
//! The gain drops at once to keep a peak at the ceiling, holds, and then recovers at a steady rate
//! in decibels. All channels share the gain. Below the ceiling the samples pass unchanged.

use crate::base::planes::Planes;

/// Longer than half a cycle at 20 Hz, so that the gain does not follow a bass note's waveform.
const HOLD_SECONDS: f32 = 0.03;
const RECOVERY_DB_PER_SECOND: f32 = 60.0;

pub(crate) struct Limiter {
    /// Infinite while the limiter is off.
    ceiling: f32,
    gain: f32,
    hold_left: u32,
    hold_frames: u32,
    /// What the gain is multiplied by on each frame of a recovery.
    recovery: f32,
    active_until: u64,
}

impl Limiter {
    /// A limiter that is off.
    pub(crate) fn new(rate: u32) -> Self {
        Self {
            ceiling: f32::INFINITY,
            gain: 1.0,
            hold_left: 0,
            hold_frames: (HOLD_SECONDS * rate as f32) as u32,
            recovery: libm::exp10f(RECOVERY_DB_PER_SECOND / 20.0 / rate as f32),
            active_until: 0,
        }
    }

    /// Sets the highest level that may pass, from frame `now`. 0 turns the limiter off, after the
    /// gain has recovered.
    pub(crate) fn set(&mut self, ceiling: f32, now: u64) {
        if ceiling > 0.0 {
            (self.ceiling, self.active_until) = (ceiling, u64::MAX);
        } else {
            let frames = libm::logf(1.0 / self.gain) / libm::logf(self.recovery);
            (self.ceiling, self.hold_left) = (f32::INFINITY, 0);
            self.active_until = now + (1.01 * frames).ceil() as u64;
        }
    }

    /// The frame from which the limiter does nothing.
    pub(crate) fn active_until(&self) -> u64 {
        self.active_until
    }

    pub(crate) fn process(&mut self, samples: &mut Planes) {
        for frame in 0..samples.len() {
            let peak = samples.each().fold(0.0, |peak, channel| channel[frame].abs().max(peak));
            self.follow(peak);
            for channel in samples.each() {
                // The product can be one rounding above the ceiling.
                channel[frame] = (channel[frame] * self.gain).min(self.ceiling).max(-self.ceiling);
            }
        }
    }

    fn follow(&mut self, peak: f32) {
        let allowed = if peak > self.ceiling { (self.ceiling / peak).max(1e-9) } else { 1.0 };
        self.hold_left = self.hold_left.saturating_sub(1);
        let recovered = if self.hold_left > 0 { self.gain } else { self.gain * self.recovery };
        if allowed < 1.0 && allowed <= recovered {
            self.hold_left = self.hold_frames;
        }
        self.gain = recovered.min(allowed);
    }
}
