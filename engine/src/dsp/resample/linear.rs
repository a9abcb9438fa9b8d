//! FMOD's resampler: linear interpolation, with no delay.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use crate::dsp::BLOCK_FRAMES;
use crate::dsp::resample::phase::Points;
use crate::dsp::simd::{LANES, dispatch, load, pick, store};

pub(super) const REACH: usize = 1;

/// The `N` channels share the work of finding their samples.
pub(super) fn resample<const N: usize>(
    input: [&[f32]; N],
    points: &Points,
    mut out: [&mut [f32]; N],
) {
    let done = dispatch!(simd => simd.vectorize(
        #[inline(always)]
        || interpolate_close(simd, input, points, out.each_mut().map(|out| &mut **out))
    ));
    for (input, out) in input.into_iter().zip(out) {
        let points = points.indices[done..].iter().zip(&points.fractions[done..]);
        for (out, (&index, fraction)) in out[done..].iter_mut().zip(points) {
            let [before, after] = [input[index as usize], input[index as usize + 1]];
            *out = before + (after - before) * fraction;
        }
    }
}

/// Interpolates whole vectors for as long as their points lie within two vectors of input, which
/// is quicker than fetching each point. Returns how many frames it filled.
#[inline(always)]
fn interpolate_close<S: Simd, const N: usize>(
    simd: S,
    input: [&[f32]; N],
    points: &Points,
    out: [&mut [f32]; N],
) -> usize {
    let frames = out[0].len().min(BLOCK_FRAMES) / LANES * LANES;
    for done in (0..frames).step_by(LANES) {
        let indices = &points.indices[done..done + LANES];
        let (first, spread) = (indices[0] as usize, (indices[LANES - 1] - indices[0]) as usize);
        if spread >= 2 * LANES || first + 2 * LANES >= input[0].len() {
            return done;
        }
        let offsets = u32x8::from_slice(simd, indices) - indices[0];
        let fractions = load(simd, &points.fractions[done..]);
        for channel in 0..N {
            let near = &input[channel][first..first + 2 * LANES + 1];
            let (mut before, mut after) = (pick(near, offsets), pick(&near[1..], offsets));
            if spread >= LANES {
                let is_far = offsets.simd_ge(LANES as u32);
                before = is_far.select(pick(&near[LANES..], offsets), before);
                after = is_far.select(pick(&near[LANES + 1..], offsets), after);
            }
            store(before + (after - before) * fractions, &mut out[channel][done..done + LANES]);
        }
    }
    frames
}
