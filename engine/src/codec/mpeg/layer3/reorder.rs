//! Reordering of short blocks. The bitstream has each band window by window, and the transform
//! needs each frequency's three windows side by side.

use crate::codec::mpeg::layer3::bands::{Bands, WINDOWS};
use crate::codec::mpeg::layer3::huffman::Lines;

#[inline(always)]
pub(super) fn reorder(bands: &Bands, lines: &mut Lines, scratch: &mut Lines) {
    if bands.long == bands.count {
        return;
    }
    *scratch = *lines;
    for band in (bands.long..bands.count).step_by(WINDOWS) {
        let window = |window| &scratch[bands.lines(band + window)];
        let windows = window(0).iter().zip(window(1)).zip(window(2));
        let frequencies = lines[bands.start(band)..].as_chunks_mut().0;
        for (frequency, ((&first, &second), &third)) in frequencies.iter_mut().zip(windows) {
            *frequency = [first, second, third];
        }
    }
}
