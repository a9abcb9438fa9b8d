//! Builds FSB5 banks and FMOD Studio `.bank` files. It shares no code with the engine's reader.

mod codecs;
mod damage;
mod fadpcm;
mod studio;
pub mod vorbis;

pub use codecs::every_codec;
pub use damage::{KEY, damaged, every_form};
pub use studio::{StudioForm, studio_bank};

use crate::Pcm;

/// The numbers of the header's codec field.
#[expect(missing_docs, reason = "each is its codec's name")]
pub mod codec {
    pub const PCM_8: u32 = 1;
    pub const PCM_16: u32 = 2;
    pub const PCM_24: u32 = 3;
    pub const PCM_32: u32 = 4;
    pub const PCM_FLOAT: u32 = 5;
    pub const DSP: u32 = 6;
    pub const IMA: u32 = 7;
    pub const VAG: u32 = 8;
    pub const XMA: u32 = 10;
    pub const MPEG: u32 = 11;
    pub const VORBIS: u32 = 15;
    pub const FADPCM: u32 = 16;
}

const RATES: [u32; 11] =
    [4000, 8000, 11_000, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000, 96_000];

/// A track: its entry, its data, and the samples that the data holds.
#[derive(Debug, Clone)]
pub struct Track {
    /// One of [`codec`]. A bank takes its first track's.
    pub codec: u32,
    /// The bank flags that this data is meant for.
    pub bank_flags: u32,
    /// Any bytes but 0.
    pub name: Vec<u8>,
    /// The stated length, in samples per channel.
    pub samples: u32,
    /// The stated rate. It gets a chunk unless the entry has a number for it.
    pub rate: u32,
    /// The stated channel count, likewise.
    pub channels: u8,
    /// Each further chunk's type and body.
    pub chunks: Vec<(u32, Vec<u8>)>,
    /// The coded audio.
    pub data: Vec<u8>,
    /// What `data` decoded to when it was made.
    pub decoded: Pcm,
    /// The 16-bit steps by which a right decoder may differ from `decoded`.
    pub tolerance: u16,
}

impl Track {
    /// A track with no chunks, whose `data` holds `decoded` exactly.
    pub fn new(codec: u32, data: Vec<u8>, decoded: Pcm) -> Self {
        Self {
            codec,
            bank_flags: 0,
            name: b"track".into(),
            samples: decoded.frames() as u32,
            rate: decoded.rate,
            channels: decoded.channels as u8,
            chunks: Vec::new(),
            data,
            decoded,
            tolerance: 0,
        }
    }

    /// Changes any fields.
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// Sets the name.
    pub fn named(self, name: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Appends a chunk.
    pub fn with_chunk(self, kind: u32, body: impl Into<Vec<u8>>) -> Self {
        self.with(|track| track.chunks.push((kind, body.into())))
    }

    /// Appends a loop's first and last sample.
    pub fn with_loop(self, start: u32, end: u32) -> Self {
        self.with_chunk(3, words(&[start, end]))
    }

    /// Appends a table of named startpoints.
    pub fn with_startpoints(self, points: &[(u32, &str)]) -> Self {
        let record = |&(sample, name): &(u32, &str)| {
            [&words(&[sample]), name.as_bytes(), &[0; 256]].concat()[..260].to_vec()
        };
        self.with_chunk(4, Vec::from_iter(points.iter().flat_map(record)))
    }

    /// A bank of this track alone.
    pub fn bank(&self) -> Vec<u8> {
        Fsb5::new([self.clone()]).bytes()
    }

    fn entry(&self, data_offset: usize) -> Vec<u8> {
        let rate = RATES.iter().position(|&rate| rate == self.rate);
        let channels = [1, 2, 6, 8].iter().position(|&channels| channels == self.channels);
        let mut chunks = Vec::new();
        chunks.extend(channels.is_none().then(|| (1, vec![self.channels])));
        chunks.extend(rate.is_none().then(|| (2, words(&[self.rate]))));
        chunks.extend(self.chunks.iter().cloned());
        let fields = u64::from(!chunks.is_empty())
            | (rate.unwrap_or(8) as u64) << 1
            | (channels.unwrap_or(0) as u64) << 5
            | (data_offset as u64 / 32) << 7
            | u64::from(self.samples) << 34;
        let mut bytes = fields.to_le_bytes().to_vec();
        for (place, (kind, body)) in chunks.iter().enumerate() {
            let has_next = u32::from(place + 1 < chunks.len());
            bytes.extend(words(&[has_next | (body.len() as u32) << 1 | kind << 25]));
            bytes.extend(body);
        }
        bytes
    }
}

/// A bank.
#[derive(Debug, Clone)]
pub struct Fsb5 {
    /// Of the header.
    pub version: u32,
    /// Whether there is a table of names.
    pub has_names: bool,
    /// At least one, all in one codec.
    pub tracks: Vec<Track>,
}

impl Fsb5 {
    /// A bank of version 1, with names.
    pub fn new(tracks: impl IntoIterator<Item = Track>) -> Self {
        Self { version: 1, has_names: true, tracks: Vec::from_iter(tracks) }
    }

    /// The whole bank.
    pub fn bytes(&self) -> Vec<u8> {
        let (mut directory, mut offsets, mut text, mut data) = (vec![], vec![], vec![], vec![]);
        for track in &self.tracks {
            directory.extend(track.entry(data.len()));
            offsets.push((4 * self.tracks.len() + text.len()) as u32);
            text.extend(track.name.iter().chain([&0]));
            data.extend(&track.data);
            data.resize(data.len().next_multiple_of(32), 0);
        }
        let mut names = if self.has_names { [words(&offsets), text].concat() } else { Vec::new() };
        let header_bytes = if self.version == 0 { 64 } else { 60 };
        let head_bytes = header_bytes + directory.len() + names.len();
        let padded = if self.has_names { &mut names } else { &mut directory };
        padded.extend(vec![0; head_bytes.next_multiple_of(32) - head_bytes]);

        let Track { codec, bank_flags, .. } = self.tracks[0];
        let lengths = [self.tracks.len(), directory.len(), names.len(), data.len()];
        let mut header = [&b"FSB5"[..], &words(&[self.version])].concat();
        header.extend(words(&lengths.map(|length| length as u32)));
        header.extend(words(&[codec, (codec == codec::VORBIS).into(), bank_flags]));
        header.resize(header_bytes, 0);
        [header, directory, names, data].concat()
    }
}

/// Little-endian 32-bit numbers.
pub fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}
