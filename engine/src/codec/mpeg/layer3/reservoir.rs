//! The bit reservoir: a frame's main data may begin in bytes that earlier frames left spare.

use crate::codec::mpeg::layer3::bits::{Bits, PEEK_BYTES};

/// As far back as `main_data_begin` can point.
pub(crate) const RESERVOIR_BYTES: usize = 511;
/// Room for the reservoir and the largest payload.
const BUFFER_BYTES: usize = 2048 + PEEK_BYTES;

pub(super) type MainBits<'a> = Bits<'a, BUFFER_BYTES>;

/// What a frame takes from its stream's reservoir, and what it leaves there.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ReservoirUse {
    pub borrowed_bytes: usize,
    payload_bytes: usize,
    unused_bytes: usize,
}

impl ReservoirUse {
    /// `None` if the frame uses more than it has.
    pub(super) fn new(
        borrowed_bytes: usize,
        payload_bytes: usize,
        used_bits: usize,
    ) -> Option<Self> {
        let unused_bytes = (borrowed_bytes + payload_bytes).checked_sub(used_bits.div_ceil(8))?;
        Some(Self { borrowed_bytes, payload_bytes, unused_bytes })
    }
}

/// How many bytes a stream's frames have left for the next one.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct SpareBytes(usize);

impl SpareBytes {
    /// Counts a frame in, and returns whether the bytes that it borrows are there.
    ///
    /// A frame's own data is never spare, even if the frame cannot be decoded. So a decoder that
    /// starts in mid-stream comes to the same count as one that started at the beginning.
    pub(crate) fn admit(&mut self, usage: ReservoirUse) -> bool {
        let is_enough = usage.borrowed_bytes <= self.0;
        self.0 = (self.0 + usage.payload_bytes).min(usage.unused_bytes);
        is_enough
    }
}

/// The end of a stream's payloads so far.
#[derive(Clone, Copy)]
pub(crate) struct Reservoir {
    latest: [u8; RESERVOIR_BYTES],
    spare: SpareBytes,
}

impl Reservoir {
    pub(crate) const EMPTY: Self = Self { latest: [0; _], spare: SpareBytes(0) };

    /// Takes in a frame's `payload`, and fills `main_data` for it. Returns false if the frame
    /// borrows bytes that are not there.
    pub(crate) fn admit(
        &mut self,
        usage: ReservoirUse,
        payload: &[u8],
        main_data: &mut MainData,
    ) -> bool {
        let end = RESERVOIR_BYTES + payload.len();
        main_data.buffer[..RESERVOIR_BYTES].copy_from_slice(&self.latest);
        main_data.buffer[RESERVOIR_BYTES..end].copy_from_slice(payload);
        main_data.first_byte = RESERVOIR_BYTES - usage.borrowed_bytes;
        self.latest.copy_from_slice(&main_data.buffer[payload.len()..end]);
        self.spare.admit(usage)
    }
}

/// A frame's borrowed bytes and its payload, in one piece, with zeros behind them.
pub(crate) struct MainData {
    buffer: [u8; BUFFER_BYTES],
    first_byte: usize,
}

impl MainData {
    pub(crate) const EMPTY: Self = Self { buffer: [0; _], first_byte: 0 };

    pub(crate) fn borrowed(&self) -> &[u8] {
        &self.buffer[self.first_byte..RESERVOIR_BYTES]
    }

    /// Its bits from number `first`.
    pub(super) fn bits_from(&self, first: usize) -> MainBits<'_> {
        Bits { bytes: &self.buffer, position: 8 * self.first_byte + first }
    }
}
