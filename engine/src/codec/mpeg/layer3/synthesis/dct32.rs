//! The DCT-II of a time slot's 32 subbands, on eight slots at once.
//!
//! `C[m] = sum of S[k] cos(pi / 64 m (2k + 1))`, by Lee's algorithm.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::codec::mpeg::layer3::bands::SUBBANDS;
use crate::codec::mpeg::layer3::imdct::Slot;
use crate::codec::mpeg::layer3::tables::{cos_pi, table};
use crate::dsp::simd::{LANES, load_columns, store_columns, unrolled};

/// The `m` at each place of a transformed slot, in the order that the window reads: 17 up to 31,
/// 16, and 15 down to 0.
const ORDER: [usize; SUBBANDS] = table!(place in SUBBANDS => match place {
    0..15 => 17 + place,
    _ => 31 - place,
});

/// Transforms the slots in place.
#[inline(never)]
pub(super) fn transform<S: Simd>(simd: S, groups: &mut [[Slot; LANES]]) {
    simd.vectorize(
        #[inline(always)]
        || {
            for slots in groups {
                let mut subbands = [f32x8::splat(simd, 0.0); SUBBANDS];
                unrolled!(for first in [0, 4, 8, 12, 16, 20, 24, 28] {
                    subbands[first..first + 4].copy_from_slice(&load_columns(simd, slots, first));
                });
                let c = dct32(subbands);
                unrolled!(for first in [0, 4, 8, 12, 16, 20, 24, 28] {
                    let m = &ORDER[first..];
                    store_columns([c[m[0]], c[m[1]], c[m[2]], c[m[3]]], slots, first);
                });
            }
        },
    );
}

/// Defines a DCT by two of half its size: one of the mirrored points' sums, which gives the even
/// outputs, and one of their weighted differences, whose neighbours add up to the odd outputs.
macro_rules! dct {
    ($name:ident, $size:literal, $half_dct:path) => {
        #[inline(always)]
        fn $name<S: Simd>(x: [f32x8<S>; $size]) -> [f32x8<S>; $size] {
            const HALF: usize = $size / 2;
            const WEIGHTS: [f32; HALF] =
        table!(k in HALF => (0.5 / cos_pi(2 * k + 1, 2 * $size)) as f32);
            let (mut sums, mut differences) = ([x[0]; HALF], [x[0]; HALF]);
            for k in 0..HALF {
                sums[k] = x[k] + x[$size - 1 - k];
                differences[k] = (x[k] - x[$size - 1 - k]) * WEIGHTS[k];
            }
            let (even, odd, mut c) = ($half_dct(sums), $half_dct(differences), x);
            for m in 0..HALF {
                c[2 * m] = even[m];
                c[2 * m + 1] = if m + 1 < HALF { odd[m] + odd[m + 1] } else { odd[m] };
            }
            c
        }
    };
}

dct!(dct32, 32, dct16);
dct!(dct16, 16, dct8);
dct!(dct8, 8, dct4);
dct!(dct4, 4, dct2);
dct!(dct2, 2, std::convert::identity);
