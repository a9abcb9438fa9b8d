//! The inverse MDCT: each subband's 18 lines become a windowed block of 36 samples, whose first
//! half is added to the second half of the block before it. A vector holds eight subbands.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::codec::mpeg::layer3::bands::{MIXED_SUBBANDS, SUBBAND_LINES, SUBBANDS, WINDOWS};
use crate::codec::mpeg::layer3::dct4::{dct4_6, dct4_18};
use crate::codec::mpeg::layer3::huffman::Lines;
use crate::codec::mpeg::layer3::side_info::{BlockType, Granule};
use crate::codec::mpeg::layer3::tables::{sin_pi, table};
use crate::dsp::simd::{LANES, load, load_columns, store, unrolled};

/// One sample of every subband.
pub(super) type Slot = [f32; SUBBANDS];
pub(super) type GranuleSlots = [Slot; SUBBAND_LINES];

const LONG: usize = 2 * SUBBAND_LINES;
const SHORT: usize = LONG / WINDOWS;

/// A `window`, with the signs that [`unfold`] needs.
const fn with_signs<const N: usize>(window: [f64; N]) -> [f32; N] {
    table!(sample in N => if sample < N / 4 { window[sample] } else { -window[sample] } as f32)
}

const fn sine(sample: usize, length: usize) -> f64 {
    sin_pi(2 * sample + 1, 2 * length)
}

const fn start(sample: usize) -> f64 {
    match sample {
        0..18 => sine(sample, LONG),
        18..24 => 1.0,
        24..30 => sine(sample - 18, SHORT),
        _ => 0.0,
    }
}

static NORMAL_WINDOW: [f32; LONG] = with_signs(table!(sample in LONG => sine(sample, LONG)));
static START_WINDOW: [f32; LONG] = with_signs(table!(sample in LONG => start(sample)));
static STOP_WINDOW: [f32; LONG] = with_signs(table!(sample in LONG => start(LONG - 1 - sample)));
const SHORT_WINDOW: [f32; SHORT] = with_signs(table!(sample in SHORT => sine(sample, SHORT)));

/// The analysis leaves the odd subbands' spectra upside down. Negating their odd samples undoes it.
const INVERSION: [f32; LANES] = [1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0];

/// Fills `slots`, and leaves the blocks' second halves in `overlap`.
#[inline(always)]
pub(super) fn transform<S: Simd>(
    simd: S,
    granule: &Granule,
    lines: &Lines,
    overlap: &mut GranuleSlots,
    slots: &mut GranuleSlots,
) {
    let groups = lines.as_chunks::<SUBBAND_LINES>().0.as_chunks::<LANES>().0;
    if !granule.mixed_block {
        return transform_groups(simd, granule.block_type, groups, overlap, slots);
    }
    // Mixed blocks are very rare, so the lowest group is simply done both ways.
    let (mut long_overlap, mut long_slots) = (*overlap, *slots);
    transform_groups(simd, BlockType::Normal, &groups[..1], &mut long_overlap, &mut long_slots);
    transform_groups(simd, granule.block_type, groups, overlap, slots);
    for (slot, long) in
        overlap.iter_mut().zip(&long_overlap).chain(slots.iter_mut().zip(&long_slots))
    {
        slot[..MIXED_SUBBANDS].copy_from_slice(&long[..MIXED_SUBBANDS]);
    }
}

/// The lines of eight subbands.
type Group = [[f32; SUBBAND_LINES]; LANES];

#[inline(never)]
fn transform_groups<S: Simd>(
    simd: S,
    block_type: BlockType,
    groups: &[Group],
    overlap: &mut GranuleSlots,
    slots: &mut GranuleSlots,
) {
    let long_window = match block_type {
        BlockType::Normal => Some(&NORMAL_WINDOW),
        BlockType::Start => Some(&START_WINDOW),
        BlockType::Stop => Some(&STOP_WINDOW),
        BlockType::Short => None,
    };
    simd.vectorize(
        #[inline(always)]
        || {
            for (group, first) in groups.iter().zip((0..SUBBANDS).step_by(LANES)) {
                let lines = transposed(simd, group);
                let mut out = Output { simd, first, overlap, slots };
                match long_window {
                    Some(window) => long(lines, window, &mut out),
                    None => short(lines, &mut out),
                }
            }
        },
    );
}

/// A vector for each line, with a lane for each subband.
#[inline(always)]
fn transposed<S: Simd>(simd: S, group: &Group) -> [f32x8<S>; SUBBAND_LINES] {
    let [a, b, c, d] = load_columns(simd, group, 0);
    let [e, f, g, h] = load_columns(simd, group, 4);
    let [i, j, _, _] = load_columns(simd, group, 8);
    let [k, l, m, n] = load_columns(simd, group, 10);
    let [o, p, q, r] = load_columns(simd, group, 14);
    [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r]
}

/// A block is its DCT-IV unfolded: the last half of the `points`, then all of them in reverse and
/// negated, then the first half negated. This gives the sample at `time` in each half of the block.
#[inline(always)]
fn unfold<S: Simd>(points: &[f32x8<S>], window: &[f32], time: usize) -> [f32x8<S>; 2] {
    let (count, half) = (points.len(), points.len() / 2);
    let from_edge = time.min(count - 1 - time);
    [points[half + from_edge] * window[time], points[half - 1 - from_edge] * window[count + time]]
}

#[inline(always)]
fn long<S: Simd>(lines: [f32x8<S>; SUBBAND_LINES], window: &[f32; LONG], out: &mut Output<S>) {
    let points = dct4_18(lines);
    unrolled!(for time in [0, 17, 1, 16, 2, 15, 3, 14, 4, 13, 5, 12, 6, 11, 7, 10, 8, 9] {
        out.put(time, unfold(&points, window, time));
    });
}

/// Three short blocks overlap by half, from sample 6 to sample 30 of the long block's time.
#[inline(always)]
fn short<S: Simd>(x: [f32x8<S>; SUBBAND_LINES], out: &mut Output<S>) {
    let a = dct4_6([x[0], x[3], x[6], x[9], x[12], x[15]]);
    let b = dct4_6([x[1], x[4], x[7], x[10], x[13], x[16]]);
    let c = dct4_6([x[2], x[5], x[8], x[11], x[14], x[17]]);
    let zero = f32x8::splat(out.simd, 0.0);
    unrolled!(for time in [0, 1, 2, 3, 4, 5] {
        let a = unfold(&a, &SHORT_WINDOW, time);
        let b = unfold(&b, &SHORT_WINDOW, time);
        let c = unfold(&c, &SHORT_WINDOW, time);
        out.put(time, [zero, b[1] + c[0]]);
        out.put(time + 6, [a[0], c[1]]);
        out.put(time + 12, [a[1] + b[0], zero]);
    });
}

/// Where the blocks of the eight subbands from `first` go.
struct Output<'a, S> {
    simd: S,
    first: usize,
    overlap: &'a mut GranuleSlots,
    slots: &'a mut GranuleSlots,
}

impl<S: Simd> Output<'_, S> {
    /// Takes the samples at `time` in the block's two halves.
    #[inline(always)]
    fn put(&mut self, time: usize, [now, later]: [f32x8<S>; 2]) {
        let overlap = &mut self.overlap[time][self.first..];
        let sum = now + load(self.simd, overlap);
        store(later, overlap);
        let sum = if time % 2 == 1 { sum * load(self.simd, &INVERSION) } else { sum };
        store(sum, &mut self.slots[time][self.first..]);
    }
}
