//! Reads the WAV files that the player writes, and writes plain ones for it to read.

use std::path::Path;

use crate::Pcm;

/// A RIFF WAVE file of 16-bit or float samples.
#[derive(Debug, Clone)]
pub struct Wav {
    chunks: Vec<([u8; 4], Vec<u8>)>,
}

impl Wav {
    /// Reads a file.
    #[track_caller]
    pub fn read(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        Self::parse(&std::fs::read(path).unwrap_or_else(|why| panic!("{}: {why}", path.display())))
    }

    /// Splits a file into chunks, whose lengths must add up to its own.
    pub fn parse(file: &[u8]) -> Self {
        assert_eq!((&file[..4], &file[8..12]), (&b"RIFF"[..], &b"WAVE"[..]));
        assert_eq!(word(file, 4) as usize, file.len() - 8, "the RIFF length");
        let (mut chunks, mut rest) = (Vec::new(), &file[12..]);
        while let Some(&tag) = rest.first_chunk() {
            let length = word(rest, 4) as usize;
            chunks.push((tag, rest[8..8 + length].to_vec()));
            rest = &rest[8 + length.next_multiple_of(2)..];
        }
        Self { chunks }
    }

    /// The body of the first chunk with this tag.
    pub fn chunk(&self, tag: &[u8; 4]) -> Option<&[u8]> {
        self.chunks.iter().find(|(found, _)| found == tag).map(|(_, body)| &body[..])
    }

    /// The speakers' bits, if the format is the extensible one.
    pub fn channel_mask(&self) -> Option<u32> {
        (self.format()[..2] == [0xFE, 0xFF]).then(|| word(self.format(), 20))
    }

    /// Whether samples are floats.
    pub fn is_float(&self) -> bool {
        self.format()[14] == 32
    }

    /// The samples, with a full scale of 1.
    pub fn floats(&self) -> Vec<f32> {
        if self.is_float() {
            self.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
        } else {
            self.pcm().to_f32()
        }
    }

    /// The samples. Floats are rounded and clipped.
    pub fn pcm(&self) -> Pcm {
        let (rate, channels) = (word(self.format(), 4), self.format()[2].into());
        if self.is_float() {
            Pcm::from_f32(rate, channels, &self.floats())
        } else {
            Pcm::from_le_bytes(rate, channels, self.data())
        }
    }

    fn format(&self) -> &[u8] {
        self.chunk(b"fmt ").expect("a format chunk")
    }

    fn data(&self) -> &[u8] {
        self.chunk(b"data").expect("a data chunk")
    }
}

impl Pcm {
    /// A plain 16-bit WAV file.
    pub fn to_wav(&self) -> Vec<u8> {
        let (channels, data) = (self.channels as u32, self.to_le_bytes());
        let (frame_bytes, data_bytes) = (2 * channels, data.len() as u32);
        let format =
            [16, 1 | channels << 16, self.rate, self.rate * frame_bytes, frame_bytes | 16 << 16];
        let format = format.map(u32::to_le_bytes).concat();
        let (riff_length, data_length) =
            ((36 + data_bytes).to_le_bytes(), data_bytes.to_le_bytes());
        [b"RIFF", &riff_length[..], b"WAVEfmt ", &format, b"data", &data_length, &data].concat()
    }
}

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap())
}
