//! Where each track's data lies. The directory holds only lengths, and builders sum them in two
//! ways.

use std::ops::Range;

use crate::format::fsb::DATA_ALIGNMENT;
use crate::format::fsb::entry::Entry;
use crate::format::fsb::flags::{BankFlags, Mode};
use crate::format::fsb::header::BankHeader;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DataPlacement {
    /// Each length is rounded up to 32, as FMOD 4.44 reads and writes.
    Aligned,
    /// Lengths are summed without rounding, as in FSB3 and in banks from fan-made builders.
    Packed,
}

impl DataPlacement {
    /// Picks the convention whose total matches the header's data length.
    pub(super) fn detect(header: &BankHeader, entries: &[Entry]) -> Self {
        let total = |placement: Self| placement.ranges(entries).last().map_or(0, |last| last.end);
        let aligned = total(Self::Aligned);
        if [aligned, aligned.next_multiple_of(DATA_ALIGNMENT)].contains(&header.data_bytes) {
            Self::Aligned
        } else if total(Self::Packed) == header.data_bytes {
            Self::Packed
        } else if header.flags.contains(BankFlags::MPEG_PADDED_4) {
            Self::Aligned
        } else {
            Self::Packed
        }
    }

    /// Each entry's byte range, from the start of the data. A duplicate shares the range of the
    /// last entry before it that is not a duplicate.
    pub(crate) fn ranges(self, entries: &[Entry]) -> impl Iterator<Item = Range<u64>> {
        let alignment = if self == Self::Aligned { DATA_ALIGNMENT } else { 1 };
        entries.iter().enumerate().scan(0..0, move |original: &mut Range<u64>, (index, entry)| {
            if index == 0 || !entry.mode.contains(Mode::DUPLICATE) {
                let start = original.end.next_multiple_of(alignment);
                *original = start..start + u64::from(entry.data_bytes);
            }
            Some(original.clone())
        })
    }
}
