//! Where an output's bytes go.

use std::fmt;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::panic::AssertUnwindSafe;

pub(super) enum Sink {
    File(File),
    /// Wrapped so that the public types which hold a sink are unwind safe, as a `File` is.
    Writer(AssertUnwindSafe<Box<dyn Write + Send + Sync>>),
}

impl Sink {
    pub(super) fn writer(writer: impl Write + Send + Sync + 'static) -> Self {
        Self::Writer(AssertUnwindSafe(Box::new(writer)))
    }

    pub(super) fn rewind(&mut self) -> io::Result<()> {
        match self {
            Self::File(file) => file.rewind(),
            Self::Writer(_) => Err(io::ErrorKind::NotSeekable.into()),
        }
    }

    fn as_write(&mut self) -> &mut dyn Write {
        match self {
            Self::File(file) => file,
            Self::Writer(writer) => &mut writer.0,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.as_write().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.as_write().flush()
    }
}

impl fmt::Debug for Sink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(file) => file.fmt(f),
            Self::Writer(_) => f.write_str("Writer"),
        }
    }
}
