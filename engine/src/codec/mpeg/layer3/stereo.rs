//! Joint stereo: turns mid and side, or one channel and its positions, into left and right.

use std::f32::consts::FRAC_1_SQRT_2;

use crate::codec::mpeg::header::Header;
use crate::codec::mpeg::layer3::bands::{Bands, LINES, WINDOWS};
use crate::codec::mpeg::layer3::huffman::Lines;
use crate::codec::mpeg::layer3::scale_factors::ScaleFactors;
use crate::codec::mpeg::layer3::tables::{cos_pi, sin_pi, table};

/// The left channel's share at each intensity position. Left is to right as the tangent of the
/// position times 15 degrees. A higher position means that the band is not intensity coded.
const LEFT_SHARES: [f32; 7] = table!(position in 7 => {
    let (sin, cos) = (sin_pi(position, 12), cos_pi(position, 12));
    (sin / (sin + cos)) as f32
});
const CENTRE: u8 = 3;

/// `positions` are the right channel's scale factors.
#[inline(always)]
pub(super) fn separate(
    header: Header,
    bands: &Bands,
    positions: &ScaleFactors,
    [left, right]: &mut [&mut Lines; 2],
) {
    if header.has_intensity_stereo {
        intensity(bands, positions, header.has_mid_side, left, right);
    } else if header.has_mid_side {
        mid_side(&mut left[..LINES], &mut right[..LINES]);
    }
}

#[inline(always)]
fn mid_side(left: &mut [f32], right: &mut [f32]) {
    for (left, right) in left.iter_mut().zip(right) {
        let (mid, side) = (*left, *right);
        (*left, *right) = ((mid + side) * FRAC_1_SQRT_2, (mid - side) * FRAC_1_SQRT_2);
    }
}

/// Intensity coding applies to the bands above the right channel's last line that is not zero. In a
/// short block each window has its own bound.
fn intensity(
    bands: &Bands,
    positions: &ScaleFactors,
    has_mid_side: bool,
    left: &mut Lines,
    right: &mut Lines,
) {
    let mut bounds = [0; WINDOWS];
    for band in 0..bands.count {
        if right[bands.lines(band)].iter().any(|&line| line != 0.0) {
            match bands.window(band) {
                Some(window) => bounds[window] = band + 1,
                None => bounds = [band + 1; WINDOWS],
            }
        }
    }
    let is_above_bound = |band| match bands.window(band) {
        Some(window) => band >= bounds[window],
        None => bounds.iter().all(|&bound| band >= bound),
    };

    let windows = if bands.long == bands.count { 1 } else { WINDOWS };
    for band in 0..bands.count {
        // The highest band has no scale factor, and takes the position of the band below it.
        let position = match band + windows < bands.count {
            true => positions[band],
            false if is_above_bound(band - windows) => positions[band - windows],
            false => CENTRE,
        };
        let (left, right) = (&mut left[bands.lines(band)], &mut right[bands.lines(band)]);
        match LEFT_SHARES.get(usize::from(position)).filter(|_| is_above_bound(band)) {
            Some(share) => {
                for (left, right) in left.iter_mut().zip(right) {
                    (*left, *right) = (*left * share, *left * (1.0 - share));
                }
            }
            None if has_mid_side => mid_side(left, right),
            None => {}
        }
    }
}
