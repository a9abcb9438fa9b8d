//! Reads a wave at any pitch. Like the console it uses four taps, and does not filter out aliases.

use crate::format::wii::samples::Samples;
use crate::sequence::{FRAME_SAMPLES, RATE_HZ};

/// Positions are fixed-point, so that a frame can be skipped in one exact step.
const FRACTION_BITS: u32 = 32;
const ONE_SAMPLE: u64 = 1 << FRACTION_BITS;
/// Ten octaves up. A file can ask for any pitch, so the step is clamped.
const LONGEST_STEP: u64 = ONE_SAMPLE << 10;

#[derive(Debug, Clone, Copy)]
pub(super) struct Oscillator {
    position: u64,
    step: u64,
    /// One sample past the loop's end, so that after a wrap the tap before the position is inside
    /// the loop too.
    wrap_at: u64,
    loop_length: u64,
    end: u64,
    pub has_wrapped: bool,
}

impl Oscillator {
    pub(super) fn new(samples: &Samples) -> Self {
        let length = samples.len as u64 * ONE_SAMPLE;
        let (wrap_at, loop_length, end) = match samples.loop_start {
            Some(start) => (length + ONE_SAMPLE, length - start as u64 * ONE_SAMPLE, u64::MAX),
            None => (u64::MAX, length, length),
        };
        Self { position: 0, step: 0, wrap_at, loop_length, end, has_wrapped: false }
    }

    pub(super) fn set_rate(&mut self, hz: f64) {
        let step = hz / f64::from(RATE_HZ) * ONE_SAMPLE as f64;
        self.step = (step.round() as u64).min(LONGEST_STEP);
    }

    fn wrapped(&self, position: u64) -> u64 {
        match position.checked_sub(self.wrap_at) {
            None => position,
            Some(over) => self.wrap_at - self.loop_length + over % self.loop_length,
        }
    }

    /// This frame of one channel, on the 16-bit scale.
    #[inline(always)]
    pub(super) fn read(&self, channel: &[i16]) -> [f32; FRAME_SAMPLES] {
        // The taps are gathered first, so that the arithmetic can run a vector at a time.
        let mut taps = [[0; 4]; FRAME_SAMPLES];
        let mut position = self.position;
        for taps in &mut taps {
            let first = (position >> FRACTION_BITS) as usize + Samples::LEAD - 1;
            let Some(found) = channel.get(first..first + 4) else { break };
            taps.copy_from_slice(found);
            position = self.wrapped(position + self.step);
        }
        // A loop is a whole number of samples, so wrapping leaves the fraction alone.
        let mut fraction = self.position as u32;
        let mut out = [0.0; FRAME_SAMPLES];
        for (out, taps) in out.iter_mut().zip(&taps) {
            *out = catmull_rom(taps, (fraction >> 8).cast_signed() as f32 / (1 << 24) as f32);
            fraction = fraction.wrapping_add(self.step as u32);
        }
        out
    }

    pub(super) fn advance(&mut self) {
        let position = self.position + self.step * FRAME_SAMPLES as u64;
        self.has_wrapped |= position >= self.wrap_at;
        self.position = self.wrapped(position);
    }

    pub(super) fn has_ended(&self) -> bool {
        self.position >= self.end
    }
}

/// The curve through four samples, at `t` of the way from the second to the third.
#[inline(always)]
fn catmull_rom(&[a, b, c, d]: &[i16; 4], t: f32) -> f32 {
    let (a, b, c, d) = (f32::from(a), f32::from(b), f32::from(c), f32::from(d));
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}
