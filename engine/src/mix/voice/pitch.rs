//! A voice's speed: its own pitch, times its groups', times its Doppler shift.
//!
//! The first two glide to each new value. The Doppler shift changes a little in every video frame,
//! so it applies at once.

use crate::base::limits::PITCH;
use crate::dsp::ramp::Ramp;
use crate::dsp::resample::phase::Step;
use crate::dsp::resample::{Filter, RateConversion};

/// A glide moves in steps of this many output frames.
const STEP_FRAMES: u64 = 32;
/// A pitch this close above its target makes no audible alias with the target's filter.
const NEARLY_SETTLED: f32 = 1.01;

/// `pitch`, brought within the speeds that a voice can play at. At 0 a voice is paused, and any
/// speed will do.
#[inline]
pub(crate) fn playable(pitch: f32) -> f32 {
    if pitch == 0.0 { 1.0 } else { pitch.clamp(*PITCH.start(), *PITCH.end()) }
}

pub(super) struct PitchGlide {
    pub conversion: RateConversion,
    pub own: f32,
    pub of_group: f32,
    pub doppler: f32,
    ramp: Ramp,
    /// The filter for the target pitch.
    settled_filter: Filter,
    /// The filter for the highest pitch on the way there, which keeps aliases out during a glide.
    gliding_filter: Filter,
}

impl PitchGlide {
    pub(super) fn new(conversion: RateConversion, pitch: f32) -> Self {
        let filter = conversion.filter(playable(pitch));
        Self {
            conversion,
            own: pitch,
            of_group: 1.0,
            doppler: 1.0,
            ramp: Ramp::steady(playable(pitch)),
            settled_filter: filter,
            gliding_filter: filter,
        }
    }

    pub(super) fn is_zero(&self) -> bool {
        self.own * self.of_group == 0.0
    }

    /// The pitch that it glides to, without the Doppler shift.
    pub(super) fn target(&self) -> f32 {
        self.ramp.to
    }

    pub(super) fn is_gliding(&self, now: u64) -> bool {
        now < self.ramp.end
    }

    /// Glides to the product of `own` and `of_group`, over `frames` from frame `now`.
    pub(super) fn retarget(&mut self, now: u64, frames: u64) {
        if self.is_zero() {
            return;
        }
        let pitch = playable(self.own * self.of_group);
        // The control side has built the filter, unless two threads changed the pitches at once.
        let filter = self.conversion.built_filter(pitch).unwrap_or(self.settled_filter);
        // Without this, a stream of small changes would keep the highest pitch's filter.
        if self.ramp.at(now) <= self.ramp.to * NEARLY_SETTLED {
            self.gliding_filter = self.settled_filter;
        }
        self.ramp.retarget(pitch, now, frames);
        self.gliding_filter = self.gliding_filter.narrower(filter);
        self.settled_filter = filter;
    }

    /// The resampler's step from frame `now`, and for how many frames it holds.
    #[inline]
    pub(super) fn step_at(&self, now: u64) -> (Step, u64) {
        let (pitch, frames) = match self.ramp.end.checked_sub(now + 1) {
            None => (self.ramp.to, u64::MAX),
            Some(left) => {
                let frames = left % STEP_FRAMES + 1;
                (self.ramp.at(now + frames), frames)
            }
        };
        (self.conversion.step(playable(pitch * self.doppler)), frames)
    }

    /// The resampler's filter from frame `now`, for as long as the step holds.
    pub(super) fn filter_at(&self, now: u64) -> Filter {
        let filter = if self.is_gliding(now) { self.gliding_filter } else { self.settled_filter };
        if self.doppler == 1.0 {
            return filter;
        }
        let frames = self.step_at(now).1.min(STEP_FRAMES);
        self.conversion
            .doppler_filter(playable(self.ramp.at(now + frames) * self.doppler))
            .unwrap_or(filter)
    }

    /// Samples per output frame at the target pitch.
    pub(super) fn target_ratio(&self) -> f64 {
        self.conversion.ratio(playable(self.ramp.to * self.doppler))
    }

    /// The highest speed from frame `now` on.
    #[inline]
    pub(super) fn highest(&self, now: u64) -> f32 {
        playable(self.ramp.highest(now) * self.doppler)
    }

    /// The most samples per output frame from frame `now` on.
    pub(super) fn highest_ratio(&self, now: u64) -> f64 {
        self.conversion.ratio(self.highest(now))
    }
}
