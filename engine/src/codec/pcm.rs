//! Uncompressed samples.

use crate::codec::block::{BlockCodec, PredictorState};
use crate::codec::to_float;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PcmFormat {
    U8,
    S8,
    S16Le,
    S16Be,
    F32Le,
    F32Be,
    S24Le,
    S24Be,
    S32Le,
    S32Be,
    S64Le,
    F64Le,
    F64Be,
    /// G.711.
    ALaw,
    MuLaw,
}

impl PcmFormat {
    pub(crate) fn sample_bytes(self) -> usize {
        match self {
            Self::U8 | Self::S8 | Self::ALaw | Self::MuLaw => 1,
            Self::S16Le | Self::S16Be => 2,
            Self::S24Le | Self::S24Be => 3,
            Self::S32Le | Self::S32Be | Self::F32Le | Self::F32Be => 4,
            Self::S64Le | Self::F64Le | Self::F64Be => 8,
        }
    }

    /// Converts one channel's bytes.
    pub(crate) fn decode(self, bytes: &[u8], out: &mut [f32]) {
        match self {
            Self::U8 => {
                convert(bytes, out, |[byte]| to_float(i16::from_be_bytes([byte ^ 0x80, 0])))
            }
            Self::S8 => convert(bytes, out, |[byte]| to_float(i16::from_be_bytes([byte, 0]))),
            Self::S16Le => convert(bytes, out, |sample| to_float(i16::from_le_bytes(sample))),
            Self::S16Be => convert(bytes, out, |sample| to_float(i16::from_be_bytes(sample))),
            Self::F32Le => convert(bytes, out, |sample| sane(f32::from_le_bytes(sample))),
            Self::F32Be => convert(bytes, out, |sample| sane(f32::from_be_bytes(sample))),
            Self::S24Le => convert(bytes, out, |[low, mid, high]| from_s32([0, low, mid, high])),
            Self::S24Be => convert(bytes, out, |[high, mid, low]| from_s32([0, low, mid, high])),
            Self::S32Le => convert(bytes, out, from_s32),
            Self::S32Be => convert(bytes, out, |[a, b, c, d]| from_s32([d, c, b, a])),
            Self::S64Le => {
                convert(bytes, out, |sample| i64::from_le_bytes(sample) as f32 / -(i64::MIN as f32))
            }
            Self::F64Le => convert(bytes, out, |sample| sane(f64::from_le_bytes(sample) as f32)),
            Self::F64Be => convert(bytes, out, |sample| sane(f64::from_be_bytes(sample) as f32)),
            Self::ALaw => convert(bytes, out, |[byte]| to_float(from_a_law(byte))),
            Self::MuLaw => convert(bytes, out, |[byte]| to_float(from_mu_law(byte))),
        }
    }
}

fn convert<const N: usize>(bytes: &[u8], out: &mut [f32], sample: impl Fn([u8; N]) -> f32) {
    for (out, &bytes) in out.iter_mut().zip(bytes.as_chunks().0) {
        *out = sample(bytes);
    }
}

fn from_s32(little_endian: [u8; 4]) -> f32 {
    i32::from_le_bytes(little_endian) as f32 * (1.0 / 2_147_483_648.0)
}

/// A sign, three bits of exponent and four of mantissa, with every other bit inverted.
fn from_a_law(byte: u8) -> i16 {
    let code = byte ^ 0x55;
    let mantissa = i16::from(code & 15) << 4 | 8;
    let size = match code >> 4 & 7 {
        0 => mantissa,
        exponent => (mantissa | 0x100) << (exponent - 1),
    };
    if code & 0x80 == 0 { -size } else { size }
}

/// The same fields, all inverted, of a size that has a bias added.
fn from_mu_law(byte: u8) -> i16 {
    const BIAS: i16 = 0x84;
    let code = !byte;
    let size = ((i16::from(code & 15) << 3 | BIAS) << (code >> 4 & 7)) - BIAS;
    if code & 0x80 == 0 { size } else { -size }
}

/// Silences what cannot be audio: one NaN or overflow would poison every voice in the mix.
pub(super) fn sane(sample: f32) -> f32 {
    if sample.abs() <= 65_536.0 { sample } else { 0.0 }
}

impl BlockCodec for PcmFormat {
    fn frame_bytes(&self) -> usize {
        self.sample_bytes()
    }

    fn frame_samples(&self) -> usize {
        1
    }

    fn decode(&self, _: usize, bytes: &[u8], _: &mut PredictorState, out: &mut [f32]) {
        PcmFormat::decode(*self, bytes, out);
    }
}
