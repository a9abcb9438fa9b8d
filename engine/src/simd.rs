//! Chooses vector instructions at run time, so that one binary runs everywhere.
#![expect(unsafe_code, reason = "calling code that is compiled for a wider instruction set")]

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

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::LANES;

    /// Neighbouring loads and a permutation of each do the work of a gather, which is slow.
    #[target_feature(enable = "avx2")]
    pub(super) fn interpolate_close(
        samples: &[f32],
        indices: &[u32],
        fractions: &[f32],
        out: &mut [f32],
    ) -> usize {
        let points = indices.as_chunks::<LANES>().0.iter().zip(fractions.as_chunks::<LANES>().0);
        let mut filled = 0;
        for (out, (&indices, &fractions)) in out.as_chunks_mut::<LANES>().0.iter_mut().zip(points) {
            let near = samples
                .get(indices[0] as usize..)
                .and_then(<[f32]>::first_chunk::<{ 2 * LANES + 1 }>);
            let Some(near) = near.filter(|_| indices[LANES - 1] - indices[0] < 2 * LANES as u32)
            else {
                break;
            };
            let offsets = _mm256_sub_epi32(cast(indices), _mm256_set1_epi32(indices[0] as i32));
            let is_in_upper = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(offsets));
            let pick = |from: usize| {
                let half = |from: usize| {
                    cast(std::array::from_fn::<f32, LANES, _>(|lane| near[from + lane]))
                };
                let lower = _mm256_permutevar8x32_ps(half(from), offsets);
                _mm256_blendv_ps(
                    lower,
                    _mm256_permutevar8x32_ps(half(from + LANES), offsets),
                    is_in_upper,
                )
            };
            let (before, after) = (pick(0), pick(1));
            *out = cast(_mm256_add_ps(
                before,
                _mm256_mul_ps(_mm256_sub_ps(after, before), cast(fractions)),
            ));
            filled += 1;
        }
        filled
    }
}
