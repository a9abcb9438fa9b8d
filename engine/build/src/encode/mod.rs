//! The encoders, each of which codes a segment of a stream without the segments before it.

mod ima;
mod lame;
pub(crate) mod mp3;

use std::ops::Range;

use fsbplay_engine::Codec;

use crate::error::{Error, Result};
use crate::source::Planes;

const RATES_HZ: std::ops::RangeInclusive<u32> = 100..=384_000;

/// A codec that can be encoded, with settings that it allows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Encoding {
    pub codec: Codec,
    pub rate: u32,
    /// In kbit/s, for MP3.
    pub bitrate: Option<u32>,
}

/// A setting, and whether the codec may use the nearest value that it has.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Wish {
    Exactly(u32),
    Near(u32),
}

impl Wish {
    pub(crate) fn new(option: Option<u32>, default: u32) -> Self {
        option.map_or(Self::Near(default), Self::Exactly)
    }
}

impl Encoding {
    pub(crate) fn new(codec: Codec, rate: Wish, bitrate: Wish) -> Result<Self> {
        match (codec, rate, bitrate) {
            (Codec::Mp3, ..) => {
                let rate = mp3::rate(rate)?;
                Ok(Self { codec, rate, bitrate: Some(mp3::bitrate(bitrate, rate)?) })
            }
            _ if !matches!(codec, Codec::Ima | Codec::Pcm8 | Codec::Pcm16 | Codec::PcmFloat) => {
                Err(Error::NoEncoder { codec })
            }
            (.., Wish::Exactly(_)) => {
                Err(Error::setting(format!("a bitrate applies to mp3, and the codec is {codec}")))
            }
            (_, Wish::Exactly(rate) | Wish::Near(rate), _) if !RATES_HZ.contains(&rate) => {
                let (min, max) = RATES_HZ.into_inner();
                Err(Error::setting(format!("a rate is from {min} to {max} Hz, and not {rate}")))
            }
            (_, Wish::Exactly(rate) | Wish::Near(rate), _) => {
                Ok(Self { codec, rate, bitrate: None })
            }
        }
    }

    pub(crate) fn is_mp3(self) -> bool {
        self.codec == Codec::Mp3
    }

    /// The samples that [`encode`](Self::encode) needs in order to code `segment`.
    pub(crate) fn input_for(self, segment: &Range<u64>) -> Range<i64> {
        let Range { start, end } = segment.start as i64..segment.end as i64;
        match self.codec {
            Codec::Mp3 => start - mp3::PRE_ROLL_SAMPLES as i64..end + mp3::POST_ROLL_SAMPLES as i64,
            Codec::Ima => start..segment.end.next_multiple_of(ima::BLOCK_SAMPLES as u64) as i64,
            _ => start..end,
        }
    }

    /// Codes one or two channels: as one stream of MP3, or else as a stream each.
    pub(crate) fn encode(self, planes: Planes) -> Result<Vec<Vec<u8>>> {
        if let Some(bitrate) = self.bitrate {
            return Ok(vec![mp3::encode(planes, self.rate, bitrate)?]);
        }
        let encode = |plane: &Vec<f32>| match self.codec {
            Codec::Ima => ima::encode(&Vec::from_iter(plane.iter().map(|&it| to_i16(it)))),
            // 8-bit PCM is unsigned.
            Codec::Pcm8 => plane.iter().map(|it| (it * 128.0 + 128.0).round() as u8).collect(),
            Codec::Pcm16 => plane.iter().flat_map(|&it| to_i16(it).to_le_bytes()).collect(),
            _ => plane.iter().flat_map(|it| it.to_le_bytes()).collect(),
        };
        Ok(planes.iter().map(encode).collect())
    }
}

/// Rounds and clips.
fn to_i16(sample: f32) -> i16 {
    (sample * 32768.0).round() as i16
}
