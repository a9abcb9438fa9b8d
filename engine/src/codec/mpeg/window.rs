//! A buffered view of a track's bytes, for walking through them.

use std::io;

use crate::base::source::Source;

const BUFFER_BYTES: u64 = 64 << 10;

pub(crate) struct Window {
    source: Source,
    start: u64,
    buffer: Vec<u8>,
}

/// A clone starts with an empty buffer, so that saving a position in a scan is cheap.
impl Clone for Window {
    fn clone(&self) -> Self {
        Self::new(self.source.clone())
    }
}

impl Window {
    pub(crate) fn new(source: Source) -> Self {
        Self { source, start: 0, buffer: Vec::new() }
    }

    pub(crate) fn len(&self) -> u64 {
        self.source.len()
    }

    /// The bytes from `offset` on: at least `wanted` of them, unless the track ends first.
    pub(crate) fn at(&mut self, offset: u64, wanted: usize) -> io::Result<&[u8]> {
        let offset = offset.min(self.len());
        if self.source.as_bytes().is_some() {
            return Ok(&self.source.as_bytes().unwrap_or_default()[offset as usize..]);
        }
        let end = (offset + wanted as u64).min(self.len());
        if offset < self.start || end > self.start + self.buffer.len() as u64 {
            self.buffer = self.source.read_up_to(offset..offset + BUFFER_BYTES)?;
            self.start = offset;
        }
        Ok(&self.buffer[(offset - self.start) as usize..])
    }
}
