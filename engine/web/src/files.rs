//! The files that the host has been given, and which of them a path means.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::iter::zip;
use std::path::Path;

use serde::Deserialize;

use crate::host;

#[derive(Deserialize)]
pub struct HostFile {
    id: u32,
    /// As much of its path as the browser tells: often only its name.
    pub path: String,
    size: u64,
}

/// Opens the file whose path ends most like `path`. Files that were chosen one by one have lost
/// their folders, so the name alone is enough. Case is ignored, as on a Wii disc.
pub fn open(files: &[HostFile], path: &Path) -> io::Result<Reader> {
    let path = path.to_string_lossy();
    let likeness = |file: &HostFile| {
        let pairs = zip(file.path.rsplit('/'), path.rsplit('/'));
        (
            file.path == path,
            pairs.take_while(|(own, wanted)| own.eq_ignore_ascii_case(wanted)).count(),
        )
    };
    let best = files.iter().map(likeness).max();
    let mut candidates =
        files.iter().filter(|file| best > Some((false, 0)) && Some(likeness(file)) == best);
    match (candidates.next(), candidates.next()) {
        (Some(file), None) => Ok(Reader { id: file.id, size: file.size, position: 0 }),
        (None, _) => Err(io::Error::new(
            ErrorKind::NotFound,
            "no such file was given; open it together with the archive",
        )),
        _ => Err(io::Error::other(
            "several of the given files have this name; open the game's folder",
        )),
    }
}

pub struct Reader {
    id: u32,
    size: u64,
    position: u64,
}

impl Read for Reader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.size.saturating_sub(self.position).min(into.len() as u64) as usize;
        host::read(self.id, self.position, &mut into[..count])?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
