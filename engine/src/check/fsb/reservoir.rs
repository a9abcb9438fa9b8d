//! Tells from the side information alone whether a Layer III frame will decode.
//!
//! A frame's coded data may begin in the frames before it, in the *bit reservoir*. Following that
//! costs a hundredth of decoding, and tells which frames belong to one stream.

use crate::codec::mpeg::header::Header;

const RESERVOIR_BYTES: usize = 511;
/// A granule has 576 spectral lines, which are coded in pairs.
const MOST_PAIRS: usize = 288;

/// What a frame takes from its stream's reservoir, and what it leaves there.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ReservoirUse {
    pub borrowed_bytes: usize,
    payload_bytes: usize,
    used_bytes: usize,
}

impl ReservoirUse {
    /// `None` if the side information is impossible.
    pub(super) fn of(header: Header, frame: &[u8]) -> Option<Self> {
        let channels = header.channels;
        let (lead_bits, blocks, block_bits, switch_bit) = match header.is_mpeg1() {
            true => (16 + 2 * channels, 2 * channels, 59, 33),
            false => (8 + channels, channels, 63, 38),
        };
        let side_bytes = (lead_bits + blocks * block_bits) / 8;
        let side = frame.get(header.payload_start() - side_bytes..header.payload_start())?;
        let field = |start: usize, bits: usize| {
            let bit = |n: usize| usize::from(side[n / 8] >> (7 - n % 8) & 1);
            (start..start + bits).fold(0, |value, n| value << 1 | bit(n))
        };

        let mut used_bits = 0;
        for block in (0..blocks).map(|n| lead_bits + n * block_bits) {
            let switches_to_no_window = field(block + switch_bit, 3) == 0b100;
            if field(block + 12, 9) > MOST_PAIRS || switches_to_no_window {
                return None;
            }
            used_bits += field(block, 12);
        }
        let usage = Self {
            borrowed_bytes: header.reservoir_bytes(frame),
            payload_bytes: header.payload_bytes(),
            used_bytes: used_bits.div_ceil(8),
        };
        (usage.used_bytes <= usage.borrowed_bytes + usage.payload_bytes).then_some(usage)
    }
}

/// The bytes that a stream's frames have left for the next one.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Reservoir(usize);

impl Reservoir {
    /// Whether the frame decodes. `None` is a frame that is broken or missing.
    pub(super) fn admit(&mut self, usage: Option<ReservoirUse>) -> bool {
        let decodes = usage.is_some_and(|usage| usage.borrowed_bytes <= self.0);
        let left = match usage {
            Some(usage) if decodes => usage.borrowed_bytes + usage.payload_bytes - usage.used_bytes,
            Some(usage) => self.0 + usage.payload_bytes,
            None => 0,
        };
        self.0 = left.min(RESERVOIR_BYTES);
        decodes
    }
}
