//! The fixed fields that a bank begins with.

use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::source::Source;
use crate::format::info::Codec;

pub(super) const MAGIC: &[u8] = b"FSB5";
/// The size in each version. Version 0 has one more field, which is unused.
const HEADER_BYTES: [u64; 2] = [64, 60];

const BIG_ENDIAN_PCM: u32 = 0x1;
const NOT_INTERLEAVED: u32 = 0x2;

/// By their numbers, from 1. An MPEG track's frames tell its layer.
const CODECS: [Codec; 17] = [
    Codec::Pcm8,
    Codec::Pcm16,
    Codec::Pcm24,
    Codec::Pcm32,
    Codec::PcmFloat,
    Codec::Dsp,
    Codec::Ima,
    Codec::Vag,
    Codec::Hevag,
    Codec::Xma,
    Codec::Mp3,
    Codec::Celt,
    Codec::Atrac9,
    Codec::Xwma,
    Codec::Vorbis,
    Codec::Fadpcm,
    Codec::Opus,
];

/// Ranges count from the magic, and may lie past the end of the file.
pub(super) struct Header {
    pub tracks: usize,
    pub directory: Range<u64>,
    pub names: Range<u64>,
    pub data: Range<u64>,
    pub codec_number: u32,
    /// Of 16-bit and float PCM.
    pub is_big_endian: bool,
    /// If not, each GameCube ADPCM or VAG channel is one run.
    pub is_interleaved: bool,
}

impl Header {
    pub(super) fn read(source: &Source) -> Result<Self> {
        let bytes = source.read(0..HEADER_BYTES[1], "the file is cut off: the FSB5 header")?;
        let words = bytes.as_chunks().0;
        let [_magic, version, tracks, directory, names, data, codec_number, _codec_version, flags] =
            std::array::from_fn(|n| u32::from_le_bytes(words[n]));
        let mut end = *HEADER_BYTES.get(version as usize).ok_or_else(|| {
            Error::unsupported(format!(
                "this FSB5 bank is of version {version}, and fsbplay reads versions 0 and 1"
            ))
        })?;
        limits::require("the track count", tracks.into(), limits::TRACKS)?;
        let [directory, names, data] = [directory, names, data].map(|bytes| {
            end += u64::from(bytes);
            end - u64::from(bytes)..end
        });
        Ok(Self {
            tracks: tracks as usize,
            directory,
            names,
            data,
            codec_number,
            is_big_endian: flags & BIG_ENDIAN_PCM != 0,
            is_interleaved: flags & NOT_INTERLEAVED == 0,
        })
    }

    /// The codec of every track, unless its number is unknown.
    pub(super) fn codec(&self) -> Option<Codec> {
        CODECS.get((self.codec_number as usize).checked_sub(1)?).copied()
    }
}
