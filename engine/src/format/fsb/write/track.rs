//! A new track's directory entry and data, in the form that its bank asks for.

use super::put;
use crate::base::error::{Error, InvalidKind, Result};
use crate::base::limits;
use crate::codec::ima;
use crate::codec::mpeg::header::{Header, Layer};
use crate::format::fsb::entry::Entry;
use crate::format::fsb::flags::{BankFlags, Mode};
use crate::format::info::{Codec, LoopMode, LoopPoints};

/// The room for a track's name in a bank.
pub const MAX_NAME_BYTES: usize = 30;
const STARTPOINT_NAME_BYTES: usize = 256;
/// As many as fit in an entry, whose length is a u16.
const MAX_STARTPOINTS: u64 = 251;

const CODEC_BITS: Mode = Mode::PCM_8
    .union(Mode::PCM_16)
    .union(Mode::PCM_FLOAT)
    .union(Mode::UNSIGNED)
    .union(Mode::SIGNED)
    .union(Mode::MPEG)
    .union(Mode::MPEG_LAYER_2)
    .union(Mode::MPEG_LAYER_3)
    .union(Mode::MPEG_ACCURATE_LENGTH)
    .union(Mode::IMA)
    .union(Mode::IMA_TRUE_STEREO)
    .union(Mode::VAG)
    .union(Mode::XMA)
    .union(Mode::DSP)
    .union(Mode::CELT);
const CHANNEL_BITS: Mode = Mode::MONO.union(Mode::STEREO).union(Mode::MULTICHANNEL);
const LOOP_BITS: Mode = Mode::LOOP_OFF.union(Mode::LOOP_FORWARD).union(Mode::LOOP_PING_PONG);

/// A track that is to be written.
#[derive(Clone)]
#[non_exhaustive]
pub struct NewTrack {
    /// At most [`MAX_NAME_BYTES`] long. `None` keeps the name of a track that is replaced.
    pub name: Option<String>,
    /// MP3, IMA ADPCM or PCM.
    pub codec: Codec,
    /// The number of channels.
    pub channels: usize,
    /// Samples per second.
    pub rate: u32,
    /// The length in samples per channel.
    pub samples: u64,
    /// The loop, whether or not the track is meant to loop.
    pub loop_points: LoopPoints,
    /// The loop bit to set.
    pub loop_mode: LoopMode,
    /// Whether the channels above two are stereo stems, and not speakers.
    pub is_stems: bool,
    /// Each startpoint's sample, and its name of up to 255 bytes.
    pub startpoints: Vec<(u64, String)>,
    /// The coded audio, in streams of one length. MP3 has a stream for each pair of channels, in
    /// frames of one size. The other codecs have one for each channel, and are little-endian.
    pub streams: Vec<Vec<u8>>,
}

impl NewTrack {
    /// A track with no name, loop bit or startpoint, whose loop is all of it.
    pub fn new(
        codec: Codec,
        channels: usize,
        rate: u32,
        samples: u64,
        streams: Vec<Vec<u8>>,
    ) -> Self {
        Self {
            name: None,
            codec,
            channels,
            rate,
            samples,
            loop_points: LoopPoints::new(0, samples.saturating_sub(1)),
            loop_mode: LoopMode::Unstated,
            is_stems: false,
            startpoints: Vec::new(),
            streams,
        }
    }

    pub(super) fn require_limits(&self) -> Result<()> {
        let field = || 0..=u32::MAX.into();
        limits::require("the channel count", self.channels as u64, limits::CHANNELS)?;
        limits::require("the sample rate", self.rate.into(), limits::RATE_HZ)?;
        limits::require("the length in samples", self.samples, field())?;
        let name_bytes = self.name.as_ref().map_or(0, String::len) as u64;
        limits::require("the name's length in bytes", name_bytes, 0..=MAX_NAME_BYTES as u64)?;
        let count = self.startpoints.len() as u64;
        limits::require("the number of startpoints", count, 0..=MAX_STARTPOINTS)?;
        for (_, name) in &self.startpoints {
            let room = 0..=STARTPOINT_NAME_BYTES as u64 - 1;
            limits::require("the length in bytes of a startpoint's name", name.len() as u64, room)?;
        }
        let marks = self.startpoints.iter().map(|&(sample, _)| sample);
        let last_mark = marks.fold(self.loop_points.start.max(self.loop_points.end), u64::max);
        limits::require("the sample of a loop point or startpoint", last_mark, field())
    }

    /// The `old` entry with this track's fields. Its data's length is set when the bank is laid out.
    pub(super) fn entry(&self, old: &Entry) -> Result<Entry> {
        let Self { channels, rate, samples, loop_points, .. } = *self;
        let (mode, samples) = (self.mode(old)?, samples as u32);
        Ok(Entry { samples, loop_points, mode, rate, channels, ..old.clone() })
    }

