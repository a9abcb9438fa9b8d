//! FMOD's resampler: linear interpolation, with no delay.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use crate::base::planes::Planes;
use crate::dsp::resample::phase::Points;
use crate::dsp::simd::{LANES, dispatch, load, pick, store};

pub(super) const REACH: usize = 1;

pub(super) fn resample(input: &Planes, points: &Points, out: &mut Planes) {
    for (channel, out) in out.each().enumerate() {
        let input = input.channel(channel);
        let done = dispatch!(simd => simd.vectorize(
            #[inline(always)]
            || interpolate_close(simd, input, points, out)
        ));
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
fn interpolate_close<S: Simd>(simd: S, input: &[f32], points: &Points, out: &mut [f32]) -> usize {
    let points =
        points.indices.as_chunks::<LANES>().0.iter().zip(points.fractions.as_chunks::<LANES>().0);
    let mut done = 0;
    for (out, (indices, fractions)) in out.as_chunks_mut::<LANES>().0.iter_mut().zip(points) {
        let (first, spread) = (indices[0] as usize, (indices[LANES - 1] - indices[0]) as usize);
        let Some(near) = input.get(first..=first + 2 * LANES) else { break };
        let offsets = u32x8::from_slice(simd, indices) - indices[0];
        let (mut before, mut after) = (pick(near, offsets), pick(&near[1..], offsets));
        if spread >= 2 * LANES {
            break;
        } else if spread >= LANES {
            let is_far = offsets.simd_ge(LANES as u32);
            before = is_far.select(pick(&near[LANES..], offsets), before);
            after = is_far.select(pick(&near[LANES + 1..], offsets), after);
        }
        store(before + (after - before) * load(simd, fractions), out);
        done += LANES;
    }
    done
}
