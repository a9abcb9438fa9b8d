//! FSB4 and FSB3 banks: a header, a directory of entries, then the tracks' data.
//!
//! A file may hold several banks. A track's number always counts through the whole file.

mod bank;
mod blank;
mod cipher;
mod describe;
mod entry;
mod fields;
mod file;
mod flags;
mod header;
mod placement;
pub(crate) mod write;

use std::ops::Range;

pub(crate) use bank::FsbBank;
use cipher::Cipher;
pub(crate) use entry::Entry;
pub(crate) use file::FsbFile;
pub(crate) use flags::{BankFlags, Mode};
pub(crate) use header::{BankHeader, Version};
pub(crate) use placement::Placement;

use crate::Result;
use crate::source::Source;

/// FMOD's builder starts the data, and each track's share of it, on a multiple of this.
pub(crate) const DATA_ALIGNMENT: u64 = 32;

/// Reads a part of the bank that no track can do without.
fn read_part(source: &Source, range: Range<u64>, part: &str) -> Result<Vec<u8>> {
    source.read(range, &format!("the file is cut off: {part}"))
}
