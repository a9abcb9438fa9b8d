//! Waves and streams.

use super::layout::{Body, block_bytes, container, record, reference, table, zeros};
use crate::Pcm;
use crate::adpcm::{Channel, dsp};

/// The Wii's encodings, by their codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Coding {
    /// Signed bytes.
    Pcm8 = 0,
    /// Big-endian words.
    Pcm16 = 1,
    /// DSP-ADPCM.
    Dsp = 2,
}

impl Coding {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Pcm8, Self::Pcm16, Self::Dsp];

    fn encode(self, samples: &[i16]) -> Channel {
        let each = samples.iter();
        match self {
            Self::Pcm8 => Channel {
                bytes: each.clone().map(|sample| sample.to_be_bytes()[0]).collect(),
                decoded: each.map(|sample| sample & !0xFF).collect(),
            },
            Self::Pcm16 => Channel {
                bytes: each.flat_map(|sample| sample.to_be_bytes()).collect(),
                decoded: samples.into(),
            },
            Self::Dsp => dsp::encode(samples),
        }
    }

    fn address(self, sample: usize) -> usize {
        if self == Self::Dsp { sample / 14 * 16 + sample % 14 + 2 } else { sample }
    }

    fn samples_in(self, bytes: usize) -> usize {
        match self {
            Self::Pcm8 => bytes,
            Self::Pcm16 => bytes / 2,
            Self::Dsp => bytes / 8 * 14,
        }
    }
}

/// Encoded audio, which can be stored as a wave or as a stream.
#[derive(Debug, Clone)]
pub struct Wave {
    coding: Coding,
    channels: Vec<Channel>,
    /// What it must decode to.
    pub decoded: Pcm,
    /// The first sample of its loop.
    pub loop_start: Option<usize>,
}

impl Wave {
    /// Encodes `pcm`, to play once.
    pub fn new(coding: Coding, pcm: &Pcm) -> Self {
        let channels =
            Vec::from_iter((0..pcm.channels).map(|c| coding.encode(&pcm.pick(&[c]).samples)));
        let decoded =
            Pcm::from_fn(pcm.rate, pcm.channels, pcm.frames(), |n, c| channels[c].decoded[n]);
        Self { coding, channels, decoded, loop_start: None }
    }

    /// Loops it from `start` to its end.
    pub fn looping(self, start: usize) -> Self {
        Self { loop_start: Some(start), ..self }
    }

    /// The bytes that the records of waves and streams both begin with.
    fn shape(&self) -> Vec<u8> {
        let flags =
            [self.coding as u8, self.loop_start.is_some().into(), self.channels.len() as u8];
        record![flags, self.decoded.rate.to_be_bytes()[1..]]
    }

    /// The channels, one after another.
    pub(super) fn data(&self) -> Vec<u8> {
        self.channels.iter().flat_map(|channel| &channel.bytes).copied().collect()
    }

    /// The wave record, for data at `location`.
    pub(super) fn record(&self, location: usize) -> Vec<u8> {
        let mut body = Body::new(0x1C);
        let channels = Vec::from_iter(self.channels.iter().enumerate().map(|(index, channel)| {
            let adpcm =
                if self.coding == Coding::Dsp { body.put(&dsp::record(channel)) } else { 0 };
            body.put(&record![index * channel.bytes.len(), adpcm, [0x0100_0000_u32; 4], 0])
        }));
        let channels = body.put(&record![channels]);
        let addresses = [self.loop_start.unwrap_or(0), self.decoded.frames() - 1];
        let addresses = addresses.map(|sample| self.coding.address(sample));
        body.finish(&record![self.shape(), zeros(2), addresses, channels, location])
    }

    /// A loose wave. Its record has a wrong location for the data, as those of most fan tools do.
    pub fn rwav(&self) -> Vec<u8> {
        container("RWAV", 2, &[("INFO", &self.record(48)), ("DATA", &self.data())])
    }

    /// A stream in blocks of 1,024 bytes, with a track for each pair of channels.
    pub fn stream(self) -> Stream {
        let channels = Vec::from_iter(0..self.channels.len() as u8);
        let tracks = channels.chunks(2).map(|pair| (pair.to_vec(), 127, 64)).collect();
        Stream { wave: self, block_bytes: 1024, skip_bytes: 0, tracks }
    }
}

