//! The chunks that WAV and AIFF files are made of: a tag, a size, and a body of even length.

use std::io;
use std::ops::RangeInclusive;

use crate::base::source::Source;
use crate::codec::mpeg::window::Window;

pub(super) const HEADER_BYTES: u64 = 8;
/// The file's own tag and size, and its type.
pub(super) const FILE_HEADER_BYTES: u64 = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Endian {
    Little,
    Big,
}

/// Bytes that hold numbers. A field past their end reads as 0.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(pub &'a [u8], pub Endian);

impl Fields<'_> {
    pub(super) fn u16(self, at: usize) -> u16 {
        u16::from_le_bytes(self.little_endian(at))
    }

    pub(super) fn u32(self, at: usize) -> u32 {
        u32::from_le_bytes(self.little_endian(at))
    }

    pub(super) fn u64(self, at: usize) -> u64 {
        u64::from_le_bytes(self.little_endian(at))
    }

    fn little_endian<const N: usize>(self, at: usize) -> [u8; N] {
        let mut bytes = *self.0.get(at..).and_then(<[u8]>::first_chunk).unwrap_or(&[0; N]);
        if self.1 == Endian::Big {
            bytes.reverse();
        }
        bytes
    }
}

pub(super) struct Chunk {
    pub tag: [u8; 4],
    /// As much of it as the file holds.
    pub body: Source,
    /// What a cut-off file lacks of the body.
    pub missing_bytes: u64,
}

impl Chunk {
    pub(super) fn read(&self) -> io::Result<Vec<u8>> {
        self.body.read_up_to(0..u64::MAX)
    }
}

/// Iterates over chunks, and stops at the first bytes that are not a chunk header. The stated size
/// of the whole file is ignored, since many writers get it wrong.
pub(super) struct ChunkWalker {
    file: Source,
    window: Window,
    endian: Endian,
    offset: u64,
    /// The tag of the chunk that holds the audio, whose size may be unset.
    audio_tag: Option<[u8; 4]>,
    /// Overrides the size of that chunk.
    pub audio_bytes: Option<u64>,
}

impl ChunkWalker {
    /// The chunks of a whole file.
    pub(super) fn of_file(file: &Source, endian: Endian, audio_tag: [u8; 4]) -> Self {
        Self { audio_tag: Some(audio_tag), offset: FILE_HEADER_BYTES, ..Self::new(file, endian) }
    }

    /// The chunks that `bytes` begin with.
    pub(super) fn new(bytes: &Source, endian: Endian) -> Self {
        let (file, window) = (bytes.clone(), Window::new(bytes.clone()));
        Self { file, window, endian, offset: 0, audio_tag: None, audio_bytes: None }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Chunk>> {
        let Some((tag, stated)) = self.header_at(self.offset)? else { return Ok(None) };
        let start = self.offset + HEADER_BYTES;
        let is_audio = self.audio_tag == Some(tag);
        let size = if is_audio { self.audio_size(start, stated)? } else { stated };
        let end = start + size;
        // Some writers leave out the byte that pads an odd size.
        let is_padded = size % 2 == 1 && !self.is_whole_chunk_at(end)?;
        self.offset = end + u64::from(is_padded);
        let body = self.file.window(start..end);
        Ok(Some(Chunk { tag, missing_bytes: size - body.len(), body }))
    }

    /// The true size of the audio, which begins at `start`.
    fn audio_size(&mut self, start: u64, stated: u64) -> io::Result<u64> {
        /// What writers to a pipe state in place of a size: nearly 2 GiB, or nearly 4.
        const PLACEHOLDERS: [RangeInclusive<u64>; 3] =
            [0x7F00_0000..=0x7F00_0008, 0x7FFF_0000..=0x8000_0000, 0xFFFF_0000..=0xFFFF_FFFF];
        /// Larger than any real file, and small enough that sums of sizes cannot overflow.
        const MAX_BYTES: u64 = 1 << 56;

        let rest = self.file.len() - start;
        if let Some(bytes) = self.audio_bytes.filter(|bytes| (1..MAX_BYTES).contains(bytes)) {
            return Ok(bytes);
        }
        let may_be_unset = stated == 0 || PLACEHOLDERS.iter().any(|it| it.contains(&stated));
        // In a plain WAV of over 4 GiB the size has wrapped.
        let may_have_wrapped = rest.saturating_sub(stated) > u32::MAX.into();
        let is_followed = self.is_whole_chunk_at(start + stated.next_multiple_of(2))?;
        Ok(if (may_be_unset || may_have_wrapped) && !is_followed { rest } else { stated })
    }

    fn is_whole_chunk_at(&mut self, offset: u64) -> io::Result<bool> {
        let header = self.header_at(offset)?;
        Ok(header.is_some_and(|(_, size)| offset + HEADER_BYTES + size <= self.file.len()))
    }

    fn header_at(&mut self, offset: u64) -> io::Result<Option<([u8; 4], u64)>> {
        let bytes = self.window.at(offset, HEADER_BYTES as usize)?;
        let Some(&[a, b, c, d, ref size @ ..]) = bytes.first_chunk::<8>() else { return Ok(None) };
        let is_text = [a, b, c, d].iter().all(|byte| matches!(byte, b' '..=b'~'));
        Ok(is_text.then(|| ([a, b, c, d], Fields(size, self.endian).u32(0).into())))
    }
}
