//! FMOD's resampler: a straight line between two samples, with no delay.

use super::phase::Points;
use crate::simd::{self, LANES};
use crate::stream::Planes;

pub(super) const REACH: usize = 1;

pub(super) fn resample(tape: &Planes, points: &Points, out: &mut Planes) {
    for (channel, out) in out.each().enumerate() {
        let tape = tape.channel(channel);
        let done = simd::interpolate_close(tape, &points.indices, &points.fractions, out) * LANES;
        let points = points.indices[done..].iter().zip(&points.fractions[done..]);
        for (out, (&index, fraction)) in out[done..].iter_mut().zip(points) {
            let [before, after] = [tape[index as usize], tape[index as usize + 1]];
            *out = before + (after - before) * fraction;
        }
    }
}
