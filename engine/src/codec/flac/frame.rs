//! Decodes one frame, which needs nothing that came before.

use std::sync::Arc;

use crc::{CRC_16_UMTS, Crc};

use crate::base::planes::Planes;
use crate::codec::flac::bits::BitReader;
use crate::codec::flac::header::{FrameHeader, Stereo, StreamInfo};
use crate::codec::flac::subframe;
use crate::codec::packet::{DamagedPacket, PacketCodec, PacketDecoder};

static CHECKSUM: Crc<u16> = Crc::<u16>::new(&CRC_16_UMTS);
const CHECKSUM_BYTES: usize = 2;

impl PacketCodec for StreamInfo {
    fn max_samples(&self) -> usize {
        self.max_frame_samples
    }

    fn pre_roll(&self) -> usize {
        0
    }

    fn decoder(self: Arc<Self>) -> Box<dyn PacketDecoder> {
        Box::new(FrameDecoder::new(*self))
    }
}

pub(crate) struct FrameDecoder {
    stream: StreamInfo,
    /// The channels, `max_frame_samples` apart. The side of 32-bit stereo needs 33 bits.
    samples: Box<[i64]>,
}

impl FrameDecoder {
    pub(crate) fn new(stream: StreamInfo) -> Self {
        Self { stream, samples: vec![0; stream.channels * stream.max_frame_samples].into() }
    }

    /// Decodes the frame that `bytes` begin with, and returns its samples per channel. `None` if
    /// it is broken or incomplete.
    pub(crate) fn unpack(&mut self, bytes: &[u8]) -> Option<usize> {
        let header = FrameHeader::parse(bytes, &self.stream)?;
        let stride = self.stream.max_frame_samples;
        let mut reader = BitReader::new(&bytes[header.bytes..]);
        for (channel, out) in self.samples.chunks_mut(stride).enumerate() {
            let is_side = matches!(
                (header.stereo, channel),
                (Stereo::SideRight, 0) | (Stereo::LeftSide | Stereo::MidSide, 1)
            );
            let bits = self.stream.bits + u32::from(is_side);
            subframe::decode(&mut reader, bits, &mut out[..header.samples])?;
        }
        let frame = bytes.get(..header.bytes + reader.bytes_read() + CHECKSUM_BYTES)?;
        if CHECKSUM.checksum(frame) != 0 {
            return None;
        }
        let (first, second) = self.samples.split_at_mut(stride);
        to_left_and_right(header.stereo, &mut first[..header.samples], second);
        Some(header.samples)
    }
}

impl PacketDecoder for FrameDecoder {
    fn reset(&mut self) {}

    fn decode(&mut self, packet: &[u8], mut out: Planes) -> Result<(), DamagedPacket> {
        out.silence();
        let count = self.unpack(packet).ok_or(DamagedPacket)?;
        let scale = 1.0 / (1u64 << (self.stream.bits - 1)) as f32;
        let unused_bits = 64 - self.stream.bits;
        for (out, samples) in out.each().zip(self.samples.chunks(self.stream.max_frame_samples)) {
            for (out, &sample) in out.iter_mut().zip(&samples[..count]) {
                // The shifts keep a frame that overflows its depth within full scale.
                *out = (sample << unused_bits >> unused_bits) as f32 * scale;
            }
        }
        Ok(())
    }
}

fn to_left_and_right(stereo: Stereo, first: &mut [i64], second: &mut [i64]) {
    let pairs = first.iter_mut().zip(second);
    match stereo {
        Stereo::Independent => {}
        Stereo::LeftSide => pairs.for_each(|(left, side)| *side = left.wrapping_sub(*side)),
        Stereo::SideRight => pairs.for_each(|(side, right)| *side = side.wrapping_add(*right)),
        Stereo::MidSide => pairs.for_each(|(mid, side)| {
            // The mid lost the sum's lowest bit, which is also the side's.
            let sum = *mid << 1 | *side & 1;
            (*mid, *side) = (sum.wrapping_add(*side) >> 1, sum.wrapping_sub(*side) >> 1);
        }),
    }
}