/// A wave archive.
pub fn rwar(waves: &[Wave]) -> Vec<u8> {
    let mut data = Body::new(24);
    let item = |rwav: Vec<u8>| record![reference(0, 8 + data.put(&rwav)), rwav.len()];
    let items = table(waves.iter().map(Wave::rwav).map(item).collect());
    container("RWAR", 0, &[("TABL", &items), ("DATA", &data.finish(&[]))])
}

/// How a wave is stored as a stream.
#[derive(Debug, Clone)]
pub struct Stream {
    /// Its audio.
    pub wave: Wave,
    /// The size of one channel's block.
    pub block_bytes: usize,
    /// The size of the gap before each row of blocks.
    pub skip_bytes: usize,
    /// The channels, volume and pan of each track.
    pub tracks: Vec<(Vec<u8>, u8, u8)>,
}

impl Stream {
    /// The file. It has no ADPC block, which a player must not trust anyway.
    pub fn rstm(&self) -> Vec<u8> {
        let audio_start = 0x40 + block_bytes(&self.head(0)) + 0x20;
        let blocks = [("HEAD", &self.head(audio_start)[..]), ("ADPC", &[]), ("DATA", &self.data())];
        container("RSTM", 0, &blocks)
    }

    /// The file in version 0.1, which has no slots, references or tracks.
    pub fn rstm_0_1(&self) -> Vec<u8> {
        let mut adpcm = Vec::from_iter(self.wave.channels.iter().map(dsp::record));
        adpcm.iter_mut().for_each(|record| record.resize(0x30, 0));
        let (audio_start, data) = (0x48 + 0x30 * adpcm.len() + 0x20, self.data());
        let head = record![b"HEAD", 8, self.record(audio_start)[..0x30], adpcm];
        let blocks = record![head, b"DATA", 8 + data.len(), data];
        record![b"RSTM", [0xFE_u8, 0xFF, 0, 1], 0x10 + blocks.len(), [0x10_u16, 2], blocks]
    }

    fn data(&self) -> Vec<u8> {
        let mut data = zeros(24);
        for row in 0..self.rows() {
            data.extend(vec![0x55; self.skip_bytes]);
            for channel in &self.wave.channels {
                let block = channel.bytes.chunks(self.block_bytes).nth(row).unwrap();
                data.extend(block);
                data.extend(vec![0x55; block.len().next_multiple_of(32) - block.len()]);
            }
        }
        data
    }

    fn rows(&self) -> usize {
        self.wave.channels[0].bytes.len().div_ceil(self.block_bytes)
    }

    fn record(&self, audio_start: usize) -> Vec<u8> {
        let (wave, rows) = (&self.wave, self.rows());
        let (samples, block_samples) =
            (wave.decoded.frames(), wave.coding.samples_in(self.block_bytes));
        let last_bytes = wave.channels[0].bytes.len() - (rows - 1) * self.block_bytes;
        record![
            wave.shape(),
            self.skip_bytes as u16,
            [
                wave.loop_start.unwrap_or(0),
                samples,
                audio_start,
                rows,
                self.block_bytes,
                block_samples
            ],
            [
                last_bytes,
                samples - (rows - 1) * block_samples,
                last_bytes.next_multiple_of(32),
                0,
                0
            ],
        ]
    }

    fn head(&self, audio_start: usize) -> Vec<u8> {
        let (wave, mut body) = (&self.wave, Body::new(24));
        let stream = body.link(&self.record(audio_start));

        let has_levels = self.tracks.iter().any(|(_, volume, pan)| (*volume, *pan) != (127, 64));
        let tracks = Vec::from_iter(self.tracks.iter().map(|(channels, volume, pan)| {
            let levels = if has_levels { record![volume, pan, zeros(6)] } else { Vec::new() };
            body.link(&record![levels, channels.len() as u8, channels])
        }));
        let tracks = body.link(&record![[tracks.len() as u8, has_levels.into(), 0, 0], tracks]);

        let channels = Vec::from_iter(wave.channels.iter().map(|channel| {
            let adpcm = body.link(&dsp::record(channel));
            body.link(&adpcm)
        }));
        let channels = body.link(&record![[channels.len() as u8, 0, 0, 0], channels]);
        body.finish(&record![stream, tracks, channels])
    }
}
