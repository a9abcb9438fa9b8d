//! A Kaiser-windowed sinc, centred on the phase so that it adds no delay.

use std::f64::consts::PI;
use std::sync::{Once, OnceLock};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use crate::dsp::resample::phase::Points;
use crate::dsp::simd::{LANES, dispatch, load, load_columns, store_up_to};

/// Half the taps of the unstretched kernel. With this window, 48 taps fall from flat to -90 dB
/// within 0.06 of the sample rate on each side of the cutoff.
const BASE_REACH: usize = 24;
const KAISER_BETA: f64 = 9.0;
const HALF_TRANSITION: f64 = 0.06;
/// From this output rate up, what folds back from the transition band stays above 19 kHz.
const FULL_BAND_RATE_HZ: u32 = 44_000;
/// Taps are interpolated between this many phases, with an error below -95 dB. A stretched kernel is
/// smoother, and needs fewer.
const BASE_PHASES: f64 = 256.0;
/// For downsampling the kernel is stretched, in steps too small to hear as a change of timbre.
const STEPS_PER_OCTAVE: usize = 48;
const MAX_OCTAVES: usize = 4;
const MAX_STEPS: usize = MAX_OCTAVES * STEPS_PER_OCTAVE;
pub(super) const MAX_REACH: usize = BASE_REACH << MAX_OCTAVES;

#[repr(align(32))]
struct Taps([f32; LANES]);

/// The kernels by their steps of stretch, each built when it is first wanted.
static KERNELS: [OnceLock<Kernel>; MAX_STEPS + 1] = [const { OnceLock::new() }; _];

fn steps_for(samples_per_frame: f64, output_rate: u32) -> usize {
    // At a low output rate aliases would be heard, so the stopband is moved down to the Nyquist
    // frequency. It moves gradually, because a slight change of pitch must not dull the sound.
    let margin = match output_rate {
        FULL_BAND_RATE_HZ.. => 1.0,
        _ => samples_per_frame.min(0.5 / (0.5 - HALF_TRANSITION)),
    };
    let octaves = libm::log2(samples_per_frame * margin);
    ((octaves * STEPS_PER_OCTAVE as f64).round() as usize).min(MAX_STEPS)
}

/// Rounds `steps` up to an eighth of an octave, or beyond the first octave to half of one.
fn coarse(steps: usize) -> usize {
    steps.next_multiple_of(STEPS_PER_OCTAVE / if steps <= STEPS_PER_OCTAVE { 8 } else { 2 })
}

pub(crate) struct Kernel {
    /// The input's Nyquist frequency over the cutoff.
    pub(super) stretch: f64,
    pub(super) reach: usize,
    pub(super) phases: usize,
    /// A row of taps for each phase, plus a last row for phase 1.0 to interpolate towards.
    taps: Box<[Taps]>,
}

impl Kernel {
    /// The kernel whose cutoff is the lower of the input's and the output's Nyquist frequencies.
    pub(super) fn for_ratio(samples_per_frame: f64, output_rate: u32) -> &'static Self {
        Self::for_steps(steps_for(samples_per_frame, output_rate))
    }

    /// As [`for_ratio`](Self::for_ratio), if that kernel has been built. This never allocates.
    pub(super) fn built(samples_per_frame: f64, output_rate: u32) -> Option<&'static Self> {
        KERNELS[steps_for(samples_per_frame, output_rate)].get()
    }

    /// Builds the few kernels that [`coarse`](Self::coarse) chooses from.
    pub(super) fn build_coarse() {
        static BUILT: Once = Once::new();
        BUILT.call_once(|| (0..=MAX_STEPS).for_each(|steps| _ = Self::for_steps(coarse(steps))));
    }

    /// The nearest of those kernels whose cutoff is low enough. This never allocates.
    pub(super) fn coarse(samples_per_frame: f64, output_rate: u32) -> Option<&'static Self> {
        KERNELS[coarse(steps_for(samples_per_frame, output_rate))].get()
    }

    fn for_steps(steps: usize) -> &'static Self {
        let stretch = libm::exp2(steps as f64 / STEPS_PER_OCTAVE as f64);
        // Between the usual rates every output frame then falls on a row, and needs no other.
        let phases = match steps {
            // From 22.05, 24 or 44.1 kHz to 48, and from 22.05 to 44.1.
            0 => 320,
            // From 48 kHz to 44.1.
            6 => 294,
            _ => (BASE_PHASES / stretch).ceil() as usize,
        };
        KERNELS[steps].get_or_init(|| Self::stretched(stretch, phases))
    }

    /// With a `stretch` of 1 the kernel passes on-grid samples unchanged, so that switching from
    /// the bypass to the filter is seamless.
    fn stretched(stretch: f64, phases: usize) -> Self {
        let half_width = BASE_REACH as f64 * stretch;
        let reach = (half_width.ceil() as usize).next_multiple_of(LANES / 2);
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
                .map(move |first| Taps(std::array::from_fn(|lane| tap(phase, first + lane))))
        };
        Self { stretch, reach, phases, taps: (0..=phases).flat_map(row).collect() }
    }

    /// The `N` channels share the work of finding the taps. `is_on_rows` says that no point falls
    /// between two rows of them.
    pub(super) fn resample<const N: usize>(
        &self,
        input: [&[f32]; N],
        points: &Points,
        is_on_rows: bool,
        out: [&mut [f32]; N],
    ) {
        const BASE: usize = 2 * BASE_REACH / LANES;
        const NEXT: usize = BASE + 1;
        let job = Convolution { taps: &self.taps, phases: self.phases, input, points };
        dispatch!(simd => simd.vectorize(
            #[inline(always)]
            // The shortest two lengths are the usual ones, and get loops that are unrolled.
            || match (2 * self.reach / LANES, is_on_rows) {
                (BASE, true) => job.run::<_, true>(simd, BASE, out),
                (BASE, false) => job.run::<_, false>(simd, BASE, out),
                (NEXT, true) => job.run::<_, true>(simd, NEXT, out),
                (NEXT, false) => job.run::<_, false>(simd, NEXT, out),
                (vectors, _) => job.run::<_, false>(simd, vectors, out),
            }
        ));
    }
}

