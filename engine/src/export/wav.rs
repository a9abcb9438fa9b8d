//! WAV files, and RF64 past 4 GiB.

use crate::base::error::{Error, InvalidKind, Result};
use crate::dsp::simd::vectorised;
use crate::export::pending::PendingFile;

/// Bytes gathered for one write: few system calls, and still within the cache.
const WRITE_BYTES: usize = 128 << 10;
/// A longer file is almost certainly a mistake, and would fill the disk.
const MAX_HOURS: u64 = 24;
/// In a 32-bit size: "see the `ds64` chunk", or in a stream "read to the end".
const NO_SIZE: u32 = u32::MAX;
/// More than the longest header.
const HEADER_ROOM_BYTES: u64 = 128;

const TAG_EXTENSIBLE: u16 = 0xFFFE;
/// What follows the format tag in an extensible format's GUID.
const GUID_TAIL: [u8; 14] = [0, 0, 0, 0, 0x10, 0, 0x80, 0, 0, 0xAA, 0, 0x38, 0x9B, 0x71];

/// How a WAV file stores each sample.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SampleFormat {
    /// Times 32768, rounded and clipped, with no dither: 16-bit audio at unity comes through
    /// exactly.
    #[default]
    S16,
    /// Floating point, which never clips.
    F32,
}

impl SampleFormat {
    fn bytes(self) -> usize {
        match self {
            Self::S16 => 2,
            Self::F32 => 4,
        }
    }

    fn tag(self) -> u16 {
        match self {
            Self::S16 => 1,
            Self::F32 => 3,
        }
    }

    fn encode(self, samples: &[f32], into: &mut [u8]) {
        match self {
            Self::S16 => encode_each(samples, into, |sample| to_s16(sample).to_le_bytes()),
            Self::F32 => encode_each(samples, into, f32::to_le_bytes),
        }
    }
}

fn encode_each<const N: usize>(samples: &[f32], into: &mut [u8], encode: impl Fn(f32) -> [u8; N]) {
    vectorised(
        #[inline(always)]
        || {
            for (bytes, &sample) in into.as_chunks_mut().0.iter_mut().zip(samples) {
                *bytes = encode(sample);
            }
        },
    );
}

/// Adding 1.5 x 2^23 leaves the rounded integer in a float's low bits. Unlike `round` and `as`,
/// that vectorises on every target.
fn to_s16(sample: f32) -> i16 {
    let scaled = if sample.is_nan() { 0.0 } else { sample * 32_768.0 };
    (scaled.clamp(-32_768.0, 32_767.0) + 12_582_912.0).to_bits() as i16
}

/// The format and length of a WAV file.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct WavSpec {
    /// Frames per second.
    pub rate: u32,
    /// Samples in each frame.
    pub channels: usize,
    /// How each sample is stored.
    pub format: SampleFormat,
    /// The speakers that the channels are for, or 0 if they are for none.
    pub channel_mask: u32,
    /// The number of frames that will be written, if known. Without it, a pipe's header has no
    /// length and a file cannot exceed 4 GiB.
    pub frames: Option<u64>,
}

impl WavSpec {
    /// 16-bit samples, for no particular speakers, of unknown length.
    pub fn new(rate: u32, channels: usize) -> Self {
        Self { rate, channels, format: SampleFormat::S16, channel_mask: 0, frames: None }
    }

    fn frame_bytes(&self) -> u64 {
        (self.channels * self.format.bytes()) as u64
    }

    fn validate(&self) -> Result<()> {
        let byte_rate = u64::from(self.rate) * self.frame_bytes();
        if byte_rate == 0 || byte_rate > u32::MAX.into() || self.frame_bytes() > u16::MAX.into() {
            let Self { channels, rate, .. } = self;
            return Err(Error::invalid(
                InvalidKind::OutOfRange,
                format!("no WAV has {channels} channels at {rate} Hz"),
            ));
        }
        match self.frames {
            Some(frames) if frames > MAX_HOURS * 3600 * u64::from(self.rate) => {
                Err(Error::invalid(
                    InvalidKind::TooLarge,
                    format!(
                        "the WAV would last {:.1} hours, and the limit is {MAX_HOURS} hours",
                        frames as f64 / f64::from(self.rate) / 3600.0
                    ),
                ))
            }
            _ => Ok(()),
        }
    }

