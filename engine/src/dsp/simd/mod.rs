//! Chooses vector instructions at run time, so that one binary runs everywhere.
#![expect(unsafe_code, reason = "calling code that is compiled for a wider instruction set")]

#[cfg(target_arch = "x86_64")]
mod avx2;

/// Runs `work` compiled for the widest vectors that this processor has. Only what is inlined into
/// `work` gains. Fused multiply-add is left out, so every processor gives the same samples.
#[inline(always)]
pub(crate) fn widest<R>(work: impl FnOnce() -> R) -> R {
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

pub(crate) type Vector = [f32; LANES];

/// Interpolates in a line at rising `indices`, a vector at a time, for as long as each vector's
/// samples lie close together. Says how many vectors of `out` it filled.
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

/// One output frame of a filter whose taps lie `between` two rows. Every slice has the same length.
pub(crate) struct Overlap<'a, const CHANNELS: usize> {
    pub rows: [&'a [Vector]; 2],
    /// From 0 to 1.
    pub between: f32,
    pub samples: [&'a [Vector]; CHANNELS],
}

/// Sums the products of taps and samples, for each frame of `out`.
pub(crate) fn convolve<'a, const CHANNELS: usize>(
    overlap_at: impl Fn(usize) -> Overlap<'a, CHANNELS>,
    out: [&mut [f32]; CHANNELS],
) {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        // SAFETY: the processor was just found to have AVX2.
        return unsafe { avx2::convolve(overlap_at, out) };
    }
    convolve_plainly(overlap_at, out);
}

fn convolve_plainly<'a, const CHANNELS: usize>(
    overlap_at: impl Fn(usize) -> Overlap<'a, CHANNELS>,
    mut out: [&mut [f32]; CHANNELS],
) {
    for frame in 0..out[0].len() {
        let Overlap { rows: [row, next_row], between, samples } = overlap_at(frame);
        for (out, samples) in out.iter_mut().zip(samples) {
            let mut sum = [0.0; LANES];
            for ((from, to), samples) in row.iter().zip(next_row).zip(samples) {
                for lane in 0..LANES {
                    sum[lane] += (from[lane] + (to[lane] - from[lane]) * between) * samples[lane];
                }
            }
            out[frame] = total(sum);
        }
    }
}

/// In the order in which a vector is folded in halves.
#[inline(always)]
fn total([a, b, c, d, e, f, g, h]: Vector) -> f32 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_processor_convolves_to_the_same_bits() {
        let vectors: [Vector; 40] =
            std::array::from_fn(|at| std::array::from_fn(|lane| ((at * 97 + lane) as f32).sin()));
        let overlap_at = |frame: usize| Overlap {
            rows: [0, 6].map(|first| &vectors[first..][..6]),
            between: frame as f32 / 20.0,
            samples: [12, 14].map(|first| &vectors[first + frame..][..6]),
        };
        let [mut widest, mut plain] = [[[0.0; 20]; 2]; 2];
        convolve(overlap_at, widest.each_mut().map(|out| &mut out[..]));
        convolve_plainly(overlap_at, plain.each_mut().map(|out| &mut out[..]));
        assert_eq!(widest, plain);
        assert!(plain.as_flattened().iter().all(|&sample| sample != 0.0));
    }
}
