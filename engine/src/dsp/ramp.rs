//! Linear parameter ramps. A value is computed from the frame number and never accumulated, so it
//! does not depend on the block size.

use crate::dsp::BLOCK_FRAMES;

/// A value that changes linearly, and reaches `to` at frame `end`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ramp {
    from: f32,
    pub to: f32,
    pub end: u64,
    frames: u64,
}

impl Ramp {
    pub(crate) fn steady(value: f32) -> Self {
        Self::new(value, value, 0, 0)
    }

    pub(crate) fn new(from: f32, to: f32, frames: u64, end: u64) -> Self {
        Self { from, to, end, frames }
    }

    /// Starts a new ramp to `to`, from the value at frame `now`.
    pub(crate) fn retarget(&mut self, to: f32, now: u64, frames: u64) {
        *self = Self::new(self.at(now), to, frames, now.saturating_add(frames));
    }

    #[inline(always)]
    pub(crate) fn at(&self, frame: u64) -> f32 {
        match self.end.saturating_sub(frame) {
            0 => self.to,
            left if left >= self.frames => self.from,
            left => self.to + (self.from - self.to) * (left as f32 / self.frames as f32),
        }
    }

    fn is_steady(&self, span: FrameSpan) -> bool {
        let left = self.end.saturating_sub(span.start);
        left == 0 || self.from == self.to || left >= self.frames.saturating_add(span.frames as u64)
    }

    /// The frame from which the value is 0 and stays so, if it is heading there.
    pub(crate) fn silent_from(&self) -> Option<u64> {
        (self.to == 0.0).then_some(if self.from == 0.0 { 0 } else { self.end })
    }

    /// The highest value from frame `now` on.
    pub(crate) fn highest(&self, now: u64) -> f32 {
        self.at(now).max(self.to)
    }

    pub(crate) fn is_silent(&self, span: FrameSpan) -> bool {
        self.is_steady(span) && self.at(span.start) == 0.0
    }
}

/// Some consecutive frames, at most a block of them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FrameSpan {
    pub start: u64,
    pub frames: usize,
}

/// A gain for each frame of a span. Both variants round identically, so the output does not depend
/// on which is used.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "the audio thread may not allocate")]
pub(crate) enum BlockGain {
    Steady(f32),
    Moving([f32; BLOCK_FRAMES]),
}

impl BlockGain {
    #[inline]
    pub(crate) fn multiply(&mut self, ramp: &Ramp, span: FrameSpan) {
        match self {
            Self::Steady(gain) if ramp.is_steady(span) => *gain *= ramp.at(span.start),
            _ => self.multiply_each(ramp, span),
        }
    }

    fn multiply_each(&mut self, ramp: &Ramp, span: FrameSpan) {
        if let Self::Steady(gain) = *self {
            *self = Self::Moving([gain; BLOCK_FRAMES]);
        }
        let Self::Moving(gains) = self else { return };
        let gains = &mut gains[..span.frames];
        if ramp.is_steady(span) {
            let factor = ramp.at(span.start);
            if factor != 1.0 {
                gains.iter_mut().for_each(|gain| *gain *= factor);
            }
        } else {
            gains.iter_mut().zip(span.start..).for_each(|(gain, frame)| *gain *= ramp.at(frame));
        }
    }

    /// Multiplies `samples` by these gains.
    pub(crate) fn scale(&self, samples: &mut [f32]) {
        match self {
            &Self::Steady(gain) => samples.iter_mut().for_each(|sample| *sample *= gain),
            Self::Moving(gains) => samples.iter_mut().zip(gains).for_each(|(it, gain)| *it *= gain),
        }
    }

    /// Adds `samples` to `sums` at these gains.
    #[inline(always)]
    pub(crate) fn mix(&self, samples: &[f32], sums: &mut [f32]) {
        let pairs = sums.iter_mut().zip(samples);
        match self {
            &Self::Steady(gain) => pairs.for_each(|(sum, sample)| *sum += sample * gain),
            Self::Moving(gains) => {
                pairs.zip(gains).for_each(|((sum, sample), gain)| *sum += sample * gain)
            }
        }
    }
}
