//! Reads a WAV file as editors and converters write it.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::limits;
use crate::base::source::{Source, Store};
use crate::check::sync::fold::Fold;
use crate::check::sync::signal::Signal;
use crate::codec::pcm::PcmFormat;
use crate::format::description::{
    ChannelCodec, Content, Description, Encoding, FmodSupport, Interleave, Storage, Voicing,
};
use crate::format::info::{Audio, Codec, LoopPoints, TrackInfo, TrackKind};
use crate::sound::handle::Sound;

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xFFFE;
/// An extensible format chunk, which is the longest.
const FORMAT_BYTES: u64 = 40;
const FLOAT_BYTES: u64 = 4;
/// The blocks in which the level is measured, unless that would make more than `MOST_BLOCKS`.
const BLOCK_FRAMES: u64 = 256;
const MOST_BLOCKS: u64 = 1 << 16;
/// A block sounds if it has this share of the loudest one's energy: -40 dB.
const SOUNDING: f64 = 1e-4;

/// The WAV that a stem was made from.
#[derive(Clone)]
pub struct SourceWav {
    pub(super) name: String,
    pub(super) fold: Fold,
    /// Only ever read, so a panic leaves it whole.
    sound: Arc<AssertUnwindSafe<Sound>>,
    block_frames: u64,
    is_sounding: Arc<[bool]>,
}

impl SourceWav {
    /// Opens a mono or stereo file of integers or floats, at any rate and of any length. A long one
    /// is read again for each check, and must not be rewritten until then.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is no such file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(path.to_string_lossy().into(), &Source::file(path)?)
    }

    /// As [`Self::open`], for a `file` in memory. Findings call it by `name`.
    ///
    /// # Errors
    ///
    /// If it is no such file.
    pub fn from_bytes(name: impl Into<String>, file: &[u8]) -> Result<Self> {
        Self::new(name.into(), &Source::memory(file.to_vec()))
    }

    fn new(name: String, file: &Source) -> Result<Self> {
        let frames = Frames::of(file)?;
        let block_frames = frames.count().div_ceil(MOST_BLOCKS).max(BLOCK_FRAMES);
        let energies = (0..frames.count().div_ceil(block_frames))
            .map(|block| Ok(Fold::energies(&frames.read(block * block_frames, block_frames)?)));
        let energies = energies.collect::<Result<Vec<_>>>()?;
        let fold = Fold::suiting(&energies);
        let folded = || energies.iter().map(|both| both[fold as usize]);
        let least = SOUNDING * folded().fold(0.0, f64::max);
        let is_sounding = folded().map(|energy| energy > least).collect();
        let sound = Arc::new(AssertUnwindSafe(Mono { frames, fold }.into_sound()?));
        Ok(Self { name, fold, sound, block_frames, is_sounding })
    }

    pub(super) fn signal(&self, rate: u32) -> Signal<'_> {
        Signal::new(&self.sound, &[0], self.fold, rate)
    }

    /// Where the first block that sounds begins, at or after `frame`.
    pub(super) fn next_sound(&self, frame: u64) -> Option<u64> {
        let first = frame.div_ceil(self.block_frames) as usize;
        let block = first + self.is_sounding.get(first..)?.iter().position(|&it| it)?;
        Some(block as u64 * self.block_frames)
    }

    /// Its frames and its rate.
    pub(super) fn length(&self) -> (u64, u32) {
        (self.sound.samples().unwrap_or(0), self.sound.rate())
    }
}

