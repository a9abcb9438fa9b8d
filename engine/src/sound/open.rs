//! Opening a bank, from wherever its bytes are.

use std::io::{self, Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::host_files::HostFiles;
use crate::base::source::Source;
use crate::codec::mpeg::decoder::MpegDecoder;
use crate::format::container::OpenRequest;
use crate::format::containers::open_container;
use crate::sound::bank::{Bank, Origin};

/// How to open a [`Bank`] that needs more than its path. The format is detected from the content.
///
/// Opening waits for the disk, so any thread but the audio thread may do it.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct OpenOptions {
    key: Option<Vec<u8>>,
    root: Option<PathBuf>,
    start: u64,
    end: Option<u64>,
    reopens: bool,
    banks_only: bool,
    decoder: MpegDecoder,
}

impl OpenOptions {
    /// The options for a whole file that is not encrypted.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the key of an encrypted FSB bank. It is ignored for a bank that is not encrypted.
    pub fn key(self, key: impl Into<Vec<u8>>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// Sets the game's folder. A Wii archive's external files must be inside it.
    pub fn root(self, folder: impl Into<PathBuf>) -> Self {
        Self { root: Some(folder.into()), ..self }
    }

    /// Opens only these bytes of a larger file.
    pub fn range(self, bytes: Range<u64>) -> Self {
        Self { start: bytes.start, end: Some(bytes.end), ..self }
    }

    /// Opens the bank that begins at this byte of a larger file.
    pub fn offset(self, start: u64) -> Self {
        Self { start, end: None, ..self }
    }

    /// Reopens the file for each read. On Windows, a file that is kept open stops a builder from
    /// renaming a new file over it.
    ///
    /// Reads fail once the file has been replaced, so [`load`](Bank::load) the tracks that must
    /// play on.
    pub fn reopen_for_each_read(self) -> Self {
        Self { reopens: true, ..self }
    }

    /// Refuses a WAV, an MP3 or any other [loose audio](crate::Format::is_loose_audio) as
    /// [`Error::NotABank`], from its first bytes. This is for searching a folder.
    pub fn banks_only(self) -> Self {
        Self { banks_only: true, ..self }
    }

    /// Sets the decoder for the bank's MPEG tracks, wherever they are played, exported or checked.
    pub fn decoder(self, decoder: MpegDecoder) -> Self {
        Self { decoder, ..self }
    }

    /// Opens a file, and reads its directory.
    ///
    /// # Errors
    /// [`Error::Io`] if the file cannot be opened or read, and [`Error::Truncated`] if the range
    /// lies outside it. Other variants say that the format is unknown, that the key is missing or
    /// wrong, or that the directory is damaged or over a limit.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Bank> {
        let open = if self.reopens { Source::reopened_file } else { Source::file };
        self.open_source(open(path.as_ref())?, Some(path.as_ref()), None)
    }

    /// Opens a bank in memory, without copying it unless it is encrypted.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn open_bytes(&self, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Bank> {
        self.open_source(Source::memory(bytes), None, None)
    }

    /// Opens a bank through the caller's reader, which is never called from the audio thread.
    ///
    /// # Errors
    /// As [`OpenOptions::open`].
    pub fn open_reader(&self, reader: impl Read + Seek + Send + 'static) -> Result<Bank> {
        self.open_source(Source::reader(reader)?, None, None)
    }

    /// Opens the bank at `path` in the caller's own file system. `open` is asked for that path, and
    /// later for the files that go with the bank: a `.mus` file, or a Wii archive's streams. The
    /// path of a stream is relative, and has no `..`. For a file that is not there, `open` returns
    /// [`io::ErrorKind::NotFound`].
    ///
    /// # Errors
    /// As [`OpenOptions::open`].
    pub fn open_with<R: Read + Seek + Send + 'static>(
        &self,
        path: impl AsRef<Path>,
        open: impl Fn(&Path) -> io::Result<R> + Send + Sync + 'static,
    ) -> Result<Bank> {
        let files = HostFiles::new(open);
        self.open_source(files.open(path.as_ref())?, Some(path.as_ref()), Some(files))
    }

    fn open_source(
        &self,
        whole: Source,
        path: Option<&Path>,
        host_files: Option<HostFiles>,
    ) -> Result<Bank> {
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
        let request = OpenRequest {
            source,
            path,
            key: self.key.as_deref(),
            root: self.root.as_deref(),
            host_files: host_files.as_ref(),
            banks_only: self.banks_only,
        };
        let container = open_container(&request)?;
        Ok(Bank::new(
            container,
            Origin {
                path: path.map(Path::to_owned),
                offset: start,
                host_files,
                decoder: self.decoder,
            },
        ))
    }
}

impl Bank {
    /// Opens a file. [`OpenOptions`] takes a key, a range or a game's folder.
    ///
    /// # Errors
    /// As [`OpenOptions::open`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        OpenOptions::new().open(path)
    }

    /// Opens a bank in memory, without copying it.
    ///
    /// # Errors
    /// As [`OpenOptions::open`].
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        OpenOptions::new().open_bytes(bytes)
    }

    /// Opens a bank through the caller's reader, which is never called from the audio thread.
    ///
    /// # Errors
    /// As [`OpenOptions::open`].
    pub fn from_reader(reader: impl Read + Seek + Send + 'static) -> Result<Self> {
        OpenOptions::new().open_reader(reader)
    }
}
