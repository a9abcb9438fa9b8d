//! Requantisation: multiplies each band's lines by the band's gain.

use std::ops::Range;

use fearless_simd::Simd;

use crate::codec::mpeg::layer3::bands::{Bands, LINES};
use crate::codec::mpeg::layer3::huffman::Lines;
use crate::codec::mpeg::layer3::scale_factors::ScaleFactors;
use crate::codec::mpeg::layer3::side_info::Granule;
use crate::codec::mpeg::layer3::tables::{root, table};
use crate::dsp::simd::{LANES, load, store};

/// The `global_gain` that leaves the lines as they are.
const UNITY_GAIN: usize = 210;
/// The most that a scale factor and a `subblock_gain` take from the global gain.
const MAX_ATTENUATION: usize = 4 * 15 + 8 * 7;
/// Every gain, in steps of a quarter of an octave.
static GAINS: [f32; MAX_ATTENUATION + 256] = table!(index in MAX_ATTENUATION + 256 => {
    let quarters = index as i64 - (MAX_ATTENUATION + UNITY_GAIN) as i64;
    let octaves = f64::from_bits(1f64.to_bits().wrapping_add_signed(quarters >> 2 << 52));
    (octaves * root((1 << (quarters & 3)) as f64, 4, 2.0)) as f32
});
/// What `preflag` adds to the scale factors of the long bands.
const PREEMPHASIS: [u8; 22] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 3, 2, 0];

#[inline(always)]
pub(super) fn requantise<S: Simd>(
    simd: S,
    granule: &Granule,
    bands: &Bands,
    factors: &ScaleFactors,
    unscaled: &Lines,
    lines: &mut Lines,
) {
    let global = usize::from(granule.global_gain) + MAX_ATTENUATION;
    let factor_step = 2 << granule.scalefac_scale;
    let preemphasis =
        if granule.preflag && bands.long == bands.count { &PREEMPHASIS } else { &[0; _] };
    for (band, (factor, extra)) in factors.iter().zip(preemphasis).enumerate().take(bands.long) {
        let attenuation = factor_step * usize::from(factor + extra);
        scale(simd, bands.lines(band), GAINS[global - attenuation], unscaled, lines);
    }
    for (band, &subblock) in (bands.long..bands.count).zip(granule.subblock_gain.iter().cycle()) {
        let attenuation = factor_step * usize::from(factors[band]) + 8 * usize::from(subblock);
        scale(simd, bands.lines(band), GAINS[global - attenuation], unscaled, lines);
    }
}

/// The last vector may run into the next band, which then overwrites that part.
#[inline(always)]
fn scale<S: Simd>(simd: S, band: Range<usize>, gain: f32, unscaled: &Lines, lines: &mut Lines) {
    let mut line = band.start;
    while line < band.end.min(LINES) {
        store(load(simd, &unscaled[line..]) * gain, &mut lines[line..]);
        line += LANES;
    }
}
