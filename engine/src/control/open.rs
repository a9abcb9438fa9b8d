//! Opening a bank, from wherever its bytes are.

use std::io::{Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{Bank, Contents};
use crate::format::fsb::FsbFile;
use crate::format::wii::{Place, WiiFile};
use crate::source::Source;
use crate::{Error, Result};

/// How to open a [`Bank`] that needs more than its path. The format is told by content.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct OpenOptions {
    key: Option<Vec<u8>>,
    root: Option<PathBuf>,
    start: u64,
    end: Option<u64>,
    reopens: bool,
}

impl OpenOptions {
    /// A whole file that is not encrypted.
    pub fn new() -> Self {
        Self::default()
    }

    /// The key of an encrypted FSB bank. A bank that is not encrypted opens as if there were none.
    pub fn key(self, key: impl Into<Vec<u8>>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// The game's folder, which a Wii archive's external files must be inside.
    pub fn root(self, folder: impl Into<PathBuf>) -> Self {
        Self { root: Some(folder.into()), ..self }
    }

    /// The bank is these bytes of a larger file.
    pub fn range(self, bytes: Range<u64>) -> Self {
        Self { start: bytes.start, end: Some(bytes.end), ..self }
    }

    /// The bank begins at this byte of a larger file.
    pub fn offset(self, start: u64) -> Self {
        Self { start, end: None, ..self }
    }

    /// Opens the file for each read instead of keeping it open, which on Windows would stop a
    /// builder from renaming a new file over it. Reads fail once the file has been replaced, so
    /// [`load`](Bank::load) the tracks that must play on.
    pub fn reopen_for_each_read(self) -> Self {
        Self { reopens: true, ..self }
    }

    /// Opens a file, and reads its directory.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Bank> {
        let open = if self.reopens { Source::reopened_file } else { Source::file };
        self.open_source(open(path.as_ref())?, Some(path.as_ref()))
    }

    /// Opens a bank in memory, without copying it unless it is encrypted.
    pub fn open_bytes(&self, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Bank> {
        self.open_source(Source::memory(bytes), None)
    }

    /// Opens a bank through the caller's reader, which is never called from the audio thread.
    pub fn open_reader(&self, reader: impl Read + Seek + Send + 'static) -> Result<Bank> {
        self.open_source(Source::reader(reader)?, None)
    }

    fn open_source(&self, whole: Source, path: Option<&Path>) -> Result<Bank> {
        let (start, end) = (self.start, self.end.unwrap_or(whole.len().max(self.start)));
        if start > end || end > whole.len() {
            return Err(Error::Truncated {
                what: "the bank".into(),
                start,
                end,
                available: whole.len(),
            });
        }
        let source = whole.window(start..end);
        let magic = source.read_up_to(0..4)?;
        let contents = if WiiFile::recognises(&magic) {
            Contents::Wii(WiiFile::open(source, self.place(path))?)
        } else {
            Contents::Fsb(FsbFile::open(source, self.key.as_deref())?)
        };
        Ok(Bank::new(contents, path.map(Path::to_owned), start))
    }

    fn place(&self, path: Option<&Path>) -> Place {
        Place {
            folder: path.and_then(Path::parent).map(|folder| Path::new(".").join(folder)),
            root: self.root.clone(),
            name: path.and_then(Path::file_stem).unwrap_or_default().to_string_lossy().into_owned(),
        }
    }
}
