//! The Vorbis setup headers that FMOD's builder uses. A bank names one by its CRC-32.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Written by `make_setups.py`, beside it: base headers, then each header as edits to a base.
const PACKED: &[u8] = include_bytes!("../../../vorbis-setups/setups.bin");

static SETUPS: LazyLock<BTreeMap<u32, Setup>> =
    LazyLock::new(|| unpack(PACKED).unwrap_or_default());

pub(super) struct Setup {
    pub crc: u32,
    base: &'static [u8],
    /// Each is a little-endian offset and the byte that belongs there.
    edits: &'static [[u8; 3]],
}

impl Setup {
    pub(super) fn find(crc: u32) -> Option<&'static Self> {
        SETUPS.get(&crc)
    }

    /// The whole packet.
    pub(super) fn header(&self) -> Vec<u8> {
        let mut header = self.base.to_vec();
        for &[low, high, byte] in self.edits {
            header[usize::from(u16::from_le_bytes([low, high]))] = byte;
        }
        header
    }
}

fn unpack(mut rest: &'static [u8]) -> Option<BTreeMap<u32, Setup>> {
    let mut take = |count: usize| rest.split_off(..count);
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &byte| high << 8 | usize::from(byte));
    let (base_count, setup_count) = (number(take(2)?), number(take(2)?));
    let bases = (0..base_count).map(|_| take(2).map(number).and_then(&mut take));
    let bases: Vec<_> = bases.collect::<Option<_>>()?;
    let setup = |_| {
        let (crc, base, edit_count) = (number(take(4)?) as u32, take(1)?, number(take(1)?));
        let edits = take(3 * edit_count)?.as_chunks().0;
        Some((crc, Setup { crc, base: bases.get(number(base))?, edits }))
    };
    (0..setup_count).map(setup).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crc32(bytes: &[u8]) -> u32 {
        let shift = |crc: u32, _| crc >> 1 ^ (0xEDB8_8320 * (crc & 1));
        !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
    }

    #[test]
    fn all_161_headers_have_their_crcs() {
        assert_eq!(SETUPS.len(), 161);
        for (&crc, setup) in &*SETUPS {
            assert_eq!(crc32(&setup.header()), crc);
        }
    }
}
