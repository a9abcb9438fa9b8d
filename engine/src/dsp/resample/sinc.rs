//! A Kaiser-windowed sinc, centred on the phase so that it adds no delay.

use std::f64::consts::PI;
use std::sync::OnceLock;

use crate::base::planes::Planes;
use crate::dsp::resample::phase::Points;
use crate::dsp::simd;
use crate::dsp::simd::{FilterInput, LANES, SimdVector};

/// Half the taps of the unstretched kernel. With this window, 48 taps fall from flat to -90 dB
/// within 0.06 of the sample rate on each side of the cutoff.
const BASE_REACH: usize = 24;
const KAISER_BETA: f64 = 9.0;
const HALF_TRANSITION: f64 = 0.06;
/// From this output rate up, what folds back from the transition band stays above 19 kHz.
const FULL_BAND_RATE_HZ: u32 = 44_000;
/// Taps are interpolated between this many phases, with an error below -95 dB.
const BASE_PHASES: f64 = 256.0;
/// For downsampling the kernel is stretched, in steps too small to hear as a change of timbre.
const STEPS_PER_OCTAVE: usize = 48;
const MAX_OCTAVES: usize = 4;
const MAX_STEPS: usize = MAX_OCTAVES * STEPS_PER_OCTAVE;
pub(super) const MAX_REACH: usize = BASE_REACH << MAX_OCTAVES;

pub(crate) struct Kernel {
    /// The input's Nyquist frequency over the cutoff.
    pub(super) stretch: f64,
    pub(super) reach: usize,
    phases: usize,
    /// A row of taps for each phase, plus a last row for phase 1.0 to interpolate towards.
    taps: Box<[SimdVector]>,
}

impl Kernel {
    /// The kernel whose cutoff is the lower of the input's and the output's Nyquist frequencies.
    pub(super) fn for_ratio(samples_per_frame: f64, output_rate: u32) -> &'static Self {
        static KERNELS: [OnceLock<Kernel>; MAX_STEPS + 1] = [const { OnceLock::new() }; _];
        // At a low output rate aliases would be heard, so the stopband is moved down to the Nyquist
        // frequency. It moves gradually, because a slight change of pitch must not dull the sound.
        let margin = match output_rate {
            FULL_BAND_RATE_HZ.. => 1.0,
            _ => samples_per_frame.min(0.5 / (0.5 - HALF_TRANSITION)),
        };
        let octaves = libm::log2(samples_per_frame * margin);
        let steps = ((octaves * STEPS_PER_OCTAVE as f64).round() as usize).min(MAX_STEPS);
        let stretch = libm::exp2(steps as f64 / STEPS_PER_OCTAVE as f64);
        KERNELS[steps].get_or_init(|| Self::stretched(stretch))
    }

    /// With a `stretch` of 1 the kernel passes on-grid samples unchanged, so that switching from
    /// the bypass to the filter is seamless.
    fn stretched(stretch: f64) -> Self {
        let half_width = BASE_REACH as f64 * stretch;
        let reach = (half_width.ceil() as usize).next_multiple_of(LANES / 2);
        let phases = (BASE_PHASES / stretch).ceil() as usize;
        let scale = 1.0 / (stretch * bessel_i0(KAISER_BETA));
        let tap = |phase: usize, tap: usize| {
            let distance = (tap + 1) as f64 - reach as f64 - phase as f64 / phases as f64;
            if distance.abs() >= half_width {
                return 0.0;
            }
            let angle = PI * distance / stretch;
            let sinc = if angle == 0.0 { 1.0 } else { libm::sin(angle) / angle };
            let window = bessel_i0(KAISER_BETA * (1.0 - (distance / half_width).powi(2)).sqrt());
            (scale * sinc * window) as f32
        };
        let row = |phase| {
            (0..2 * reach)
                .step_by(LANES)
                .map(move |first| std::array::from_fn(|lane| tap(phase, first + lane)))
        };
        Self { stretch, reach, phases, taps: (0..=phases).flat_map(row).collect() }
    }

    pub(super) fn resample(&self, input: &Planes, points: &Points, out: &mut Planes) {
        let mut channels =
            out.each().enumerate().map(|(channel, out)| (input.channel(channel), out));
        while let Some((left, left_out)) = channels.next() {
            match channels.next() {
                Some((right, right_out)) => {
                    self.convolve([left, right], points, [left_out, right_out]);
                }
                None => self.convolve([left], points, [left_out]),
            }
        }
    }

    fn convolve<const N: usize>(&self, input: [&[f32]; N], points: &Points, out: [&mut [f32]; N]) {
        let (vectors, phases) = (2 * self.reach / LANES, self.phases as i32);
        simd::convolve(
            #[inline(always)]
            move |frame| {
                let place = points.fractions[frame] * phases as f32;
                let phase = (place as i32).min(phases - 1);
                let rows = self.taps[phase as usize * vectors..][..2 * vectors].split_at(vectors);
                let first = points.indices[frame] as usize + 1 - self.reach;
                FilterInput {
                    rows: rows.into(),
                    between: place - phase as f32,
                    samples: std::array::from_fn(|n| &input[n][first..].as_chunks().0[..vectors]),
                }
            },
            out,
        );
    }
}

/// The modified Bessel function of order 0, by its series.
fn bessel_i0(x: f64) -> f64 {
    (1..=20).rev().fold(1.0, |rest, k| 1.0 + rest * (x * x / 4.0) * (1.0 / f64::from(k * k)))
}
