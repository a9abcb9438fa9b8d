//! Chooses vector instructions at run time, so that one binary runs everywhere.
#![expect(unsafe_code, reason = "calling code that is compiled for a wider instruction set")]

#[cfg(target_arch = "x86_64")]
mod avx2;

/// Runs `work` compiled for the widest SIMD instructions that this processor has. Only code that is
/// inlined into `work` benefits. Fused multiply-add is not enabled, so that every processor gives
/// the same samples.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor was just found to have AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// The floats in one of the widest vectors.
pub(crate) const LANES: usize = 8;

pub(crate) type SimdVector = [f32; LANES];

/// Interpolates linearly at ascending `indices`, one vector at a time, until a vector's input
/// samples lie too far apart. Returns how many vectors of `out` were filled.
pub(crate) fn interpolate_close(
    samples: &[f32],
    indices: &[u32],
    fractions: &[f32],
    out: &mut [f32],
) -> usize {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        // SAFETY: the processor was just found to have AVX2.
        return unsafe { avx2::interpolate_close(samples, indices, fractions, out) };
    }
    let _ = (samples, indices, fractions, out);
    0
}

/// The input for one output frame of a polyphase filter. The taps are interpolated between two
/// `rows`. Every slice has the same length.
pub(crate) struct FilterInput<'a, const CHANNELS: usize> {
    pub rows: [&'a [SimdVector]; 2],
    /// The interpolation weight of the second row, from 0 to 1.
    pub between: f32,
    pub samples: [&'a [SimdVector]; CHANNELS],
}

/// Sums the products of taps and samples, for each frame of `out`.
pub(crate) fn convolve<'a, const CHANNELS: usize>(
    input_at: impl Fn(usize) -> FilterInput<'a, CHANNELS>,
    out: [&mut [f32]; CHANNELS],
) {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        // SAFETY: the processor was just found to have AVX2.
        return unsafe { avx2::convolve(input_at, out) };
    }
    convolve_scalar(input_at, out);
}

fn convolve_scalar<'a, const CHANNELS: usize>(
    input_at: impl Fn(usize) -> FilterInput<'a, CHANNELS>,
    mut out: [&mut [f32]; CHANNELS],
) {
    for frame in 0..out[0].len() {
        let FilterInput { rows: [row, next_row], between, samples } = input_at(frame);
        for (out, samples) in out.iter_mut().zip(samples) {
            let mut sum = [0.0; LANES];
            for ((from, to), samples) in row.iter().zip(next_row).zip(samples) {
                for lane in 0..LANES {
                    sum[lane] += (from[lane] + (to[lane] - from[lane]) * between) * samples[lane];
                }
            }
            out[frame] = horizontal_sum(sum);
        }
    }
}

/// Adds the lanes in a fixed order, that of folding the vector in halves.
#[inline(always)]
fn horizontal_sum([a, b, c, d, e, f, g, h]: SimdVector) -> f32 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_processor_convolves_to_the_same_bits() {
        let vectors: [SimdVector; 40] = std::array::from_fn(|at| {
            std::array::from_fn(|lane| libm::sinf((at * 97 + lane) as f32))
        });
        let input_at = |frame: usize| FilterInput {
            rows: [0, 6].map(|first| &vectors[first..][..6]),
            between: frame as f32 / 20.0,
            samples: [12, 14].map(|first| &vectors[first + frame..][..6]),
        };
        let [mut widest, mut plain] = [[[0.0; 20]; 2]; 2];
        convolve(input_at, widest.each_mut().map(|out| &mut out[..]));
        convolve_scalar(input_at, plain.each_mut().map(|out| &mut out[..]));
        assert_eq!(widest, plain);
        assert!(plain.as_flattened().iter().all(|&sample| sample != 0.0));
    }
}
