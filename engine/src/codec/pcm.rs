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
}

impl PcmFormat {
    pub(crate) fn sample_bytes(self) -> usize {
        match self {
            Self::U8 | Self::S8 => 1,
            Self::S16Le | Self::S16Be => 2,
            Self::F32Le | Self::F32Be => 4,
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
        }
    }
}

fn convert<const N: usize>(bytes: &[u8], out: &mut [f32], sample: impl Fn([u8; N]) -> f32) {
    for (out, &bytes) in out.iter_mut().zip(bytes.as_chunks().0) {
        *out = sample(bytes);
    }
}

/// Silences what cannot be audio: one NaN or overflow would poison every voice in the mix.
fn sane(sample: f32) -> f32 {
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
