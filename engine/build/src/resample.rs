//! A windowed-sinc resampler that can begin at any output sample.
//!
//! The engine's takes a pitch in single precision, which would miss the end of a long loop. Here
//! each position is an exact fraction, so a loop closes and segments join to the bit.

use std::f64::consts::PI;
use std::ops::Range;

/// With the window below, 64 taps are flat to 20 kHz of 44.1, and 90 dB down from 24.1 kHz.
const BASE_REACH: f64 = 32.0;
const WINDOW_BETA: f64 = 9.0;
/// Half the width of the transition band, as a share of the lower rate.
const HALF_TRANSITION: f64 = 0.046;
/// From this rate up, what the transition band lets through lies above 20 kHz.
const FULL_BAND_RATE_HZ: u32 = 44_000;
/// Taps are interpolated between this many phases, with an error below -100 dB.
const BASE_PHASES: f64 = 512.0;
/// Sums are kept in so many lanes, which the compiler vectorises.
const LANES: usize = 8;

type Vector = [f32; LANES];

/// Output sample `n` lies at input sample `n * input / output`.
pub(crate) struct Resampler {
    input: u64,
    output: u64,
    /// Input samples that are read on each side.
    reach: usize,
    phases: usize,
    /// A row of taps for each phase, and one more to interpolate towards.
    taps: Vec<Vector>,
}

impl Resampler {
    /// Turns `input` samples into `output`, where the lower of the two rates is `lower_rate` Hz.
    pub(crate) fn new(input: u64, output: u64, lower_rate: u32) -> Self {
        let ratio = input as f64 / output as f64;
        // At a low rate aliases would be heard, so the stopband begins at the Nyquist frequency.
        let margin = match lower_rate {
            FULL_BAND_RATE_HZ.. => 1.0,
            _ => 0.5 / (0.5 - HALF_TRANSITION),
        };
        let widening = ratio.max(1.0) * margin;
        let reach = ((BASE_REACH * widening).round() as usize).next_multiple_of(LANES / 2);
        let phases = (BASE_PHASES / widening).ceil() as usize;
        let tap = |phase: usize, tap: usize| {
            let distance = (tap + 1) as f64 - reach as f64 - phase as f64 / phases as f64;
            let angle = PI * distance / widening;
            let sinc = if angle == 0.0 { 1.0 } else { libm::sin(angle) / angle };
            // The "exponential of a semicircle", which is nearly Kaiser's window.
            let semicircle = (1.0 - (distance / reach as f64).powi(2)).sqrt();
            (sinc * libm::exp(WINDOW_BETA * (semicircle - 1.0)) / widening) as f32
        };
        let row = |phase| {
            let firsts = (0..2 * reach).step_by(LANES);
            firsts.map(move |first| std::array::from_fn(|lane| tap(phase, first + lane)))
        };
        Self { input, output, reach, phases, taps: (0..=phases).flat_map(row).collect() }
    }

    /// The input sample at or before output sample `n`, and the rest in parts of `self.output`.
    fn position(&self, n: i64) -> (i64, u64) {
        let (scaled, output) = (i128::from(n) * i128::from(self.input), i128::from(self.output));
        (scaled.div_euclid(output) as i64, scaled.rem_euclid(output) as u64)
    }

    /// The input samples that these output samples are made of.
    pub(crate) fn input_for(&self, samples: &Range<i64>) -> Range<i64> {
        let reach = self.reach as i64;
        self.position(samples.start).0 + 1 - reach..self.position(samples.end).0 + 1 + reach
    }

    /// The output `samples` of one or two channels, from their [`input_for`](Self::input_for) them.
    pub(crate) fn resample(&self, input: &[Vec<f32>], samples: Range<i64>) -> Vec<Vec<f32>> {
        match input {
            [left, right] => self.convolve([left, right], samples).into(),
            _ => self.convolve([&input[0]], samples).into(),
        }
    }

    fn convolve<const N: usize>(&self, input: [&[f32]; N], samples: Range<i64>) -> [Vec<f32>; N] {
        let len = (samples.end - samples.start) as usize;
        let mut output = [(); N].map(|()| Vec::with_capacity(len));
        let (whole_step, rest_step) = (self.input / self.output, self.input % self.output);
        let (mut first, mut rest) = (0, self.position(samples.start).1);
        let phases_per_part = self.phases as f64 / self.output as f64;
        let vectors = 2 * self.reach / LANES;
        for _ in 0..len {
            let phase = rest as f64 * phases_per_part;
            let row = (phase as usize).min(self.phases - 1);
            let (before, after) = self.taps[row * vectors..][..2 * vectors].split_at(vectors);
            let windows = input.map(|input| &input[first..].as_chunks().0[..vectors]);
            let sums = dot([before, after], (phase - row as f64) as f32, windows);
            for (output, sums) in output.iter_mut().zip(sums) {
                output.push(sums.iter().sum());
            }
            (first, rest) = (first + whole_step as usize, rest + rest_step);
            if rest >= self.output {
                (first, rest) = (first + 1, rest - self.output);
            }
        }
        output
    }
}

/// Each window's products with the taps that lie `between` two rows, summed in lanes.
// Inlined, the caller's sum across the lanes stops the compiler from vectorising this.
#[inline(never)]
fn dot<const N: usize>(rows: [&[Vector]; 2], between: f32, windows: [&[Vector]; N]) -> [Vector; N] {
    let mut sums = [[0.0; LANES]; N];
    for (index, (before, after)) in rows[0].iter().zip(rows[1]).enumerate() {
        for channel in 0..N {
            let samples = &windows[channel][index];
            for lane in 0..LANES {
                let tap = before[lane] + (after[lane] - before[lane]) * between;
                sums[channel][lane] += tap * samples[lane];
            }
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The largest difference in dB between a resampled tone and the tone at `level`.
    fn error_db(from: u32, to: u32, hertz: f64, level: f64) -> f64 {
        let tone = |n: i64, rate| libm::sin(2.0 * PI * hertz * n as f64 / f64::from(rate));
        let (resampler, samples) =
            (Resampler::new(from.into(), to.into(), from.min(to)), -900..900);
        let input = resampler.input_for(&samples).map(|n| tone(n, from) as f32).collect();
        let output = resampler.resample(&[input], samples.clone()).remove(0);
        let errors =
            samples.zip(output).map(|(n, got)| (f64::from(got) - level * tone(n, to)).abs());
        20.0 * libm::log10(errors.fold(0.0, f64::max))
    }

    #[test]
    fn it_is_flat_to_20_khz_with_no_delay() {
        for (from, to) in [(48_000, 44_100), (44_100, 44_083), (44_100, 48_000), (192_000, 44_100)]
        {
            for hertz in [50.0, 1000.0, 10_000.0, 20_000.0] {
                let error = error_db(from, to, hertz, 1.0);
                assert!(error < -75.0, "{hertz} Hz from {from} to {to}: {error} dB");
            }
        }
    }

    #[test]
    fn what_would_alias_is_removed() {
        for (from, to, hertz) in [(96_000, 44_100, 24_200.0), (44_100, 22_050, 11_100.0)] {
            let error = error_db(from, to, hertz, 0.0);
            assert!(error < -75.0, "{hertz} Hz from {from} to {to}: {error} dB");
        }
    }
}
