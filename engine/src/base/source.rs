//! Where a bank's bytes are: memory, a file, or the caller's reader. Every read here may block.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;

use crate::base::error::{Error, Result};

/// Bytes that can be read at any offset.
pub(crate) trait Store: Send + Sync {
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()>;

    /// All the bytes, if they are in memory.
    fn as_bytes(&self) -> Option<&[u8]> {
        None
    }
}

struct Memory<T>(T);

impl<T: AsRef<[u8]> + Send + Sync> Store for Memory<T> {
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        self.0.as_ref().get(offset as usize..).unwrap_or_default().read_exact(into)
    }

    fn as_bytes(&self) -> Option<&[u8]> {
        Some(self.0.as_ref())
    }
}

impl<R: Read + Seek + Send> Store for Mutex<R> {
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        let mut reader = self.lock();
        let read = || reader.seek(SeekFrom::Start(offset)).and_then(|_| reader.read_exact(into));
        // A panic would end the loader, and leave its voices silent for ever.
        let outcome = panic::catch_unwind(AssertUnwindSafe(read));
        outcome.unwrap_or_else(|_| Err(io::Error::other("the reader panicked"))).map_err(|cause| {
            match cause.kind() {
                io::ErrorKind::UnexpectedEof => io::Error::new(
                    cause.kind(),
                    "the file has become shorter since it was opened; open it again",
                ),
                _ => cause,
            }
        })
    }
}

/// A file on disk. It is read and never memory-mapped, because builders rewrite files while they
/// play. After a rewrite every read fails, so that a sound never mixes two versions of the file.
struct DiskFile {
    file: Mutex<File>,
    version: FileVersion,
}

/// Detects that an open file has been written to. Renaming another file over it changes neither
/// field, and is harmless.
#[derive(PartialEq)]
struct FileVersion {
    bytes: u64,
    modified: Option<SystemTime>,
}

impl FileVersion {
    fn from_file(file: &File) -> io::Result<Self> {
        file.metadata().map(|file| Self { bytes: file.len(), modified: file.modified().ok() })
    }

    /// Reads from `file`, and fails if the file is no longer this version.
    fn read(&self, mut file: &File, offset: u64, into: &mut [u8]) -> io::Result<()> {
        let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(into));
        // Checked afterwards, so that a write during the read is noticed too.
        if Self::from_file(file)? != *self {
            return Err(io::Error::other(
                "the file has changed since it was opened; open it again",
            ));
        }
        read
    }
}

impl Store for DiskFile {
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        self.version.read(&self.file.lock(), offset, into)
    }
}

/// The same as a [`DiskFile`], but open only during a read.
struct ReopenedFile {
    path: PathBuf,
    version: FileVersion,
}

impl Store for ReopenedFile {
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        self.version.read(&open_file(&self.path)?, offset, into)
    }
}

fn open_file(path: &Path) -> io::Result<File> {
    // Checked before opening, because opening a pipe blocks until it has a writer.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("this is a folder, pipe or device, not a file"));
    }
    File::open(path)
}

/// Identifies an open file, reader or sequence. Unique for as long as that object exists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FileId(usize);

impl FileId {
    pub(crate) fn of<T: ?Sized>(shared: &Arc<T>) -> Self {
        Self(Arc::as_ptr(shared).addr())
    }
}

/// A byte range of a [`Store`]. Cloning or narrowing it copies no data.
#[derive(Clone)]
pub(crate) struct Source {
    store: Arc<dyn Store>,
    start: u64,
    len: u64,
}

impl Source {
    pub(crate) fn new(store: impl Store + 'static, len: u64) -> Self {
        Self { store: Arc::new(store), start: 0, len }
    }

    pub(crate) fn memory(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        let len = bytes.as_ref().len() as u64;
        Self::new(Memory(bytes), len)
    }

    pub(crate) fn reader(mut reader: impl Read + Seek + Send + 'static) -> io::Result<Self> {
        let len = reader.seek(SeekFrom::End(0))?;
        Ok(Self::new(Mutex::new(reader), len))
    }

    pub(crate) fn file(path: &Path) -> io::Result<Self> {
        let file = open_file(path)?;
        let version = FileVersion::from_file(&file)?;
        let len = version.bytes;
        Ok(Self::new(DiskFile { file: Mutex::new(file), version }, len))
    }

    pub(crate) fn reopened_file(path: &Path) -> io::Result<Self> {
        let version = FileVersion::from_file(&open_file(path)?)?;
        let len = version.bytes;
        Ok(Self::new(ReopenedFile { path: std::path::absolute(path)?, version }, len))
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    /// The file or reader that the bytes come from, or `None` if they are in memory.
    pub(crate) fn streamed_file(&self) -> Option<FileId> {
        self.as_bytes().is_none().then(|| FileId::of(&self.store))
    }

    /// The sub-range `range`, clamped to the source's length.
    pub(crate) fn window(&self, range: Range<u64>) -> Self {
        let start = range.start.min(self.len);
        let end = range.end.clamp(start, self.len);
        Self { store: Arc::clone(&self.store), start: self.start + start, len: end - start }
    }

    /// All the bytes, if they are in memory. This never blocks.
    pub(crate) fn as_bytes(&self) -> Option<&[u8]> {
        self.store.as_bytes()?.get(self.start as usize..(self.start + self.len) as usize)
    }

    /// Fills `into` from `offset`, which the caller has checked against the length.
    pub(crate) fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(into.len() as u64) > self.len {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.store.read_at(self.start + offset, into)
    }

    /// Reads `range`, clamped to the source's length, so that a size from a damaged file cannot
    /// cause a huge allocation.
    pub(crate) fn read_up_to(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let window = self.window(range);
        let mut bytes = vec![0; window.len as usize];
        window.read_at(0, &mut bytes)?;
        Ok(bytes)
    }

    /// Reads all of `range`, or returns an [`Error::Truncated`] that names `what`.
    pub(crate) fn read(&self, range: Range<u64>, what: &str) -> Result<Vec<u8>> {
        if range.end > self.len {
            let Range { start, end } = range;
            return Err(Error::Truncated { what: what.into(), start, end, available: self.len });
        }
        Ok(self.read_up_to(range)?)
    }

    /// The same bytes, held in memory.
    pub(crate) fn loaded(&self) -> io::Result<Self> {
        match self.as_bytes() {
            Some(_) => Ok(self.clone()),
            None => self.read_up_to(0..self.len).map(Self::memory),
        }
    }
}