    /// The old mode, with only those groups of bits changed that would be wrong.
    fn mode(&self, old: &Entry) -> Result<Mode> {
        let mut mode = old.mode - Mode::DUPLICATE;
        let codec_bits = match self.codec {
            Codec::Mp3 => Mode::MPEG,
            Codec::Ima if self.channels == 2 => Mode::IMA | Mode::IMA_TRUE_STEREO,
            Codec::Ima => Mode::IMA,
            Codec::Pcm8 => Mode::PCM_8 | Mode::UNSIGNED,
            Codec::Pcm16 => Mode::PCM_16 | Mode::SIGNED,
            Codec::PcmFloat => Mode::PCM_FLOAT,
            codec => {
                return Err(Error::unsupported(format!("a track of {codec} cannot be written")));
            }
        };
        if old.mode.codec() != self.codec || old.channels != self.channels {
            let channel_bits = match self.channels {
                1 => Mode::MONO,
                2 => Mode::STEREO,
                _ => Mode::MULTICHANNEL,
            };
            mode = (mode - CODEC_BITS - CHANNEL_BITS) | codec_bits | channel_bits;
        }
        if old.mode.loop_mode() != self.loop_mode {
            mode -= LOOP_BITS;
            mode |= match self.loop_mode {
                LoopMode::Unstated => Mode::empty(),
                LoopMode::Off => Mode::LOOP_OFF,
                LoopMode::Forward => Mode::LOOP_FORWARD,
                LoopMode::PingPong => Mode::LOOP_PING_PONG,
            };
        }
        mode.set(Mode::STARTPOINTS, !self.startpoints.is_empty());
        // LittleBigPlanet's own mode means stems without that bit.
        if self.is_stems && self.channels > 2 && !mode.is_little_big_planet() {
            mode |= Mode::ALL_STEREO;
        }
        Ok(mode)
    }

    /// A whole entry's record, from the `fixed_fields` of the old one.
    pub(super) fn record(&self, fixed_fields: &[u8], mode: Mode) -> Vec<u8> {
        let mut record = fixed_fields.to_vec();
        if let Some(name) = &self.name {
            record[0x02..0x20].fill(0);
            record[0x02..][..name.len()].copy_from_slice(name.as_bytes());
        }
        record[0x3E..0x40].copy_from_slice(&(self.channels as u16).to_le_bytes());
        if !self.startpoints.is_empty() {
            record.extend(b"SYNC");
            record.extend((self.startpoints.len() as u32).to_le_bytes());
        }
        for (sample, name) in &self.startpoints {
            let mut point = [0; 4 + STARTPOINT_NAME_BYTES];
            put(&mut point, 0, &[*sample as u32]);
            point[4..][..name.len()].copy_from_slice(name.as_bytes());
            record.extend(if mode.contains(Mode::STARTPOINTS_UNNAMED) {
                &point[..4]
            } else {
                &point
            });
        }
        let length = record.len() as u16;
        record[..2].copy_from_slice(&length.to_le_bytes());
        record
    }

    /// The streams, interleaved and padded as a reader expects under these flags and this mode.
    pub(super) fn data(mut self, flags: BankFlags, mode: Mode) -> Result<Vec<u8>> {
        let (turn_bytes, stride) = self.turn(flags, mode).ok_or_else(|| {
            let problem = "the coded streams do not fit the track's codec, channels and length";
            Error::invalid(InvalidKind::Channels, problem)
        })?;
        let is_pcm = matches!(self.codec, Codec::Pcm16 | Codec::PcmFloat);
        if is_pcm && flags.contains(BankFlags::BIG_ENDIAN_PCM) {
            let samples = self.streams.iter_mut().flat_map(|it| it.chunks_mut(turn_bytes));
            samples.for_each(<[u8]>::reverse);
        }
        if self.codec != Codec::Mp3 && flags.contains(BankFlags::NOT_INTERLEAVED) {
            return Ok(self.streams.concat());
        }
        let mut data = vec![0; self.streams[0].len() / turn_bytes * stride * self.streams.len()];
        for (index, stream) in self.streams.iter().enumerate() {
            let places = data.chunks_mut(stride).skip(index).step_by(self.streams.len());
            for (place, turn) in places.zip(stream.chunks(turn_bytes)) {
                place[..turn_bytes].copy_from_slice(turn);
            }
        }
        Ok(data)
    }

    /// The bytes that each stream gives in its turn, and the room that they take. `None` if the
    /// streams do not hold the track.
    fn turn(&self, flags: BankFlags, mode: Mode) -> Option<(usize, usize)> {
        let first = self.streams.first()?;
        let (streams, block_bytes, block_samples) = match self.codec {
            Codec::Mp3 => {
                let header = Header::parse(first)?;
                (self.channels.div_ceil(2), header.frame_bytes(), header.samples())
            }
            Codec::Ima => (self.channels, ima::FRAME_BYTES, ima::FRAME_SAMPLES),
            Codec::Pcm8 => (self.channels, 1, 1),
            Codec::Pcm16 => (self.channels, 2, 1),
            _ => (self.channels, 4, 1),
        };
        let bytes = self.samples.div_ceil(block_samples as u64) * block_bytes as u64;
        let fits = self.streams.len() == streams
            && self.streams.iter().all(|stream| stream.len() as u64 == bytes);
        fits.then(|| match self.codec {
            Codec::Mp3 => {
                let padding = flags.padding().accepted(Layer::Three, self.channels)[0];
                (block_bytes, padding.stride(block_bytes))
            }
            Codec::Ima if self.channels == 2 && mode.contains(Mode::IMA_TRUE_STEREO) => (4, 4),
            Codec::Ima => (2, 2),
            _ => (block_bytes, block_bytes),
        })
    }
}
