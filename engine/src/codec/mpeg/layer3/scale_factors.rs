//! Scale factors: each band's attenuation, or its position in intensity stereo.

use crate::codec::mpeg::layer3::bands::{Layout, MAX_BANDS};
use crate::codec::mpeg::layer3::bits::highest;
use crate::codec::mpeg::layer3::reservoir::MainData;
use crate::codec::mpeg::layer3::side_info::Granule;

/// One for each band. The highest band of each window has none in the bitstream, and gets 0.
pub(super) type ScaleFactors = [u8; MAX_BANDS];

/// The bits of each factor in the lower and the upper bands, by `scalefac_compress`.
#[rustfmt::skip]
const WIDTHS: [[usize; 2]; 16] = [
    [0, 0], [0, 1], [0, 2], [0, 3], [3, 0], [1, 1], [1, 2], [1, 3],
    [2, 1], [2, 2], [2, 3], [3, 1], [3, 2], [3, 3], [4, 2], [4, 3],
];

/// Reads an MPEG-1 granule's factors over those of the channel's first granule, and returns the
/// bits that they take.
#[inline(always)]
pub(super) fn read(granule: &Granule, main_data: &MainData, factors: &mut ScaleFactors) -> usize {
    let widths = WIDTHS[usize::from(granule.scalefac_compress)];
    let group_starts = match granule.layout() {
        Layout::Long => [0, 6, 11, 16, 21],
        Layout::Short => [0, 9, 18, 27, 36],
        Layout::Mixed => [0, 8, 17, 26, 35],
    };
    let mut taken = 0;
    for group in (0..4).filter(|group| granule.scfsi & 8 >> group == 0) {
        let width = widths[group / 2];
        let mut word = main_data.bits_from(granule.first_bit + taken).peek();
        for factor in &mut factors[group_starts[group]..group_starts[group + 1]] {
            *factor = highest(word, width) as u8;
            word <<= width;
            taken += width;
        }
    }
    factors[group_starts[4]..][..3].fill(0);
    taken
}

/// The bits that an MPEG-2 granule's factors take (ISO/IEC 13818-3, 2.4.3.2). They are intensity
/// positions in the right channel of a frame with intensity stereo.
pub(super) fn mpeg2_bits(granule: &Granule, are_positions: bool) -> usize {
    let code = usize::from(granule.scalefac_compress) >> usize::from(are_positions);
    // The widths of four groups are the digits of the code, in mixed bases. The groups' sizes are
    // given for each layout.
    #[rustfmt::skip]
    let (first_code, bases, sizes) = match (are_positions, code) {
        (false, ..400) => (0,   [5, 5, 4, 4], [[6, 5, 5, 5],   [9, 9, 9, 9],    [6, 9, 9, 9]]),
        (false, ..500) => (400, [5, 5, 4, 1], [[6, 5, 7, 3],   [9, 9, 12, 6],   [6, 9, 12, 6]]),
        (false, _)     => (500, [4, 3, 1, 1], [[11, 10, 0, 0], [18, 18, 0, 0],  [15, 18, 0, 0]]),
        (true, ..180)  => (0,   [5, 6, 6, 1], [[7, 7, 7, 0],   [12, 12, 12, 0], [6, 15, 12, 0]]),
        (true, ..244)  => (180, [4, 4, 4, 1], [[6, 6, 6, 3],   [12, 9, 9, 6],   [6, 12, 9, 6]]),
        (true, _)      => (244, [4, 3, 1, 1], [[8, 8, 5, 0],   [15, 12, 9, 0],  [6, 18, 9, 0]]),
    };
    let (mut digits, mut bits) = (code - first_code, 0);
    for (base, size) in bases.into_iter().zip(sizes[granule.layout() as usize]).rev() {
        bits += digits % base * size;
        digits /= base;
    }
    bits
}
