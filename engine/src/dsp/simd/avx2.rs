//! The loops that the compiler does not vectorise well by itself, for AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use crate::dsp::simd::{FilterInput, LANES, horizontal_sum};

/// Uses contiguous loads and permutations in place of a gather, which is slow.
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
        let near =
            samples.get(indices[0] as usize..).and_then(<[f32]>::first_chunk::<{ 2 * LANES + 1 }>);
        let Some(near) = near.filter(|_| indices[LANES - 1] - indices[0] < 2 * LANES as u32) else {
            break;
        };
        let offsets = _mm256_sub_epi32(cast(indices), _mm256_set1_epi32(indices[0] as i32));
        let is_in_upper = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(offsets));
        let pick = |from: usize| {
            let half =
                |from: usize| cast(std::array::from_fn::<f32, LANES, _>(|lane| near[from + lane]));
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

/// The channels share the work of interpolating the taps.
#[target_feature(enable = "avx2")]
pub(super) fn convolve<'a, const CHANNELS: usize>(
    input_at: impl Fn(usize) -> FilterInput<'a, CHANNELS>,
    out: [&mut [f32]; CHANNELS],
) {
    for frame in 0..out[0].len() {
        let FilterInput { rows: [row, next_row], between, samples } = input_at(frame);
        let between = _mm256_set1_ps(between);
        let mut sums = [_mm256_setzero_ps(); CHANNELS];
        for at in 0..row.len() {
            let (from, to) = (cast(row[at]), cast(next_row[at]));
            let taps = _mm256_add_ps(from, _mm256_mul_ps(_mm256_sub_ps(to, from), between));
            for channel in 0..CHANNELS {
                let products = _mm256_mul_ps(taps, cast(samples[channel][at]));
                sums[channel] = _mm256_add_ps(sums[channel], products);
            }
        }
        for channel in 0..CHANNELS {
            out[channel][frame] = horizontal_sum(cast(sums[channel]));
        }
    }
}
