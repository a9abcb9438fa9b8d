//! FSB4 and FSB3 banks: a header, a directory of entries, then the tracks' data.
//!
//! A file may hold several banks. A track's number always counts through the whole file.

pub(crate) mod bank;
mod blank;
pub(crate) mod cipher;
mod describe;
pub(crate) mod entry;
mod fields;
pub(crate) mod file;
pub(crate) mod flags;
mod game;
pub(crate) mod header;
pub(crate) mod placement;
pub(crate) mod write;

use std::ops::Range;

use crate::base::error::Result;
use crate::base::source::Source;

/// FMOD's builder starts the data, and each track's share of it, on a multiple of this.
pub(crate) const DATA_ALIGNMENT: u64 = 32;

/// Reads the header or the directory. Truncation there is an error for the whole bank.
fn read_part(source: &Source, range: Range<u64>, part: &str) -> Result<Vec<u8>> {
    source.read(range, &format!("the file is cut off: {part}"))
}
