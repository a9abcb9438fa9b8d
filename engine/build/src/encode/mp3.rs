//! MP3 as FMOD needs it: no delay, no bit reservoir, and frames of one size.
//!
//! Without the reservoir a frame stands alone, and LAME chooses its window from the last few
//! granules. So segments that are encoded apart, each with some of its neighbours' samples, join
//! as one stream does. A loop's end joins its start in the same way.

use crate::encode::Wish;
use crate::encode::lame::Lame;
use crate::error::{Error, Result};
use crate::source::Planes;

/// One MPEG-1 frame, or two at the lower rates. FMOD counts in these at every rate.
pub(crate) const FRAME_SAMPLES: u64 = 1152;
/// By how much a decoder's output lags the encoder's input.
pub(crate) const DELAY_SAMPLES: u64 = 1105;
/// The decoded samples before a segment, whose frames are dropped.
const DROPPED_SAMPLES: u64 = 4 * FRAME_SAMPLES;
pub(super) const PRE_ROLL_SAMPLES: u64 = DROPPED_SAMPLES - DELAY_SAMPLES;
/// More than LAME looks ahead, so that it need not be flushed.
pub(super) const POST_ROLL_SAMPLES: u64 = 4 * FRAME_SAMPLES;

const RATES_HZ: [u32; 9] = [8000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000];
const MPEG_1_KBPS: [u32; 14] = [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG_2_KBPS: [u32; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
/// In the third byte of a frame's header.
const PADDING_BIT: u8 = 0x02;

pub(super) fn rate(wish: Wish) -> Result<u32> {
    match wish {
        Wish::Exactly(rate) if RATES_HZ.contains(&rate) => Ok(rate),
        Wish::Exactly(rate) => {
            Err(Error::setting(format!("mp3 has no rate of {rate} Hz: it has {}", all(&RATES_HZ))))
        }
        Wish::Near(88_200 | 176_400 | 352_800) => Ok(44_100),
        Wish::Near(rate) => Ok(RATES_HZ.into_iter().find(|&it| it >= rate).unwrap_or(48_000)),
    }
}

pub(super) fn bitrate(wish: Wish, rate: u32) -> Result<u32> {
    let allowed = match rate {
        32_000.. => &MPEG_1_KBPS[..],
        16_000.. => &MPEG_2_KBPS[..],
        // LAME stops at 64 kbit/s in MPEG-2.5.
        _ => &MPEG_2_KBPS[..8],
    };
    match wish {
        Wish::Exactly(kbps) if allowed.contains(&kbps) => Ok(kbps),
        Wish::Exactly(kbps) => Err(Error::setting(format!(
            "mp3 at {rate} Hz has no bitrate of {kbps} kbit/s: it has {}",
            all(allowed)
        ))),
        Wish::Near(kbps) => {
            Ok(allowed.iter().copied().min_by_key(|it| it.abs_diff(kbps)).unwrap_or(kbps))
        }
    }
}

fn all(values: &[u32]) -> String {
    Vec::from_iter(values.iter().map(u32::to_string)).join(", ")
}

/// The frames that decode to `planes` less their pre-roll and post-roll.
pub(super) fn encode(planes: Planes, rate: u32, kbps: u32) -> Result<Vec<u8>> {
    let segment_samples = planes[0].len() as u64 - PRE_ROLL_SAMPLES - POST_ROLL_SAMPLES;
    let coded = Lame::new(rate, planes.len(), kbps)?.encode(planes)?;

    let frame_samples = if rate >= 32_000 { FRAME_SAMPLES } else { FRAME_SAMPLES / 2 };
    let bytes_by_rate = frame_samples as u32 / 8 * kbps * 1000;
    let (short_bytes, has_two_sizes) = (bytes_by_rate / rate, !bytes_by_rate.is_multiple_of(rate));
    let (mut rest, mut kept) = (&coded[..], Vec::with_capacity(coded.len()));
    for index in 0..(DROPPED_SAMPLES + segment_samples) / frame_samples {
        let is_padded = rest.get(2).is_some_and(|byte| byte & PADDING_BIT != 0);
        let frame = rest.split_off(..short_bytes as usize + usize::from(is_padded));
        let frame = frame.expect("the post-roll is longer than LAME's look-ahead");
        if index >= DROPPED_SAMPLES / frame_samples {
            let start = kept.len();
            kept.extend(frame);
            // FMOD seeks by the mean size of a frame, and lands early unless all are alike.
            if has_two_sizes && !is_padded {
                kept[start + 2] |= PADDING_BIT;
                kept.push(0);
            }
        }
    }
    Ok(kept)
}
