//! Finds the FSB5 banks inside an FMOD Studio `.bank`, a RIFF file whose chunks are not padded.

use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::codec::mpeg::window::Window;
use crate::format::fsb5::u32_at;

const RIFF_HEADER_BYTES: u64 = 12;
const CHUNK_HEADER_BYTES: u64 = 8;
/// Up to this version, the table of banks holds their offsets without their lengths.
const LAST_VERSION_WITHOUT_LENGTHS: u32 = 0x28;

pub(super) fn is_studio_bank(file: &Source) -> Result<bool> {
    let start = file.read_up_to(0..RIFF_HEADER_BYTES)?;
    Ok(start.starts_with(b"RIFF") && start.get(8..) == Some(b"FEV "))
}

/// Where each FSB5 is, in the order of its table. There may be none.
pub(super) fn bank_ranges(file: &Source) -> Result<Vec<Range<u64>>> {
    let (mut window, mut at, mut version) =
        (Window::new(file.clone()), RIFF_HEADER_BYTES, u32::MAX);
    loop {
        // A list's first chunk follows its type.
        let head = window.at(at, 20)?;
        let Some(length) = u32_at(head, 4).filter(|_| head[..4] != [0; 4]) else { break };
        let body = at + CHUNK_HEADER_BYTES..at + CHUNK_HEADER_BYTES + u64::from(length);
        let is_entered = head.get(8..12) == Some(b"PROJ") || head.get(12..16) == Some(b"SNDH");
        at = body.end;
        match &head[..4] {
            b"FMT " => version = u32_at(head, 8).unwrap_or(version),
            b"LIST" if is_entered => at = body.start + 4,
            b"SNDH" => {
                let table = file.read(body, "the file is cut off: its table of FSB5 banks")?;
                return Ok(parse_table(&table, version));
            }
            b"SND " => return Err(no_table()),
            _ => {}
        }
    }
    // With no table it is a `.fev` file of events alone, unless it ends early.
    let stated_end = 8 + u64::from(u32_at(window.at(0, 8)?, 4).unwrap_or(0));
    if stated_end > file.len() {
        let what = "the file is cut off: the FMOD Studio bank".into();
        return Err(Error::Truncated { what, start: 0, end: stated_end, available: file.len() });
    }
    if at < stated_end || at > file.len() + 1 { Err(no_table()) } else { Ok(Vec::new()) }
}

fn no_table() -> Error {
    Error::corrupt("the FMOD Studio bank", "its chunks lead to no table of FSB5 banks (SNDH)")
}

fn parse_table(table: &[u8], version: u32) -> Vec<Range<u64>> {
    let entry_bytes = if version <= LAST_VERSION_WITHOUT_LENGTHS { 4 } else { 8 };
    let entries = table.get(4..).unwrap_or_default().chunks_exact(entry_bytes);
    let range = |entry| {
        let start = u64::from(u32_at(entry, 0)?);
        Some(start..u32_at(entry, 4).map_or(u64::MAX, |length| start + u64::from(length)))
    };
    entries.filter_map(range).collect()
}