#[derive(Clone, Copy)]
struct Convolution<'a, const N: usize> {
    taps: &'a [Taps],
    phases: usize,
    input: [&'a [f32]; N],
    points: &'a Points,
}

impl<const N: usize> Convolution<'_, N> {
    /// Works on eight frames at a time, so that their lanes can be added up together. A row of taps
    /// is `vectors` long.
    #[inline(always)]
    fn run<S: Simd, const ON_ROWS: bool>(self, simd: S, vectors: usize, out: [&mut [f32]; N]) {
        let (frames, phases) = (out[0].len(), self.phases as i32);
        let mut partial_sums = [[[0.0; 4]; LANES]; N];
        for first in (0..frames).step_by(LANES) {
            let places = load(simd, &self.points.fractions[first..]) * phases as f32;
            let rows: i32x8<S> = match ON_ROWS {
                true => (places + 0.5).to_int(),
                false => places.to_int::<i32x8<S>>().min(phases - 1),
            };
            let betweens = places - rows.to_float::<f32x8<S>>();
            let first_taps = rows * vectors as i32;
            let indices = &self.points.indices[first..frames];
            for (frame, &index) in indices.iter().enumerate().take(LANES) {
                let between = (!ON_ROWS).then_some(betweens[frame]);
                let sums = self.products(simd, vectors, index, first_taps[frame] as u32, between);
                for channel in 0..N {
                    let (lower, upper) = sums[channel].split();
                    partial_sums[channel][frame] = *(lower + upper);
                }
            }
            for channel in 0..N {
                let [a, b, c, d] = load_columns(simd, &partial_sums[channel], 0);
                store_up_to((a + c) + (b + d), &mut out[channel][first..]);
            }
        }
    }

    /// The products of one output frame's taps and each channel's samples around `index`, summed
    /// lane by lane. `between` is the weight of the next row of taps.
    #[inline(always)]
    fn products<S: Simd>(
        &self,
        simd: S,
        vectors: usize,
        index: u32,
        first_tap: u32,
        between: Option<f32>,
    ) -> [f32x8<S>; N] {
        let (row, start) =
            (first_tap as usize, (index + 1 - (vectors * LANES / 2) as u32) as usize);
        let next_row = if between.is_some() { row + vectors } else { row };
        let rows = &self.taps[row..next_row + vectors];
        let (row, next_row) = (&rows[..vectors], &rows[rows.len() - vectors..][..vectors]);
        let mut samples: [&[[f32; LANES]]; N] = [&[]; N];
        for (samples, input) in samples.iter_mut().zip(self.input) {
            *samples = &input[start..start + vectors * LANES].as_chunks().0[..vectors];
        }
        // Adding to -0 changes nothing, so the compiler drops the first addition.
        let mut sums = [f32x8::splat(simd, -0.0); N];
        for at in 0..vectors {
            let mut taps = load(simd, &row[at].0);
            if let Some(between) = between {
                taps += (load(simd, &next_row[at].0) - taps) * between;
            }
            for channel in 0..N {
                sums[channel] += taps * load(simd, &samples[channel][at]);
            }
        }
        sums
    }
}

/// The modified Bessel function of order 0, by its series.
fn bessel_i0(x: f64) -> f64 {
    (1..=20).rev().fold(1.0, |rest, k| 1.0 + rest * (x * x / 4.0) * (1.0 / f64::from(k * k)))
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;
    use crate::dsp::resample::phase::{Phase, Step};
    use crate::dsp::simd::{baseline, wider};

    fn convolved<S: Simd, const ON_ROWS: bool>(simd: S) -> [f32; 99] {
        let Kernel { taps, phases, reach, .. } = Kernel::for_ratio(44.1 / 48.0, 48_000);
        let (phase, step) = (Phase { index: 30, fraction: 0 }, Step::new(44_100, 48_000, 1.0));
        assert!(phase.stays_on(*phases, step));
        let points = &mut Points { indices: [0; _], fractions: [0.0; _] };
        phase.find_points(step, 99, points);
        let input: [f32; 200] = std::array::from_fn(|at| libm::sinf((at * at) as f32));
        let (job, mut out) =
            (Convolution { taps, phases: *phases, input: [&input], points }, [0.0; _]);
        job.run::<S, ON_ROWS>(simd, 2 * reach / LANES, [&mut out]);
        out
    }

    #[test]
    fn every_instruction_set_convolves_to_the_same_bits() {
        let scalar = convolved::<_, false>(Fallback::new());
        assert!(scalar.iter().all(|&sample| sample != 0.0));
        assert_eq!(convolved::<_, false>(baseline()), scalar);
        assert!(wider().is_none_or(|simd| convolved::<_, false>(simd) == scalar));
    }

    #[test]
    fn points_on_rows_need_no_interpolation() {
        let (direct, interpolated) =
            (convolved::<_, true>(baseline()), convolved::<_, false>(baseline()));
        assert!(direct.iter().zip(interpolated).all(|(a, b)| (a - b).abs() < 1e-6));
    }
}
