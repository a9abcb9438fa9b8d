//! The synthesis window: a slot's 32 samples, from the DCTs `C` of that slot and the 15 before it.
//!
//! The standard spreads each DCT over a vector `V` of 64, which only mirrors it. Without `V`, and
//! with `D` for the window and `age` counting back in slots, samples `j` and `32 - j` are sums over
//! the same two points:
//!
//! | `age` | Point | Tap for sample `j` | Tap for sample `32 - j` |
//! |---|---|---|---|
//! | Even | `C[16 + j]` | `D[32 age + j]` | `-D[32 age + 32 - j]` |
//! | Odd | `C[16 - j]` | `-D[32 age + j]` | `-D[32 age + 32 - j]` |
//!
//! The lanes are `j` from 1 to 16, where `C[32]` is 0. That leaves sample 0, a filter on `C[16]`
//! alone, whose lanes are slots.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::codec::mpeg::layer3::bands::SUBBANDS;
use crate::codec::mpeg::layer3::imdct::Slot;
use crate::codec::mpeg::layer3::synthesis::prototype::window_tap;
use crate::codec::mpeg::layer3::tables::table;
use crate::dsp::simd::{Aligned, LANES, load, store};

const AGES: usize = 16;
/// The slots before a frame that its samples depend on.
pub(super) const HISTORY_SLOTS: usize = AGES - 1;
pub(crate) const FRAME_SLOTS: usize = 36;
/// Slots that share each load of the taps. Their sums must fit in the registers.
const SLOTS_AT_ONCE: usize = 4;
/// Where a transformed slot has `C[16]`: in the lane of `C[32]`, whose taps are 0.
const PLACE_OF_C16: usize = 15;

/// By vector of `j` and by age: the taps for sample `j`, and those for sample `32 - j`.
static TAPS: Aligned<[[[[f32; LANES]; 2]; AGES]; 2]> =
    Aligned(table!(vector in 2 => table!(age in AGES => [
        table!(lane in LANES => tap(age, vector * LANES + lane + 1)),
        table!(lane in LANES => tap(age, 31 - vector * LANES - lane)),
    ])));
const FIRST_SAMPLE_TAPS: [f32; AGES] = table!(age in AGES => tap(age, 0));

const fn tap(age: usize, sample: usize) -> f32 {
    match (age % 2, sample) {
        (0, 0..16) => window_tap(32 * age + sample),
        (0, 16) => 0.0,
        _ => -window_tap(32 * age + sample),
    }
}

#[inline(never)]
pub(super) fn apply<S: Simd>(
    simd: S,
    slots: &[Slot; HISTORY_SLOTS + FRAME_SLOTS],
    pcm: &mut [[f32; SUBBANDS]; FRAME_SLOTS],
) {
    simd.vectorize(
        #[inline(always)]
        || {
            for (run, pcm) in pcm.as_chunks_mut::<SLOTS_AT_ONCE>().0.iter_mut().enumerate() {
                let slots = &slots[run * SLOTS_AT_ONCE..][..HISTORY_SLOTS + SLOTS_AT_ONCE];
                mirrored_samples::<S, 0>(simd, slots, pcm);
                mirrored_samples::<S, 1>(simd, slots, pcm);
            }
            first_samples(simd, slots, pcm);
        },
    );
}

/// Samples `j` and `32 - j`, for one vector of `j`.
#[inline(always)]
fn mirrored_samples<S: Simd, const VECTOR: usize>(
    simd: S,
    slots: &[Slot],
    pcm: &mut [[f32; SUBBANDS]; SLOTS_AT_ONCE],
) {
    let first = VECTOR * LANES;
    let mut sums = [[f32x8::splat(simd, 0.0); 2]; SLOTS_AT_ONCE];
    for even_age in (0..AGES).step_by(2) {
        for (age, place) in [(even_age, first), (even_age + 1, 16 + first)] {
            let [rising, falling] = &TAPS.0[VECTOR][age];
            let (rising, falling) = (load(simd, rising), load(simd, falling));
            for slot in 0..SLOTS_AT_ONCE {
                let points = load(simd, &slots[HISTORY_SLOTS + slot - age][place..]);
                sums[slot][0] += points * rising;
                sums[slot][1] += points * falling;
            }
        }
    }
    for slot in 0..SLOTS_AT_ONCE {
        store(clip(sums[slot][0]), &mut pcm[slot][1 + first..]);
        store(clip(sums[slot][1]).reverse(), &mut pcm[slot][SUBBANDS - LANES - first..]);
    }
}

#[inline(always)]
fn first_samples<S: Simd>(
    simd: S,
    slots: &[Slot; HISTORY_SLOTS + FRAME_SLOTS],
    pcm: &mut [[f32; SUBBANDS]; FRAME_SLOTS],
) {
    const VECTORS: usize = FRAME_SLOTS.div_ceil(LANES);
    let mut points = [0.0; HISTORY_SLOTS + VECTORS * LANES];
    for (point, slot) in points.iter_mut().zip(slots) {
        *point = slot[PLACE_OF_C16];
    }
    let mut sums = [f32x8::splat(simd, 0.0); VECTORS];
    for (age, &tap) in FIRST_SAMPLE_TAPS.iter().enumerate() {
        for (vector, sum) in sums.iter_mut().enumerate() {
            *sum += load(simd, &points[HISTORY_SLOTS + vector * LANES - age..]) * tap;
        }
    }
    for (pcm, sum) in pcm.chunks_mut(LANES).zip(sums) {
        for (pcm, sample) in pcm.iter_mut().zip(*clip(sum)) {
            pcm[0] = sample;
        }
    }
}

/// FMOD and minimp3 decode to 16 bits, so a game hears a loud track clipped before its volume is
/// applied. Clipping to the same range also bounds what a damaged frame can give.
#[inline(always)]
fn clip<S: Simd>(samples: f32x8<S>) -> f32x8<S> {
    samples.max(-1.0).min(32_767.0 / 32_768.0)
}
