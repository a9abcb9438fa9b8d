//! The header that every Wii file begins with, and the blocks that it points to.

use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::format::wii::record::{BLOCK_HEADER_BYTES, WiiBlock};

/// Enough for the three slots of the largest header.
const HEADER_BYTES: u64 = 0x28;
const HEADER_SIZE_FIELD: usize = 0x0C;
/// Where the slots begin, or the first block in a file that has none.
const FIRST_SLOT: usize = 0x10;

/// A byte range of a file, which may be truncated.
#[derive(Clone)]
pub(super) struct Part {
    /// The part's name in error messages.
    pub name: String,
    pub bytes: Source,
    /// The length that the part would have in a complete file.
    pub stated_len: u64,
}

impl Part {
    pub(super) fn whole(name: impl Into<String>, bytes: Source) -> Self {
        Self { name: name.into(), stated_len: bytes.len(), bytes }
    }

    pub(super) fn slice(&self, name: impl Into<String>, range: Range<u64>) -> Self {
        let stated_len = range.end.min(self.stated_len).saturating_sub(range.start);
        Self { name: name.into(), bytes: self.bytes.window(range), stated_len }
    }

    pub(super) fn missing_bytes(&self) -> u64 {
        self.stated_len.saturating_sub(self.bytes.len())
    }

    pub(super) fn truncated(&self, what: impl Into<String>, range: Range<u64>) -> Error {
        let Range { start, end } = range;
        Error::Truncated { what: what.into(), start, end, available: self.bytes.len() }
    }
}

/// A file whose header has been read.
pub(super) struct Sections {
    pub part: Part,
    pub major_version: u8,
    pub minor_version: u8,
    header: WiiBlock,
}

impl Sections {
    pub(super) fn open(mut part: Part, magic: &str) -> Result<Self> {
        let place = format!("the header of {}", part.name);
        let header = WiiBlock { body: part.bytes.read(0..HEADER_BYTES, &place)?, place };
        if !header.body.starts_with(magic.as_bytes()) {
            return Err(header.corrupt(format!("it does not begin with {magic}")));
        }
        let fields = header.at(0);
        if fields.u16(4)? == 0xFFFE {
            return Err(Error::unsupported(format!(
                "{} is little-endian, and a Wii reads only big-endian files: convert it again",
                part.name
            )));
        }
        let [major_version, minor_version] = fields.bytes(6)?;
        part.stated_len = part.stated_len.max(fields.u32(8)?.into());
        Ok(Self { part, major_version, minor_version, header })
    }

    /// Where the body of the block in `slot` is, unless it is absent.
    fn body_range(&self, slot: usize) -> Result<Option<Range<u64>>> {
        let slot = self.header.at(FIRST_SLOT + 8 * slot);
        let (start, size) = (u64::from(slot.u32(0)?), u64::from(slot.u32(4)?));
        Ok((start != 0).then(|| start + BLOCK_HEADER_BYTES as u64..start + size))
    }

    /// Whether the header has no slots, and this block follows it directly.
    pub(super) fn starts_with_block(&self, tag: &str) -> bool {
        self.header.at(FIRST_SLOT).bytes::<4>(0).is_ok_and(|found| found == tag.as_bytes())
    }

    /// Reads up to `most_bytes` of the block that directly follows the header. Its stated size is
    /// ignored, because that excludes its records.
    pub(super) fn first_block(&self, tag: &str, most_bytes: usize) -> Result<WiiBlock> {
        let start = (FIRST_SLOT + BLOCK_HEADER_BYTES) as u64;
        let body = self.part.bytes.read_up_to(start..start + most_bytes as u64)?;
        Ok(WiiBlock { body, place: self.block_name(tag) })
    }

    fn block_name(&self, tag: &str) -> String {
        format!("the {tag} block of {}", self.part.name)
    }

    fn lacks(&self, tag: &str) -> Error {
        self.header.corrupt(format!("it lacks the {tag} block"))
    }

    /// Where the body of a block that is too large to read at once starts.
    pub(super) fn body_start(&self, slot: usize, tag: &str) -> Result<u64> {
        Ok(self.body_range(slot)?.ok_or_else(|| self.lacks(tag))?.start)
    }

    pub(super) fn optional_block(&self, slot: usize, tag: &str) -> Result<Option<WiiBlock>> {
        let Some(range) = self.body_range(slot)? else { return Ok(None) };
        let place = self.block_name(tag);
        // A size that is too large in a whole file is harmless: the block's own offsets are
        // checked.
        if range.end > self.part.bytes.len() && self.part.missing_bytes() > 0 {
            return Err(self.part.truncated(place, range));
        }
        Ok(Some(WiiBlock { body: self.part.bytes.read_up_to(range)?, place }))
    }

    pub(super) fn block(&self, slot: usize, tag: &str) -> Result<WiiBlock> {
        self.optional_block(slot, tag)?.ok_or_else(|| self.lacks(tag))
    }
}

/// Where the last block that a file's header points to ends. A header with no slots gives 0.
pub(super) fn end_of_blocks(file: &Source) -> Result<u64> {
    let place = String::from("the header");
    let header = WiiBlock { body: file.read(0..HEADER_BYTES, &place)?, place };
    let header_end = usize::from(header.at(0).u16(HEADER_SIZE_FIELD)?).min(header.body.len());
    (FIRST_SLOT..header_end).step_by(8).try_fold(0, |end: u64, slot| {
        let slot = header.at(slot);
        Ok(end.max(u64::from(slot.u32(0)?) + u64::from(slot.u32(4)?)))
    })
}
