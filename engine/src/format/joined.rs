//! Sources that are made of other sources, and hold no copy of their bytes.

use std::io;

use crate::base::source::{Source, Store};

/// `len` bytes of `pattern`, over and over. The pattern must not be empty.
pub(crate) fn repeated(pattern: Vec<u8>, len: u64) -> Source {
    Source::new(Repeated(pattern), len)
}

struct Repeated(Vec<u8>);

impl Store for Repeated {
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        let pattern = self.0.iter().cycle().skip((offset % self.0.len() as u64) as usize);
        into.iter_mut().zip(pattern).for_each(|(byte, &value)| *byte = value);
        Ok(())
    }
}

/// A concatenation of sources.
#[derive(Default)]
pub(crate) struct Joined {
    /// Each part, and where it starts. None is empty.
    parts: Vec<(u64, Source)>,
}

impl Joined {
    pub(crate) fn len(&self) -> u64 {
        self.parts.last().map_or(0, |(start, part)| start + part.len())
    }

    pub(crate) fn push(&mut self, part: Source) {
        if part.len() > 0 {
            self.parts.push((self.len(), part));
        }
    }

    /// Appends zeros until the length is a multiple of `multiple`.
    pub(crate) fn pad_to(&mut self, multiple: u64) {
        self.push(repeated(vec![0], self.len().next_multiple_of(multiple) - self.len()));
    }

    pub(crate) fn finish(self) -> Source {
        let len = self.len();
        Source::new(self, len)
    }
}

impl Store for Joined {
    fn read_at(&self, mut offset: u64, mut into: &mut [u8]) -> io::Result<()> {
        let first = self.parts.partition_point(|(start, part)| start + part.len() <= offset);
        for (start, part) in &self.parts[first..] {
            if into.is_empty() {
                break;
            }
            let count = (start + part.len() - offset).min(into.len() as u64);
            let (own, rest) = into.split_at_mut(count as usize);
            part.read_at(offset - start, own)?;
            (offset, into) = (offset + count, rest);
        }
        Ok(())
    }
}

/// Reads a source once, from its start to its end.
pub(crate) struct SourceReader(pub Source);

impl io::Read for SourceReader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.0.len().min(into.len() as u64);
        self.0.read_at(0, &mut into[..count as usize])?;
        self.0 = self.0.window(count..u64::MAX);
        Ok(count as usize)
    }
}
