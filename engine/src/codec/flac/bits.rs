//! Reads a frame's bits, the most significant first.

/// Every read gives `None` if it passes the end.
pub(super) struct BitReader<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
}

/// The bits that a window is sure to hold: 64, less those before the position in its first byte.
const WINDOW_BITS: u32 = 57;

impl<'a> BitReader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// The bytes that have been read from, in whole or in part.
    pub(super) fn bytes_read(&self) -> usize {
        self.position.div_ceil(8)
    }

    /// The next bits, at the top of a word. Past the end they are zeros.
    #[inline(always)]
    fn window(&self) -> u64 {
        let rest = self.bytes.get(self.position / 8..).unwrap_or_default();
        let word = rest
            .first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)));
        u64::from_be_bytes(word) << (self.position % 8)
    }

    #[inline(always)]
    fn skip(&mut self, bits: u32) -> Option<()> {
        self.position += bits as usize;
        (self.position <= 8 * self.bytes.len()).then_some(())
    }

    /// `bits` is at most 32.
    #[inline(always)]
    pub(super) fn unsigned(&mut self, bits: u32) -> Option<u32> {
        let value = self.window().unbounded_shr(64 - bits) as u32;
        self.skip(bits).map(|()| value)
    }

    /// `bits` is at most 33.
    #[inline(always)]
    pub(super) fn signed(&mut self, bits: u32) -> Option<i64> {
        let value = if bits == 0 { 0 } else { self.window().cast_signed() >> (64 - bits) };
        self.skip(bits).map(|()| value)
    }

    /// The number of zeros before the next one.
    #[inline(always)]
    pub(super) fn unary(&mut self) -> Option<u64> {
        let mut count = 0;
        loop {
            let zeros = self.window().leading_zeros();
            if zeros < WINDOW_BITS {
                return self.skip(zeros + 1).map(|()| count + u64::from(zeros));
            }
            self.skip(WINDOW_BITS)?;
            count += u64::from(WINDOW_BITS);
        }
    }
}
