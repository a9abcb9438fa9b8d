//! Reads bits, highest first, with no branch.

/// A peek loads this many bytes, so a buffer has as many to spare at its end.
pub(super) const PEEK_BYTES: usize = 8;

/// A position in a buffer of `N` bytes, where `N` is a power of two plus [`PEEK_BYTES`].
///
/// A position past the end wraps round, which saves a bounds check on every code. Only a damaged
/// frame gets there, and the caller finds that out afterwards from `position`.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a, const N: usize> {
    pub bytes: &'a [u8; N],
    /// In bits.
    pub position: usize,
}

impl<const N: usize> Bits<'_, N> {
    /// The next 57 bits or more, from the highest bit down.
    #[inline(always)]
    pub(super) fn peek(&self) -> u64 {
        const { assert!((N - PEEK_BYTES).is_power_of_two()) };
        let first = (self.position / 8) % (N - PEEK_BYTES);
        let mut word = [0; PEEK_BYTES];
        word.copy_from_slice(&self.bytes[first..first + PEEK_BYTES]);
        u64::from_be_bytes(word) << (self.position % 8)
    }

    /// Takes a number of up to 32 bits.
    #[inline(always)]
    pub(super) fn take(&mut self, count: usize) -> usize {
        let value = highest(self.peek(), count);
        self.position += count;
        value
    }

    #[inline(always)]
    pub(super) fn flag(&mut self) -> bool {
        self.take(1) == 1
    }
}

/// The highest `count` bits of `word`, for a `count` from 0 to 32.
#[inline(always)]
pub(super) fn highest(word: u64, count: usize) -> usize {
    (word >> 32 << count >> 32) as usize
}
