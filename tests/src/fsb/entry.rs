//! One track's directory entry. Every field is public, so that a test can make it wrong.

use super::mode;
use crate::Pcm;

/// A track: its entry, its data, and the samples that the data holds.
#[derive(Debug, Clone)]
pub struct Entry {
    /// Up to 30 bytes, which need not be text.
    pub name: Vec<u8>,
    /// The stated length, in samples per channel.
    pub samples: u32,
    /// The loop's first sample.
    pub loop_start: u32,
    /// The loop's last sample.
    pub loop_end: u32,
    /// Bits from [`mode`].
    pub mode: u32,
    /// In hertz.
    pub rate: u32,
    /// 255 is unity.
    pub volume: u16,
    /// 128 is the centre.
    pub pan: u16,
    /// 0 is the highest.
    pub priority: u16,
    /// The stated channel count.
    pub channels: u16,
    /// The 3D minimum and maximum distance.
    pub distances: [f32; 2],
    /// What the codec keeps behind the entry.
    pub codec_extras: Vec<u8>,
    /// Samples and names. Unless empty, they are written whatever the mode says.
    pub startpoints: Vec<(u32, Vec<u8>)>,
    /// The coded audio.
    pub data: Vec<u8>,
    /// Where each MPEG frame begins in `data`, in stored order.
    pub frame_offsets: Vec<usize>,
    /// The bank flags that this data is meant for.
    pub bank_flags: u32,
    /// What `data` decoded to when it was made.
    pub decoded: Pcm,
    /// The 16-bit steps by which a right decoder may differ from `decoded`.
    pub tolerance: u16,
}

impl Entry {
    /// A track of `codec_mode` with a builder's usual values in every other field.
    pub fn new(codec_mode: u32, data: Vec<u8>, decoded: Pcm) -> Self {
        let channel_mode = match decoded.channels {
            1 => mode::MONO,
            2 => mode::STEREO,
            _ => mode::MULTICHANNEL,
        };
        Self {
            name: b"track.wav".to_vec(),
            samples: decoded.frames() as u32,
            loop_start: 0,
            loop_end: decoded.frames().saturating_sub(1) as u32,
            mode: codec_mode | channel_mode,
            rate: decoded.rate,
            volume: 255,
            pan: 128,
            priority: 128,
            channels: decoded.channels as u16,
            distances: [1.0, 10_000.0],
            codec_extras: Vec::new(),
            startpoints: Vec::new(),
            data,
            frame_offsets: Vec::new(),
            bank_flags: 0,
            decoded,
            tolerance: 0,
        }
    }

    /// Changes any field in passing.
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// Sets the name.
    pub fn named(self, name: impl AsRef<[u8]>) -> Self {
        Self { name: name.as_ref().to_vec(), ..self }
    }

    /// Adds mode bits.
    pub fn with_mode(self, bits: u32) -> Self {
        Self { mode: self.mode | bits, ..self }
    }

    /// Sets the loop's first and last sample, but no loop bit.
    pub fn with_loop(self, loop_start: u32, loop_end: u32) -> Self {
        Self { loop_start, loop_end, ..self }
    }

    /// Sets startpoints, all named `startpoint` as in LittleBigPlanet, and their mode bit.
    pub fn with_startpoints(self, samples: &[u32]) -> Self {
        self.with_named_startpoints(&Vec::from_iter(samples.iter().map(|&at| (at, "startpoint"))))
    }

    /// Sets startpoints and their mode bit.
    pub fn with_named_startpoints(self, points: &[(u32, impl AsRef<[u8]>)]) -> Self {
        let startpoints = points.iter().map(|(at, name)| (*at, name.as_ref().to_vec())).collect();
        Self { startpoints, ..self }.with_mode(mode::STARTPOINTS)
    }

    /// A second entry for the same data. It belongs straight after this one.
    pub fn duplicate(&self) -> Self {
        self.clone().with_mode(mode::DUPLICATE)
    }

    /// A builder's mistake: an ID3v2 tag of `bytes` in all before the frames.
    pub fn with_tag(self, bytes: usize) -> Self {
        self.with_tag_before(0, bytes)
    }

    /// As [`Self::with_tag`], before the MPEG frame at this place in the stored order.
    pub fn with_tag_before(mut self, index: usize, bytes: usize) -> Self {
        let mut tag = b"ID3\x03\0\0".to_vec();
        tag.extend([21, 14, 7, 0].map(|shift| ((bytes - 10) >> shift & 127) as u8));
        tag.resize(bytes, 0);
        let at = self.frame_offsets[index];
        self.data.splice(at..at, tag);
        self.frame_offsets[index..].iter_mut().for_each(|offset| *offset += bytes);
        self
    }

    /// A builder's mistake: each of the track's `streams` begins with its own tag of `bytes`.
    pub fn with_tag_on_each(self, streams: usize, bytes: usize) -> Self {
        (0..streams).fold(self, |track, index| track.with_tag_before(index, bytes))
    }

    /// A builder's mistake: the MPEG frame at this place in the stored order is wiped out.
    pub fn with_damaged_frame(mut self, index: usize) -> Self {
        self.data[self.frame_offsets[index]..self.frame_offsets[index + 1]].fill(0x55);
        self
    }

    /// The whole entry. FSB 3.0's is `short`: it ends after the channel count.
    pub(super) fn bytes(&self, short: bool) -> Vec<u8> {
        let mut bytes = vec![0; 2];
        bytes.extend(field(&self.name, 30));
        let data_bytes = self.data.len() as u32;
        let words =
            [self.samples, data_bytes, self.loop_start, self.loop_end, self.mode, self.rate];
        bytes.extend(words.map(u32::to_le_bytes).concat());
        bytes.extend(
            [self.volume, self.pan, self.priority, self.channels].map(u16::to_le_bytes).concat(),
        );
        if !short {
            bytes.extend(self.distances.map(f32::to_le_bytes).concat());
            bytes.extend([0; 8]);
        }
        bytes.extend(&self.codec_extras);
        if !self.startpoints.is_empty() {
            bytes.extend(b"SYNC");
            bytes.extend((self.startpoints.len() as u32).to_le_bytes());
        }
        for (sample, name) in &self.startpoints {
            bytes.extend(sample.to_le_bytes());
            if self.mode & mode::STARTPOINTS_UNNAMED == 0 {
                bytes.extend(field(name, 256));
            }
        }
        let length = u16::try_from(bytes.len()).expect("an entry holds 65,535 bytes at most");
        bytes[..2].copy_from_slice(&length.to_le_bytes());
        bytes
    }

    /// What stands for a later entry under basic headers.
    pub(super) fn basic_bytes(&self) -> Vec<u8> {
        let lengths = [self.samples, self.data.len() as u32].map(u32::to_le_bytes).concat();
        [lengths, self.codec_extras.clone()].concat()
    }
}

fn field(text: &[u8], bytes: usize) -> impl Iterator<Item = u8> {
    text.iter().copied().chain(std::iter::repeat(0)).take(bytes)
}
