//! Vorbis I, decoded by libvorbis. Channels come out in the stream's own order.

mod libvorbis;

use std::sync::Arc;

use crate::base::planes::Planes;
use crate::codec::packet::{DamagedPacket, PacketCodec, PacketDecoder};
use crate::codec::pcm::sane;
use crate::codec::vorbis::libvorbis::{Codebooks, Synthesis};

/// The most modes in a setup header. A packet's mode is in bits 1 to 6 of its first byte.
const MAX_MODES: u8 = 64;
/// A decoder's scratch for one channel's floor: 65 posts of floor 1, or 255 coefficients and a
/// codebook vector of floor 0.
const FLOOR_1_BYTES: usize = 65 * 4;
const FLOOR_0_BYTES: usize = (256 + 65_536) * 4;

/// A stream's headers, ready for any number of decoders to share.
pub(crate) struct Vorbis {
    codebooks: Arc<Codebooks>,
    /// For each value of a first byte's mode bits, the block size; `None` if there is no such mode.
    block_sizes: [Option<usize>; MAX_MODES as usize],
    floor_bytes: usize,
}

impl Vorbis {
    /// Takes a stream's first and third packets. Returns `None` if either is broken.
    pub(crate) fn new(identification: &[u8], setup: &[u8]) -> Option<Self> {
        Self::with_floor_bytes(identification, setup, FLOOR_0_BYTES)
    }

    /// The same for a setup header that is known to have no floor 0, whose decoders need less memory.
    pub(crate) fn without_floor_0(identification: &[u8], setup: &[u8]) -> Option<Self> {
        Self::with_floor_bytes(identification, setup, FLOOR_1_BYTES)
    }

    fn with_floor_bytes(identification: &[u8], setup: &[u8], floor_bytes: usize) -> Option<Self> {
        let codebooks = Codebooks::new(identification, setup)?;
        let block_sizes = std::array::from_fn(|mode| codebooks.block_size(&silence(mode as u8)));
        Some(Self { codebooks: codebooks.into(), block_sizes, floor_bytes })
    }

    /// The size of the block in a packet that begins with `first_byte`. The first packet gives no
    /// samples, and each later one a quarter of its own block size and of the previous one's.
    pub(crate) fn block_size(&self, first_byte: u8) -> usize {
        self.block_sizes[usize::from(first_byte >> 1 & (MAX_MODES - 1))]
            .or(self.block_sizes[0])
            .unwrap_or_default()
    }

    /// A silent packet with the same block size as a packet that begins with `first_byte`.
    fn stand_in(&self, first_byte: u8) -> [u8; 2] {
        let size = Some(self.block_size(first_byte));
        silence(self.block_sizes.iter().position(|&it| it == size).unwrap_or(0) as u8)
    }
}

/// A packet in which no channel has a floor.
fn silence(mode: u8) -> [u8; 2] {
    [mode << 1, 0]
}

impl PacketCodec for Vorbis {
    fn max_samples(&self) -> usize {
        self.codebooks.long_block_size() / 2
    }

    fn pre_roll(&self) -> usize {
        1
    }

    fn decoder(self: Arc<Self>) -> Box<dyn PacketDecoder> {
        Box::new(VorbisDecoder::new(self))
    }
}

struct VorbisDecoder {
    stream: Arc<Vorbis>,
    synthesis: Synthesis,
}

impl VorbisDecoder {
    fn new(stream: Arc<Vorbis>) -> Self {
        let mut synthesis = Synthesis::new(Arc::clone(&stream.codebooks), stream.floor_bytes);
        // libvorbis allocates its scratch at the first packet, and floor 0's tables at the first
        // packet of each mode. Trigger both here, off the audio thread.
        for mode in 0..MAX_MODES {
            if synthesis.unpack(&silence(mode)) != Some(mode) {
                break;
            }
        }
        Self { stream, synthesis }
    }
}

impl PacketDecoder for VorbisDecoder {
    fn reset(&mut self) {
        self.synthesis.restart();
    }

    fn decode(&mut self, packet: &[u8], mut out: Planes) -> Result<(), DamagedPacket> {
        let is_whole = self.synthesis.unpack(packet).is_some();
        if !is_whole {
            // A silent block of the same size keeps the timing, and the neighbouring blocks'
            // windows fade out and in around the gap.
            self.synthesis.unpack(&self.stream.stand_in(packet.first().copied().unwrap_or(0)));
        }
        out.silence();
        for (out, decoded) in out.each().zip(self.synthesis.overlap()) {
            out.iter_mut().zip(decoded).for_each(|(out, &sample)| *out = sane(sample));
        }
        if is_whole { Ok(()) } else { Err(DamagedPacket) }
    }
}
