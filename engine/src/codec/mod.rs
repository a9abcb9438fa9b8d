//! Coded bytes to samples, one codec to a file. Decoding never allocates or reads a file.

pub(crate) mod block;
pub(crate) mod dsp;
pub(crate) mod fadpcm;
#[cfg(feature = "flac")]
pub(crate) mod flac;
pub(crate) mod ima;
pub(crate) mod ima_aifc;
pub(crate) mod ima_wav;
pub(crate) mod mpeg;
pub(crate) mod ms_adpcm;
pub(crate) mod packet;
pub(crate) mod pcm;
#[cfg(feature = "vorbis")]
pub(crate) mod reordered;
pub(crate) mod vag;
#[cfg(feature = "vorbis")]
pub(crate) mod vorbis;

/// A 16-bit sample as a float, where full scale is 1. Every value converts exactly.
#[inline(always)]
pub(crate) fn to_float(sample: i16) -> f32 {
    f32::from(sample) * (1.0 / 32_768.0)
}

/// The low four bits of `byte`, as a signed number.
fn signed_nibble(byte: u8) -> i32 {
    i32::from((byte << 4).cast_signed() >> 4)
}