impl fmt::Debug for SourceWav {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SourceWav").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A file's data chunk, and how to read it.
struct Frames {
    data: Source,
    rate: u32,
    channels: usize,
    sample_bytes: usize,
    decode: fn(&[u8]) -> f32,
}

impl Frames {
    fn of(file: &Source) -> Result<Self> {
        let head = file.read_up_to(0..12)?;
        if !matches!(head.get(..4), Some(b"RIFF" | b"RF64")) || head.get(8..) != Some(b"WAVE") {
            return Err(Error::invalid(InvalidKind::Sources, "this is not a WAV file"));
        }
        let lacks = |what| Error::corrupt("the WAV file", format!("it has no {what} chunk"));
        let format = chunk(file, b"fmt ")?.filter(|it| it.len() >= 16);
        let format = format.ok_or_else(|| lacks("format"))?.read_up_to(0..FORMAT_BYTES)?;
        let data = chunk(file, b"data")?.ok_or_else(|| lacks("data"))?;
        let word =
            |at: usize| format.get(at..at + 2).map_or(0, |it| u16::from_le_bytes([it[0], it[1]]));
        let (channels, rate) =
            (usize::from(word(2)), u32::from(word(4)) | u32::from(word(6)) << 16);
        if !(1..=2).contains(&channels) {
            let problem =
                format!("it has {channels} channels, and a stem's source is mono or stereo");
            return Err(Error::invalid(InvalidKind::Sources, problem));
        }

        let coding = if word(0) == EXTENSIBLE { word(24) } else { word(0) };
        // The block's size tells the container: 24 bits may sit in four bytes.
        let sample_bytes = usize::from(word(12)) / channels;
        let decode: fn(&[u8]) -> f32 = match (coding, sample_bytes) {
            (PCM, 1) => |bytes| (f32::from(bytes[0]) - 128.0) / 128.0,
            (PCM, 2..=4) => |bytes| {
                let top_aligned =
                    bytes.iter().fold(0, |low, &byte| low >> 8 | u32::from(byte) << 24);
                top_aligned.cast_signed() as f32 / 2_147_483_648.0
            },
            (FLOAT, 4) => |bytes| bytes.try_into().map_or(0.0, f32::from_le_bytes),
            (FLOAT, 8) => |bytes| bytes.try_into().map_or(0.0, f64::from_le_bytes) as f32,
            _ => return Err(Error::unsupported("it is a compressed WAV; save it as PCM or float")),
        };
        limits::require("its sample rate", rate.into(), limits::RATE_HZ)?;
        Ok(Self { data, rate, channels, sample_bytes, decode })
    }

    fn frame_bytes(&self) -> u64 {
        (self.sample_bytes * self.channels) as u64
    }

    fn count(&self) -> u64 {
        self.data.len() / self.frame_bytes()
    }

    /// Up to `count` frames.
    fn read(&self, first: u64, count: u64) -> io::Result<Vec<(f32, Option<f32>)>> {
        let size = self.frame_bytes();
        let bytes = self.data.read_up_to(first * size..(first + count) * size)?;
        let sample = |bytes| Some((self.decode)(bytes)).filter(|it| it.is_finite()).unwrap_or(0.0);
        let frames = bytes.chunks_exact(size as usize).map(|frame| {
            let (left, right) = frame.split_at(self.sample_bytes);
            (sample(left), (self.channels == 2).then(|| sample(right)))
        });
        Ok(frames.collect())
    }
}

/// The body of the first chunk with this tag.
fn chunk(file: &Source, wanted: &[u8; 4]) -> io::Result<Option<Source>> {
    let mut at = 12;
    while let [a, b, c, d, e, f, g, h] = file.read_up_to(at..at + 8)?[..] {
        let (body, size) = (at + 8, u32::from_le_bytes([e, f, g, h]));
        if [a, b, c, d] == *wanted {
            // RF64 states no size here, and nor does a file that was written to a pipe.
            let end = if matches!(size, 0 | u32::MAX) { u64::MAX } else { body + u64::from(size) };
            return Ok(Some(file.window(body..end)));
        }
        at = body + u64::from(size).next_multiple_of(2);
    }
    Ok(None)
}

/// The frames as one channel of floats, which the engine can stream.
struct Mono {
    frames: Frames,
    fold: Fold,
}

impl Mono {
    fn into_sound(self) -> Result<Sound> {
        let (rate, samples) = (self.frames.rate, self.frames.count());
        let loop_points = LoopPoints::new(0, 0);
        let audio = Audio { codec: Codec::PcmFloat, channels: 1, rate, samples, loop_points };
        let bytes = Source::new(self, samples * FLOAT_BYTES);
        let codec = ChannelCodec::Pcm(PcmFormat::F32Le);
        let encoding = Encoding::Channels(codec, Interleave::Every(FLOAT_BYTES as usize));
        let blank = TrackInfo::new(0, String::new(), TrackKind::Wave);
        Sound::described(Description {
            fmod: FmodSupport::None("it is no bank"),
            info: TrackInfo { audio: Some(audio), ..blank },
            content: Content::Samples(Storage { audio, bytes, missing_bytes: 0, encoding }),
            voicing: Voicing::default(),
            warnings: Vec::new(),
        })
    }
}

impl Store for Mono {
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        let (first, skipped) = (offset / FLOAT_BYTES, offset % FLOAT_BYTES);
        let frames =
            self.frames.read(first, (skipped + into.len() as u64).div_ceil(FLOAT_BYTES))?;
        let bytes = Vec::from_iter(frames.iter().map(|&it| self.fold.apply(it).to_le_bytes()));
        io::Read::read_exact(&mut &bytes.as_flattened()[skipped as usize..], into)
    }
}