    fn format_chunk(&self) -> Vec<u8> {
        let bits = 8 * self.format.bytes() as u16;
        let is_extensible = self.channels > 2;
        let tag = if is_extensible { TAG_EXTENSIBLE } else { self.format.tag() };
        let mut body = [tag, self.channels as u16].map(u16::to_le_bytes).concat();
        body.extend(words([self.rate, self.rate * self.frame_bytes() as u32]));
        body.extend([self.frame_bytes() as u16, bits].map(u16::to_le_bytes).concat());
        if is_extensible {
            body.extend([22, bits].map(u16::to_le_bytes).concat());
            body.extend(self.channel_mask.to_le_bytes());
            body.extend(self.format.tag().to_le_bytes());
            body.extend(GUID_TAIL);
        } else if self.format != SampleFormat::S16 {
            body.extend([0, 0]);
        }
        chunk(b"fmt ", &body)
    }
}

/// Writes interleaved samples as a WAV file, in constant memory. Writes block, so any thread but
/// the audio thread may use it.
#[derive(Debug)]
pub struct WavWriter {
    file: PendingFile,
    spec: WavSpec,
    /// Chunks that follow the samples.
    trailer: Vec<u8>,
    is_rf64: bool,
    buffer: Box<[u8]>,
    buffered_bytes: usize,
    data_bytes: u64,
}

impl WavWriter {
    /// Writes the header.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if no WAV can have this format, or the length is over 24 hours.
    /// [`Error::File`] if the write fails.
    pub fn new(file: PendingFile, spec: WavSpec) -> Result<Self> {
        Self::with_trailer(file, spec, Vec::new())
    }

    pub(super) fn with_trailer(file: PendingFile, spec: WavSpec, trailer: Vec<u8>) -> Result<Self> {
        spec.validate()?;
        let expected_bytes = spec.frames.map(|frames| frames * spec.frame_bytes());
        let is_rf64 = expected_bytes.is_some_and(|bytes| !fits_riff(bytes, &trailer));
        let buffer = vec![0; WRITE_BYTES].into();
        let mut writer =
            Self { file, spec, trailer, is_rf64, buffer, buffered_bytes: 0, data_bytes: 0 };
        writer.file.append(&writer.header(spec.frames))?;
        Ok(writer)
    }

    /// Appends whole frames. Full scale is 1.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if a file of unknown length would pass 4 GiB. [`Error::File`] if the
    /// write fails.
    pub fn write(&mut self, mut samples: &[f32]) -> Result<()> {
        let sample_bytes = self.spec.format.bytes();
        self.data_bytes += (samples.len() * sample_bytes) as u64;
        if !self.is_rf64 && self.file.can_seek() && !fits_riff(self.data_bytes, &self.trailer) {
            return Err(Error::invalid(
                InvalidKind::TooLarge,
                "a WAV of unknown length cannot pass 4 GiB",
            ));
        }
        while !samples.is_empty() {
            let room = &mut self.buffer[self.buffered_bytes..];
            let (now, later) = samples.split_at(samples.len().min(room.len() / sample_bytes));
            self.spec.format.encode(now, room);
            self.buffered_bytes += now.len() * sample_bytes;
            samples = later;
            if self.buffered_bytes == self.buffer.len() {
                self.flush()?;
            }
        }
        Ok(())
    }

    /// The frames written so far.
    pub fn frames(&self) -> u64 {
        self.data_bytes / self.spec.frame_bytes()
    }

    /// Completes the file, and returns it to be committed.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if the write fails.
    pub fn finish(mut self) -> Result<PendingFile> {
        self.flush()?;
        self.file.append(&self.trailer)?;
        let frames = Some(self.frames());
        if frames != self.spec.frames && self.file.can_seek() {
            self.file.replace_start(&self.header(frames))?;
        }
        Ok(self.file)
    }

