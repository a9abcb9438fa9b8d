//! Enlarges an MPEG frame without changing what it decodes to.

use crate::codec::mpeg::header::{Header, Layer};

/// The header's byte that holds the bitrate's index and the padding bit.
const SIZE_BYTE: usize = 2;
const BITRATE_BITS: u8 = 0xF0;
const PADDING_BIT: u8 = 0x02;
/// In the header's second byte. It is clear if a CRC follows the header.
const NO_CRC_BIT: u8 = 0x01;

/// A bitrate, with or without the padding byte.
#[derive(Debug, Clone, Copy)]
pub(in crate::check::fsb) struct FrameSize {
    header_bits: u8,
    pub bytes: usize,
}

impl FrameSize {
    /// The sizes that can hold a frame with this `header`, from the smallest.
    pub(super) fn at_least(header: Header) -> impl Iterator<Item = Self> {
        let sizes = (1_u8..).zip(header.at_each_bitrate()).flat_map(|(index, header)| {
            let [plain, padded] = header.either_size();
            [(index << 4, plain), (index << 4 | PADDING_BIT, padded)]
        });
        let sizes = sizes.map(|(header_bits, bytes)| Self { header_bits, bytes });
        sizes.filter(move |size| size.bytes >= header.frame_bytes())
    }

    /// `frame` at this size, filled with zeros. `None` if it would then decode differently.
    pub(super) fn enlarge(self, header: Header, frame: &[u8]) -> Option<Vec<u8>> {
        let mut new = frame.to_vec();
        new[SIZE_BYTE] = frame[SIZE_BYTE] & !(BITRATE_BITS | PADDING_BIT) | self.header_bits;
        new.resize(self.bytes, 0);
        let (changed_bits, has_crc) =
            (new[SIZE_BYTE] ^ frame[SIZE_BYTE], frame[1] & NO_CRC_BIT == 0);
        let keeps_audio = match header.layer {
            Layer::Three => header.reservoir_bytes(frame) == 0,
            // The bitrate selects the table of bit allocations, on which the CRC's extent depends.
            Layer::Two => changed_bits == 0 || changed_bits == PADDING_BIT && !has_crc,
        };
        if has_crc && changed_bits != 0 && header.layer == Layer::Three {
            let crc = crc16(new[2..4].iter().chain(new.get(6..header.payload_start())?));
            new[4..6].copy_from_slice(&crc.to_be_bytes());
        }
        (keeps_audio && frame.len() <= self.bytes).then_some(new)
    }
}

/// The check word of ISO 11172-3.
fn crc16<'a>(bytes: impl Iterator<Item = &'a u8>) -> u16 {
    let shift = |crc: u16, _| crc << 1 ^ if crc & 0x8000 == 0 { 0 } else { 0x8005 };
    bytes.fold(0xFFFF, |crc, &byte| (0..8).fold(crc ^ u16::from(byte) << 8, shift))
}
