//! Big-endian records within a block. Every read is checked, because every offset comes from the
//! file.

use crate::base::error::{Error, Result};
use crate::base::text::until_nul;

const REF_BYTES: usize = 8;
/// Longer text is refused, so that a million names cannot each be the size of the file.
const LONGEST_TEXT_BYTES: usize = 1024;
/// A block's tag and size, which come before its body.
pub(super) const BLOCK_HEADER_BYTES: usize = 8;

/// The body of one block, in memory.
pub(super) struct WiiBlock {
    /// The block's name in error messages.
    pub place: String,
    pub body: Vec<u8>,
}

impl WiiBlock {
    pub(super) fn at(&self, offset: usize) -> Record<'_> {
        Record { block: self, start: offset }
    }

    pub(super) fn corrupt(&self, problem: impl Into<String>) -> Error {
        Error::corrupt(&self.place, problem)
    }
}

/// A position in a block. Field offsets are relative to it.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    block: &'a WiiBlock,
    start: usize,
}

impl<'a> Record<'a> {
    pub(super) fn at(self, offset: usize) -> Self {
        self.block.at(self.start.saturating_add(offset))
    }

    pub(super) fn corrupt(self, problem: impl Into<String>) -> Error {
        self.block.corrupt(problem)
    }

    fn rest(self) -> &'a [u8] {
        self.block.body.get(self.start..).unwrap_or_default()
    }

    fn past_the_end(self) -> Error {
        let (start, end) = (self.start, self.block.body.len());
        self.corrupt(format!("it leads to its byte {start}, but ends at {end}"))
    }

    pub(super) fn bytes<const N: usize>(self, offset: usize) -> Result<[u8; N]> {
        let field = self.at(offset);
        field.rest().first_chunk().copied().ok_or_else(|| field.past_the_end())
    }

    pub(super) fn u8(self, offset: usize) -> Result<u8> {
        self.bytes(offset).map(u8::from_be_bytes)
    }

    pub(super) fn u16(self, offset: usize) -> Result<u16> {
        self.bytes(offset).map(u16::from_be_bytes)
    }

    pub(super) fn u24(self, offset: usize) -> Result<u32> {
        self.bytes(offset).map(|[high, middle, low]| u32::from_be_bytes([0, high, middle, low]))
    }

    pub(super) fn u32(self, offset: usize) -> Result<u32> {
        self.bytes(offset).map(u32::from_be_bytes)
    }

    /// A 32-bit offset, count or index.
    pub(super) fn usize(self, offset: usize) -> Result<usize> {
        self.u32(offset).map(|value| value as usize)
    }

    /// A 32-bit index that is negative for none.
    pub(super) fn id(self, offset: usize) -> Result<Option<usize>> {
        self.u32(offset).map(|value| usize::try_from(value.cast_signed()).ok())
    }

    /// A playing speed, where 1 is the wave's own.
    pub(super) fn pitch_ratio(self, offset: usize) -> Result<f32> {
        match f32::from_bits(self.u32(offset)?) {
            ratio if ratio > 0.0 && ratio.is_finite() => Ok(ratio),
            ratio => Err(self.corrupt(format!("it gives a pitch ratio of {ratio}"))),
        }
    }

    /// The bytes up to the next zero.
    pub(super) fn text_bytes(self) -> Result<&'a [u8]> {
        self.u8(0)?;
        let rest = self.rest();
        let text = rest.iter().take(LONGEST_TEXT_BYTES + 1).take_while(|&&byte| byte != 0);
        self.first_text_bytes(text.count())
    }

    /// A 32-bit length and the text behind it.
    pub(super) fn counted_text(self) -> Result<String> {
        self.at(4).first_text_bytes(self.usize(0)?).map(until_nul)
    }

    fn first_text_bytes(self, length: usize) -> Result<&'a [u8]> {
        if length > LONGEST_TEXT_BYTES {
            let problem = format!("a name or path passes the limit of {LONGEST_TEXT_BYTES} bytes");
            return Err(self.corrupt(problem));
        }
        self.rest().get(..length).ok_or_else(|| self.at(length).past_the_end())
    }

    pub(super) fn text(self) -> Result<String> {
        self.text_bytes().map(until_nul)
    }

    /// The type tag of the reference at `offset`, which says what kind of record it points to.
    pub(super) fn subtype(self, offset: usize) -> Result<u8> {
        self.u8(offset + 1)
    }

    /// The offset that the reference at `offset` holds, unless it is null.
    pub(super) fn reference(self, offset: usize) -> Result<Option<usize>> {
        match (self.u8(offset)?, self.usize(offset + 4)?) {
            (1, target) => Ok(Some(target)),
            (0, 0) => Ok(None),
            _ => Err(self.corrupt("a reference holds a memory address instead of an offset")),
        }
    }

    /// The target of a reference that counts from the block's body, unless it is null.
    pub(super) fn optional(self, offset: usize) -> Result<Option<Self>> {
        Ok(self.reference(offset)?.map(|target| self.block.at(target)))
    }

    pub(super) fn follow(self, offset: usize, what: &str) -> Result<Self> {
        self.optional(offset)?.ok_or_else(|| self.corrupt(format!("it lacks {what}")))
    }

    /// `count` items that start here. The count is checked against the block.
    pub(super) fn array(
        self,
        count: usize,
        stride: usize,
        item: &'static str,
    ) -> Result<Table<'a>> {
        let room = self.rest().len() / stride;
        if count > room {
            return Err(self.corrupt(format!("it counts {count} {item}s, but has room for {room}")));
        }
        Ok(Table { first: self, count, stride, item })
    }

    /// A 32-bit count and the items behind it.
    pub(super) fn table(self, stride: usize, item: &'static str) -> Result<Table<'a>> {
        self.at(4).array(self.usize(0)?, stride, item)
    }

    pub(super) fn references(self, item: &'static str) -> Result<Table<'a>> {
        self.table(REF_BYTES, item)
    }

    pub(super) fn reference_array(self, count: usize, item: &'static str) -> Result<Table<'a>> {
        self.array(count, REF_BYTES, item)
    }
}

/// Items of one size, all within their block.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    first: Record<'a>,
    count: usize,
    stride: usize,
    item: &'static str,
}

impl<'a> Table<'a> {
    pub(super) fn len(self) -> usize {
        self.count
    }

    pub(super) fn get(self, index: usize) -> Result<Record<'a>> {
        let Self { first, count, stride, item } = self;
        if index >= count {
            return Err(Error::NoSuchIndex {
                owner: first.block.place.clone(),
                item,
                index,
                count,
            });
        }
        Ok(first.at(index * stride))
    }

    /// The target of an item that is a reference.
    pub(super) fn follow(self, index: usize) -> Result<Record<'a>> {
        let target = self.get(index)?.optional(0)?;
        target.ok_or_else(|| self.first.corrupt(format!("it lacks {} {index}", self.item)))
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Record<'a>> {
        (0..self.count).map(move |index| self.first.at(index * self.stride))
    }
}
