//! FMOD's resampler: linear interpolation, with no delay.

use crate::base::planes::Planes;
use crate::dsp::resample::phase::Points;
use crate::dsp::simd;
use crate::dsp::simd::LANES;

pub(super) const REACH: usize = 1;

pub(super) fn resample(input: &Planes, points: &Points, out: &mut Planes) {
    for (channel, out) in out.each().enumerate() {
        let input = input.channel(channel);
        let done = simd::interpolate_close(input, &points.indices, &points.fractions, out) * LANES;
        let points = points.indices[done..].iter().zip(&points.fractions[done..]);
        for (out, (&index, fraction)) in out[done..].iter_mut().zip(points) {
            let [before, after] = [input[index as usize], input[index as usize + 1]];
            *out = before + (after - before) * fraction;
        }
    }
}
