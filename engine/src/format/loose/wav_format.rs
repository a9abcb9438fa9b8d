//! A WAV's `fmt ` chunk.

use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::codec::ima_wav::{self, WavIma};
use crate::codec::ms_adpcm::{self, MsAdpcm};
use crate::codec::pcm::PcmFormat;
use crate::format::description::ChannelCodec;
use crate::format::info::Codec;
use crate::format::loose::chunks::{Chunk, Endian, Fields};
use crate::format::loose::coding::Coding;
use crate::format::loose::contents::SignalSpec;

const PCM: u16 = 1;
const MS_ADPCM: u16 = 2;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;
const MPEG: u16 = 0x50;
const MP3: u16 = 0x55;
/// The real format tag is the start of a GUID later in the chunk.
const EXTENSIBLE: u16 = 0xFFFE;

const MIN_BYTES: usize = 16;
/// Room for the 256 pairs of coefficients that an MS ADPCM block can choose from.
const MAX_BYTES: u64 = 2048;

pub(super) struct WavFormat {
    pub spec: SignalSpec,
    /// `None` for MPEG frames, which describe themselves.
    pub coding: Option<Coding>,
    /// The speakers that the channels are for, if that is stated.
    pub channel_mask: Option<u32>,
}

impl WavFormat {
    pub(super) fn read(chunk: &Chunk, endian: Endian) -> Result<Self> {
        let bytes = chunk.body.read_up_to(0..MAX_BYTES)?;
        if bytes.len() < MIN_BYTES {
            return Err(broken(format!("it has only {} bytes", bytes.len())));
        }
        let fields = Fields(&bytes, endian);
        let spec = SignalSpec::new(fields.u16(2).into(), fields.u32(4).into())?;
        let (block_bytes, bits) = (usize::from(fields.u16(12)), usize::from(fields.u16(14)));
        let (tag, channel_mask, extra) = match fields.u16(0) {
            EXTENSIBLE => (fields.u32(24) as u16, Some(fields.u32(20)), bytes.get(40..)),
            tag => (tag, None, bytes.get(18..)),
        };
        let coding = match tag {
            PCM | FLOAT => {
                // The block size gives the sample's container size, since 24 bits may be stored in
                // four bytes. Some writers forget to multiply it by the channels, so the bit depth
                // is a lower bound.
                let sample_bytes = (block_bytes / spec.channels).max(bits.div_ceil(8));
                Some(Coding::pcm(pcm_format(tag, sample_bytes, endian)?))
            }
            A_LAW => Some(Coding::pcm(PcmFormat::ALaw)),
            MU_LAW => Some(Coding::pcm(PcmFormat::MuLaw)),
            IMA_ADPCM if bits == 4 => Some(ima(spec.channels, block_bytes)?),
            MS_ADPCM => {
                let extra = Fields(extra.unwrap_or_default(), endian);
                Some(ms_adpcm(spec.channels, block_bytes, extra)?)
            }
            MPEG | MP3 => None,
            _ => return Err(unsupported(&format!("codec {tag:#06x}"))),
        };
        Ok(Self { spec, coding, channel_mask })
    }
}

fn pcm_format(tag: u16, sample_bytes: usize, endian: Endian) -> Result<PcmFormat> {
    Ok(match (tag, sample_bytes, endian) {
        (PCM, 1, _) => PcmFormat::U8,
        (PCM, 2, Endian::Little) => PcmFormat::S16Le,
        (PCM, 2, Endian::Big) => PcmFormat::S16Be,
        (PCM, 3, Endian::Little) => PcmFormat::S24Le,
        (PCM, 3, Endian::Big) => PcmFormat::S24Be,
        (PCM, 4, Endian::Little) => PcmFormat::S32Le,
        (PCM, 4, Endian::Big) => PcmFormat::S32Be,
        (PCM, 8, Endian::Little) => PcmFormat::S64Le,
        (FLOAT, 4, Endian::Little) => PcmFormat::F32Le,
        (FLOAT, 4, Endian::Big) => PcmFormat::F32Be,
        (FLOAT, 8, Endian::Little) => PcmFormat::F64Le,
        (FLOAT, 8, Endian::Big) => PcmFormat::F64Be,
        _ => return Err(unsupported(&format!("samples of {sample_bytes} bytes"))),
    })
}

/// Channels are interleaved in groups of four bytes.
fn ima(channels: usize, block_bytes: usize) -> Result<Coding> {
    let interleave_bytes = if channels == 1 { 1 } else { 4 };
    let frame_bytes = block_bytes / channels;
    if !block_bytes.is_multiple_of(interleave_bytes * channels)
        || frame_bytes <= ima_wav::HEADER_BYTES
    {
        return Err(impossible_block(channels, block_bytes));
    }
    let codec = ChannelCodec::WavIma(WavIma { frame_bytes });
    Ok(Coding { name: Codec::Ima, codec, interleave_bytes: Some(interleave_bytes) })
}

/// `extra` holds the samples in a block, the number of pairs of coefficients, and the pairs.
fn ms_adpcm(channels: usize, block_bytes: usize, extra: Fields) -> Result<Coding> {
    if channels > 2 || block_bytes < ms_adpcm::HEADER_BYTES * channels {
        return Err(impossible_block(channels, block_bytes));
    }
    let pairs = usize::from(extra.u16(2)).min(extra.0.len().saturating_sub(4) / 4);
    let pair = |index| [4, 6].map(|at| extra.u16(at + 4 * index).cast_signed());
    let coefficients = match pairs {
        0 => ms_adpcm::USUAL_COEFFICIENTS.into(),
        _ => (0..pairs).map(pair).collect(),
    };
    let codec = ChannelCodec::MsAdpcm(MsAdpcm { channels, block_bytes, coefficients });
    Ok(Coding { name: Codec::MsAdpcm, codec, interleave_bytes: None })
}

fn impossible_block(channels: usize, block_bytes: usize) -> Error {
    broken(format!("no ADPCM block of {block_bytes} bytes holds {}", counted(channels, "channel")))
}

fn broken(problem: String) -> Error {
    Error::corrupt("the WAV file's format chunk", problem)
}

fn unsupported(what: &str) -> Error {
    Error::unsupported(format!(
        "this WAV file has {what}, which fsbplay has no decoder for; save it as PCM or float"
    ))
}
