//! The pages of an Ogg file, as in RFC 3533.

use std::io;
use std::ops::Range;

use crc::{Algorithm, CRC_32_CKSUM, Crc, Table};
use memchr::memmem;

use crate::base::source::Source;
use crate::codec::mpeg::window::Window;
use crate::format::loose::chunks::{Endian, Fields};

const MAGIC: &[u8] = b"OggS\0";
const HEADER_BYTES: usize = 27;
const CHECKSUM_FIELD: Range<usize> = 22..26;
/// A segment of this size does not end its packet.
const FULL_SEGMENT: u8 = 255;
pub(super) const MAX_PAGE_BYTES: u64 = HEADER_BYTES as u64 + 255 + 255 * 255;

static CHECKSUM: Crc<u32, Table<16>> =
    Crc::<u32, Table<16>>::new(&Algorithm { xorout: 0, ..CRC_32_CKSUM });

/// A page whose checksum is right.
pub(super) struct Page {
    pub bytes: Range<u64>,
    /// The stream that it belongs to.
    pub serial: u32,
    pub sequence: u32,
    /// The stream's samples up to the last packet that ends here. `None` if none does.
    pub granule: Option<i64>,
    /// Whether its first piece goes on from the previous page.
    pub is_continued: bool,
    pub is_first: bool,
    pub is_last: bool,
    pub pieces: Vec<Piece>,
}

/// The part of a packet that is in one page.
pub(super) struct Piece {
    pub bytes: Range<u64>,
    pub first_byte: Option<u8>,
    pub ends_packet: bool,
}

impl Page {
    fn new(page: &[u8], offset: u64) -> Self {
        let (fields, flags) = (Fields(page, Endian::Little), page[5]);
        let mut end = HEADER_BYTES + segments(page).len();
        let pieces = segments(page).split_inclusive(|&size| size < FULL_SEGMENT).map(|sizes| {
            let start = end;
            end += total(sizes);
            Piece {
                bytes: offset + start as u64..offset + end as u64,
                first_byte: page[start..end].first().copied(),
                ends_packet: sizes.last() < Some(&FULL_SEGMENT),
            }
        });
        Self {
            bytes: offset..offset + page.len() as u64,
            serial: fields.u32(14),
            sequence: fields.u32(18),
            granule: Some(fields.u64(6).cast_signed()).filter(|&granule| granule != -1),
            is_continued: flags & 1 != 0,
            is_first: flags & 2 != 0,
            is_last: flags & 4 != 0,
            pieces: pieces.collect(),
        }
    }
}

/// The sizes of the segments of the page that `bytes` begin with, if they are all there.
fn segments(bytes: &[u8]) -> &[u8] {
    let count = bytes.get(HEADER_BYTES - 1).map_or(0, |&count| count.into());
    bytes.get(HEADER_BYTES..HEADER_BYTES + count).unwrap_or_default()
}

fn total(sizes: &[u8]) -> usize {
    sizes.iter().map(|&size| usize::from(size)).sum()
}

fn has_right_checksum(page: &[u8]) -> bool {
    let mut digest = CHECKSUM.digest();
    for part in [&page[..CHECKSUM_FIELD.start], &[0; 4], &page[CHECKSUM_FIELD.end..]] {
        digest.update(part);
    }
    digest.finalize() == Fields(page, Endian::Little).u32(CHECKSUM_FIELD.start)
}

/// Walks the pages of all streams, and passes over whatever else it meets.
pub(super) struct PageWalker {
    window: Window,
    offset: u64,
}

impl PageWalker {
    pub(super) fn new(file: &Source, offset: u64) -> Self {
        Self { window: Window::new(file.clone()), offset }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Page>> {
        loop {
            let bytes = self.window.at(self.offset, HEADER_BYTES + 255)?;
            if bytes.len() < HEADER_BYTES {
                return Ok(None);
            }
            if !bytes.starts_with(MAGIC) {
                let unsearched = bytes.len() - MAGIC.len();
                self.offset += memmem::find(bytes, MAGIC).unwrap_or(unsearched) as u64;
                continue;
            }
            let size = HEADER_BYTES + segments(bytes).len() + total(segments(bytes));
            let page = self.window.at(self.offset, size)?.get(..size);
            if let Some(page) = page.filter(|page| has_right_checksum(page)) {
                let page = Page::new(page, self.offset);
                self.offset = page.bytes.end;
                return Ok(Some(page));
            }
            // The size may be what is damaged, so the next page may lie inside it. Stepping over a
            // part of it keeps the search linear in a file that is full of false headers.
            self.offset += size.div_ceil(32) as u64;
        }
    }
}
