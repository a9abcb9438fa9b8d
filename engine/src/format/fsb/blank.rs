//! Silent MPEG frames, which stand in for a track whose data is all zeros.

use crate::codec::mpeg::header::{Header, Layer};
use crate::codec::mpeg::padding::StatedPadding;
use crate::format::description::{Encoding, Storage};
use crate::format::info::{Audio, Codec};
use crate::format::joined::repeated;

/// Limits the silence that is generated for a blank track. This much is always allowed: over an
/// hour of stereo at 44.1 kHz. More is allowed only in proportion to the size of the track's data.
const ALWAYS_ALLOWED_BYTES: u64 = 16 << 20;

/// Silence of the stated length, in place of `data_bytes` of zeros.
pub(super) fn storage(audio: Audio, data_bytes: u64) -> Storage {
    let layer = if audio.codec == Codec::Mp2 { Layer::Two } else { Layer::Three };
    let padding = StatedPadding::Unstated;
    let (mut row, mut row_samples) = (Vec::new(), 1);
    for first_channel in (0..audio.channels).step_by(2) {
        let (bytes, header) = header(layer, audio.rate, first_channel + 1 == audio.channels);
        // A header with only zeros behind it is silence in both layers.
        let end =
            row.len() + padding.accepted(layer, audio.channels)[0].stride(header.frame_bytes());
        row.extend(bytes);
        row.resize(end, 0);
        row_samples = header.samples() as u64;
    }
    let wanted = audio.samples.div_ceil(row_samples) * row.len() as u64;
    let bytes = repeated(row, wanted.min(ALWAYS_ALLOWED_BYTES.max(2 * data_bytes)));
    Storage { audio, bytes, missing_bytes: 0, encoding: Encoding::Mpeg(padding) }
}

/// A header of the lowest bitrate, at the MPEG rate that is nearest to `rate`.
fn header(layer: Layer, rate: u32, is_mono: bool) -> ([u8; 4], Header) {
    const LOWEST_BITRATE: u8 = 0x10;
    let mode = if is_mono { 0xC0 } else { 0 };
    // Every version and layer without a checksum, at every rate.
    let all = (0xE1..=0xFF)
        .step_by(2)
        .flat_map(|kind| (0..3).map(move |rate| [0xFF, kind, LOWEST_BITRATE | rate << 2, mode]));
    all.filter_map(|bytes| Some((bytes, Header::parse(&bytes)?)))
        .min_by_key(|(_, header)| (header.layer != layer, header.rate.abs_diff(rate)))
        .expect("both layers have headers")
}
