//! Second-order Butterworth filters, as state-variable filters with trapezoidal integrators.
//!
//! The response is that of the usual biquad. But the state is the signal's own, whatever the
//! cutoff, so a sweep makes no thump and a low cutoff loses no precision.

use std::f32::consts::{PI, SQRT_2};

use crate::base::planes::Planes;
use crate::dsp::ramp::Ramp;
use crate::dsp::{flush, glide_frames};

/// During a glide the cutoff moves on every frame whose number is a multiple of this.
const STEP_FRAMES: u64 = 8;
/// The cutoff's limits, as fractions of the rate. The prewarping is infinite at 0.5.
const CUTOFF_RANGE: [f32; 2] = [1e-5, 0.49];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pass {
    Low,
    High,
}

impl Pass {
    pub(crate) const BOTH: [Self; 2] = [Self::Low, Self::High];
}

/// A low-pass and a high-pass in series. Each is bypassed until it is given a cutoff.
pub(crate) struct FilterPair {
    filters: [Glide; 2],
    /// For each channel, the state of both filters.
    states: Box<[[Integrators; 2]]>,
    rate: u32,
}

/// One filter's settings over time.
#[derive(Clone, Copy)]
struct Glide {
    /// The cutoff over the rate, in octaves, so that a sweep sounds even.
    octaves: Ramp,
    /// From 0 for bypassed to 1. Turning a filter on or off is a crossfade.
    wet: Ramp,
}

impl Glide {
    fn active_until(&self) -> u64 {
        self.wet.silent_from().unwrap_or(u64::MAX)
    }
}

impl FilterPair {
    pub(crate) fn new(channels: usize, rate: u32) -> Self {
        let bypassed = Glide { octaves: Ramp::steady(0.0), wet: Ramp::steady(0.0) };
        Self { filters: [bypassed; 2], states: vec![Default::default(); channels].into(), rate }
    }

    /// Sets a cutoff from frame `now`, where 0 Hz is off. It glides there if the sound `is_heard`.
    pub(crate) fn set(&mut self, pass: Pass, hz: f32, now: u64, is_heard: bool) {
        let frames = if is_heard { glide_frames(self.rate) } else { 0 };
        let glide = &mut self.filters[pass as usize];
        let was_active = now < glide.active_until();
        if !was_active {
            self.states.iter_mut().for_each(|it| it[pass as usize] = Integrators::default());
        }
        if hz > 0.0 {
            let cutoff = (hz / self.rate as f32).clamp(CUTOFF_RANGE[0], CUTOFF_RANGE[1]);
            glide.octaves.retarget(libm::log2f(cutoff), now, if was_active { frames } else { 0 });
        }
        let wet = f32::from(hz > 0.0);
        if wet != glide.wet.to {
            glide.wet.retarget(wet, now, frames);
        }
    }

    /// The frame from which both filters are bypassed.
    pub(crate) fn active_until(&self) -> u64 {
        self.filters[0].active_until().max(self.filters[1].active_until())
    }

    /// Clears one channel's state, because its signal has been interrupted.
    pub(crate) fn reset(&mut self, channel: usize) {
        self.states[channel] = Default::default();
    }

    pub(crate) fn reset_all(&mut self) {
        self.states.fill(Default::default());
    }

    /// Filters one channel's `samples` in place. The first is on frame `start`.
    pub(crate) fn process_channel(&mut self, channel: usize, samples: &mut [f32], start: u64) {
        for pass in Pass::BOTH {
            let (glide, state) =
                (self.filters[pass as usize], &mut self.states[channel][pass as usize]);
            let (mut frame, mut left) = (start, &mut *samples);
            while !left.is_empty() && frame < glide.active_until() {
                let step_end = (frame + 1).next_multiple_of(STEP_FRAMES);
                let is_gliding = step_end < glide.octaves.end;
                let frames = if is_gliding { (step_end - frame) as usize } else { usize::MAX };
                let step;
                (step, left) = left.split_at_mut(frames.min(left.len()));
                let tuning = Tuning::new(libm::exp2f(glide.octaves.at(step_end)));
                for (sample, frame) in step.iter_mut().zip(frame..) {
                    let wet = glide.wet.at(frame);
                    *sample = state.next(*sample, tuning, pass) * wet + *sample * (1.0 - wet);
                }
                frame += step.len() as u64;
            }
        }
    }

    /// Filters every channel in place.
    pub(crate) fn process(&mut self, samples: &mut Planes, start: u64) {
        for (channel, samples) in samples.each().enumerate() {
            self.process_channel(channel, samples, start);
        }
    }
}

#[derive(Clone, Copy)]
struct Tuning {
    /// Each integrator's gain: the prewarped cutoff.
    gain: f32,
    /// Solves the feedback loop, which has no delay in it.
    loop_gain: f32,
}

impl Tuning {
    /// `cutoff` is a fraction of the rate. A damping of the square root of 2 is Butterworth's.
    fn new(cutoff: f32) -> Self {
        let gain = libm::tanf(PI * cutoff);
        Self { gain, loop_gain: 1.0 / (1.0 + gain * (gain + SQRT_2)) }
    }
}

#[derive(Clone, Copy, Default)]
struct Integrators {
    band: f32,
    low: f32,
}

impl Integrators {
    #[inline(always)]
    fn next(&mut self, input: f32, Tuning { gain, loop_gain }: Tuning, pass: Pass) -> f32 {
        let high = (input - (gain + SQRT_2) * self.band - self.low) * loop_gain;
        let band = gain * high + self.band;
        let low = gain * band + self.low;
        *self = Self { band: flush(gain * high + band), low: flush(gain * band + low) };
        match pass {
            Pass::Low => low,
            Pass::High => high,
        }
    }
}
