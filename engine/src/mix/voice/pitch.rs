//! A voice's pitch, which glides to each new value.

use crate::dsp::ramp::Ramp;
use crate::dsp::resample::phase::Step;
use crate::dsp::resample::{Filter, RateConversion};

/// A glide moves in steps of this many output frames.
const STEP_FRAMES: u64 = 32;
/// A pitch this close above its target makes no audible alias with the target's filter.
const NEARLY_SETTLED: f32 = 1.01;

pub(super) struct PitchGlide {
    pub conversion: RateConversion,
    ramp: Ramp,
    /// The filter for the target pitch.
    settled_filter: Filter,
    /// The filter for the highest pitch on the way there, which keeps aliases out during a glide.
    gliding_filter: Filter,
}

impl PitchGlide {
    pub(super) fn new(conversion: RateConversion, pitch: f32) -> Self {
        let filter = conversion.filter(pitch);
        Self {
            conversion,
            ramp: Ramp::steady(pitch),
            settled_filter: filter,
            gliding_filter: filter,
        }
    }

    /// Glides to `pitch`, whose filter is `filter`, over `frames` from frame `now`.
    pub(super) fn set(&mut self, pitch: f32, filter: Filter, now: u64, frames: u64) {
        // Without this, a stream of small changes would keep the highest pitch's filter.
        if self.ramp.at(now) <= self.ramp.to * NEARLY_SETTLED {
            self.gliding_filter = self.settled_filter;
        }
        self.ramp.retarget(pitch, now, frames);
        self.gliding_filter = self.gliding_filter.narrower(filter);
        self.settled_filter = filter;
    }

    /// The resampler's settings from frame `now`, and for how many frames they hold.
    pub(super) fn at(&self, now: u64) -> (Step, Filter, u64) {
        match self.ramp.end.checked_sub(now + 1) {
            None => (self.conversion.step(self.ramp.to), self.settled_filter, u64::MAX),
            Some(left) => {
                let frames = left % STEP_FRAMES + 1;
                (self.conversion.step(self.ramp.at(now + frames)), self.gliding_filter, frames)
            }
        }
    }

    /// Samples per output frame at the target pitch.
    pub(super) fn target_ratio(&self) -> f64 {
        self.conversion.ratio(self.ramp.to)
    }

    /// The most samples per output frame from frame `now` on.
    pub(super) fn highest_ratio(&self, now: u64) -> f64 {
        self.conversion.ratio(self.ramp.at(now).max(self.ramp.to))
    }
}
