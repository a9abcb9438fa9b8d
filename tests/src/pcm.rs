//! Audio in memory, and the cuts and joins with which a test says what it expects.

use std::ops::{Bound, RangeBounds};

/// Interleaved 16-bit samples.
#[derive(Clone, PartialEq)]
pub struct Pcm {
    /// In hertz.
    pub rate: u32,
    /// Samples in each frame.
    pub channels: usize,
    /// A whole number of frames.
    pub samples: Vec<i16>,
}

impl Pcm {
    /// Asks `sample(frame, channel)` for each sample, in order.
    pub fn from_fn(
        rate: u32,
        channels: usize,
        frames: usize,
        mut sample: impl FnMut(usize, usize) -> i16,
    ) -> Self {
        let samples = (0..frames * channels).map(|n| sample(n / channels, n % channels)).collect();
        Self { rate, channels, samples }
    }

    /// Rounds and clips samples whose full scale is 1.
    pub fn from_f32(rate: u32, channels: usize, samples: &[f32]) -> Self {
        let samples = samples.iter().map(|sample| (sample * 32768.0).round() as i16).collect();
        Self { rate, channels, samples }
    }

    /// Reads headerless little-endian samples.
    pub fn from_le_bytes(rate: u32, channels: usize, bytes: &[u8]) -> Self {
        let samples = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
        Self { rate, channels, samples }
    }

    /// The channels of all `parts`, as long as the shortest.
    pub fn side_by_side(parts: &[Pcm]) -> Self {
        let frames = parts.iter().map(Pcm::frames).min().expect("at least one part");
        let row = |n| parts.iter().flat_map(move |part| part.frame(n)).copied();
        let channels = parts.iter().map(|part| part.channels).sum();
        Self { rate: parts[0].rate, channels, samples: (0..frames).flat_map(row).collect() }
    }

    /// The length, in samples per channel.
    pub fn frames(&self) -> usize {
        self.samples.len() / self.channels
    }

    /// One sample of each channel.
    pub fn frame(&self, index: usize) -> &[i16] {
        &self.samples[index * self.channels..][..self.channels]
    }

    /// A stretch of time.
    pub fn cut(&self, frames: impl RangeBounds<usize>) -> Self {
        let start = match frames.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&start) => start + 1,
            Bound::Unbounded => 0,
        };
        let end = match frames.end_bound() {
            Bound::Included(&end) => end + 1,
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.frames(),
        };
        Self { samples: self.samples[start * self.channels..end * self.channels].to_vec(), ..*self }
    }

    /// These channels, in this order.
    pub fn pick(&self, channels: &[usize]) -> Self {
        Self::from_fn(self.rate, channels.len(), self.frames(), |n, c| self.frame(n)[channels[c]])
    }

    /// This, and `next` straight after it.
    pub fn then(mut self, next: &Pcm) -> Self {
        assert_eq!(self.channels, next.channels);
        self.samples.extend(&next.samples);
        self
    }

    /// This, `times` in a row.
    pub fn repeat(&self, times: usize) -> Self {
        Self { samples: self.samples.repeat(times), ..*self }
    }

    /// The largest change of any channel from one frame to the next.
    pub fn largest_step(&self) -> u16 {
        let pairs = self.samples.iter().zip(&self.samples[self.channels..]);
        pairs.map(|(before, after)| before.abs_diff(*after)).max().unwrap_or(0)
    }

    /// The samples with a full scale of 1.
    pub fn to_f32(&self) -> Vec<f32> {
        self.samples.iter().map(|&sample| f32::from(sample) / 32768.0).collect()
    }

    /// The samples as headerless little-endian bytes.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        self.samples.iter().flat_map(|sample| sample.to_le_bytes()).collect()
    }

    /// Fails at the first sample that is more than `steps` from its twin in `expected`.
    #[track_caller]
    pub fn assert_within(&self, steps: u16, expected: &Pcm, what: impl std::fmt::Display) {
        assert_eq!(self.channels, expected.channels, "{what}: channels");
        let mut pairs = self.samples.iter().zip(&expected.samples);
        if let Some(at) = pairs.position(|(got, want)| got.abs_diff(*want) > steps) {
            let frame = at / self.channels;
            let (got, want) = (self.frame(frame), expected.frame(frame));
            panic!("{what}: frame {frame} is {got:?}, not within {steps} of {want:?}");
        }
        assert_eq!(self.frames(), expected.frames(), "{what}: frames");
    }
}

/// Leaves out the samples, of which a failed assertion would print millions.
impl std::fmt::Debug for Pcm {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} frames of {} channels at {} Hz", self.frames(), self.channels, self.rate)
    }
}
