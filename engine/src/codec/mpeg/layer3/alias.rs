//! Alias reduction: rotates the eight lines on each side of a boundary between long subbands
//! against their mirror images.

use fearless_simd::prelude::*;

use crate::codec::mpeg::layer3::bands::{Layout, MIXED_SUBBANDS, SUBBAND_LINES, SUBBANDS};
use crate::codec::mpeg::layer3::huffman::Lines;
use crate::codec::mpeg::layer3::tables::{root, table};
use crate::dsp::simd::{LANES, load, store};

/// The tangent of each rotation, from the boundary outwards (ISO/IEC 11172-3, table B.9).
const TANGENTS: [f64; LANES] = [-0.6, -0.535, -0.33, -0.185, -0.095, -0.041, -0.0142, -0.0037];
const COSINES: [f32; LANES] = table!(line in LANES => cosine(TANGENTS[line]) as f32);
const SINES: [f32; LANES] =
    table!(line in LANES => (TANGENTS[line] * cosine(TANGENTS[line])) as f32);

const fn cosine(tangent: f64) -> f64 {
    1.0 / root(1.0 + tangent * tangent, 2, 2.0)
}

#[inline(always)]
pub(super) fn reduce<S: Simd>(simd: S, layout: Layout, lines: &mut Lines) {
    let long_subbands = match layout {
        Layout::Long => SUBBANDS,
        Layout::Mixed => MIXED_SUBBANDS,
        Layout::Short => 0,
    };
    let (cos, sin) = (load(simd, &COSINES), load(simd, &SINES));
    for subband in 1..long_subbands {
        let (below, above) = lines[subband * SUBBAND_LINES - LANES..].split_at_mut(LANES);
        let (lower, upper) = (load(simd, below).reverse(), load(simd, above));
        store((lower * cos - upper * sin).reverse(), below);
        store(upper * cos + lower * sin, above);
    }
}
