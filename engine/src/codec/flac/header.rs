//! A FLAC stream's properties, and the header of each of its frames.

use crc::{CRC_8_SMBUS, Crc};

/// A frame header with every optional field.
pub(crate) const MAX_HEADER_BYTES: usize = 16;

static CHECKSUM: Crc<u8> = Crc::<u8>::new(&CRC_8_SMBUS);

/// What all frames of a stream have in common.
#[derive(Debug, Clone, Copy)]
pub(crate) struct StreamInfo {
    pub channels: usize,
    /// Of each sample: at most 32.
    pub bits: u32,
    /// No frame holds more samples.
    pub max_frame_samples: usize,
}

impl StreamInfo {
    /// Twice the size of a frame that is not compressed. An encoder stores a frame that way if it
    /// would otherwise be larger.
    pub(crate) fn max_frame_bytes(&self) -> usize {
        let channel_bytes = 8 + (self.max_frame_samples * (self.bits as usize + 1)).div_ceil(8);
        2 * (MAX_HEADER_BYTES + self.channels * channel_bytes)
    }
}

/// What the two channels of a stereo frame hold. The side is left less right.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stereo {
    Independent,
    LeftSide,
    SideRight,
    MidSide,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct FrameHeader {
    /// Counted from the start of the stream, which a file that was cut from one does not have.
    pub first_sample: u64,
    pub samples: usize,
    pub(super) stereo: Stereo,
    pub(crate) bytes: usize,
}

impl FrameHeader {
    /// The header that `bytes` begin with, if its checksum is right and it fits `stream`.
    pub(crate) fn parse(bytes: &[u8], stream: &StreamInfo) -> Option<Self> {
        let (&[0xFF, blocking @ (0xF8 | 0xF9), size_and_rate, format], mut rest) =
            bytes.split_first_chunk()?
        else {
            return None;
        };
        let (channels, stereo) = match format >> 4 {
            code @ 0..8 => (usize::from(code) + 1, Stereo::Independent),
            8 => (2, Stereo::LeftSide),
            9 => (2, Stereo::SideRight),
            10 => (2, Stereo::MidSide),
            _ => return None,
        };
        let bits = [stream.bits, 8, 12, 0, 16, 20, 24, 32][usize::from(format >> 1 & 7)];
        let number = coded_number(&mut rest)?;
        let mut field = |bytes| {
            let field = rest.split_off(..bytes)?;
            Some(field.iter().fold(0, |value, &byte| value << 8 | usize::from(byte)))
        };
        let samples = match size_and_rate >> 4 {
            0 => return None,
            1 => 192,
            code @ 2..=5 => 144 << code,
            6 => field(1)? + 1,
            7 => field(2)? + 1,
            code => 1 << code,
        };
        let rate_bytes = match size_and_rate & 15 {
            12 => 1,
            13 | 14 => 2,
            _ => 0,
        };
        field(rate_bytes + 1)?;

        let header = &bytes[..bytes.len() - rest.len()];
        let fits = (channels, bits) == (stream.channels, stream.bits);
        // Where all frames are of one size, the number counts frames.
        let unit = if blocking == 0xF8 { stream.max_frame_samples as u64 } else { 1 };
        (fits && samples <= stream.max_frame_samples && CHECKSUM.checksum(header) == 0)
            .then_some(Self { first_sample: number * unit, samples, stereo, bytes: header.len() })
    }

    /// The sample after its last.
    pub(crate) fn end(&self) -> u64 {
        self.first_sample + self.samples as u64
    }
}

/// A number of up to 36 bits, in the manner of UTF-8.
fn coded_number(bytes: &mut &[u8]) -> Option<u64> {
    let first = *bytes.split_off_first()?;
    let length @ 2..=7 = first.leading_ones() else {
        return (first < 0x80).then_some(first.into());
    };
    let further = bytes.split_off(..length as usize - 1)?;
    further.iter().try_fold(u64::from(first & 0x7F >> length), |value, &byte| {
        (byte >> 6 == 0b10).then_some(value << 6 | u64::from(byte & 0x3F))
    })
}