    fn flush(&mut self) -> Result<()> {
        self.file.append(&self.buffer[..std::mem::take(&mut self.buffered_bytes)])
    }

    /// Everything before the samples. Its size does not depend on `frames`.
    fn header(&self, frames: Option<u64>) -> Vec<u8> {
        let size = |bytes: u64| match frames {
            Some(_) if !self.is_rf64 => bytes as u32,
            _ => NO_SIZE,
        };
        let frames = frames.unwrap_or(0);
        let data_bytes = frames * self.spec.frame_bytes();
        let mut chunks = self.spec.format_chunk();
        if self.spec.format == SampleFormat::F32 {
            chunks.extend(chunk(b"fact", &words([size(frames)])));
        }
        chunks.extend([*b"data", size(data_bytes).to_le_bytes()].concat());
        let riff_bytes = (b"WAVE".len() + chunks.len() + self.trailer.len()) as u64 + data_bytes;
        if !self.is_rf64 {
            return [b"RIFF", &size(riff_bytes).to_le_bytes(), b"WAVE", &chunks[..]].concat();
        }
        const DS64_BYTES: u64 = 36;
        let mut sizes =
            [riff_bytes + DS64_BYTES, data_bytes, frames].map(u64::to_le_bytes).concat();
        sizes.extend(words([0]));
        [b"RF64", &NO_SIZE.to_le_bytes(), b"WAVE", &chunk(b"ds64", &sizes)[..], &chunks].concat()
    }
}

fn fits_riff(data_bytes: u64, trailer: &[u8]) -> bool {
    HEADER_ROOM_BYTES + data_bytes + (trailer.len() as u64) < NO_SIZE.into()
}

/// A tag, a size and a body that is padded to an even length.
pub(super) fn chunk(tag: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [tag, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

pub(super) fn words<const N: usize>(values: [u32; N]) -> Vec<u8> {
    values.map(u32::to_le_bytes).concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The file that comes of promising `promised` stereo frames, and writing `samples`.
    fn written(promised: Option<u64>, samples: &[f32]) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.wav");
        let spec = WavSpec { frames: promised, ..WavSpec::new(48_000, 2) };
        let mut writer = WavWriter::new(PendingFile::create(&path, &["input"])?, spec)?;
        writer.write(samples)?;
        writer.finish()?.commit()?;
        Ok(std::fs::read(path)?)
    }

    #[test]
    fn every_16_bit_value_survives_and_the_rest_is_rounded_or_clipped() {
        assert!((i16::MIN..=i16::MAX).all(|value| to_s16(f32::from(value) / 32_768.0) == value));
        let steps = [0.4, 0.6, -0.6, 32_768.0, -1e30, f32::INFINITY, f32::NAN];
        assert_eq!(
            steps.map(|step| to_s16(step / 32_768.0)),
            [0, 1, -1, 32_767, -32_768, 32_767, 0]
        );
    }

    #[test]
    fn the_header_has_the_true_length_whatever_was_promised() {
        let samples = vec![0.5; WRITE_BYTES + 6];
        let right = written(Some(samples.len() as u64 / 2), &samples).unwrap();
        assert_eq!(right[40..44], words([2 * samples.len() as u32]));
        assert_eq!(right[44..], [0, 0x40].repeat(samples.len()));
        assert!(written(None, &samples).unwrap() == right);
        assert!(written(Some(1 << 20), &samples).unwrap() == right);
    }

    #[test]
    fn a_file_that_would_pass_4_gib_is_rf64() {
        let file = written(Some(1 << 30), &[0.0; 6]).unwrap();
        assert_eq!(file[..20], *b"RF64\xFF\xFF\xFF\xFFWAVEds64\x1C\0\0\0");
        assert_eq!(file[20..44], [file.len() as u64 - 8, 12, 3].map(u64::to_le_bytes).concat());
    }

    #[test]
    fn an_absurd_length_is_refused() {
        assert!(written(Some(u64::MAX), &[]).unwrap_err().to_string().contains("24 hours"));
    }
}
