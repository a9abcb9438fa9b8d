//! Everything needed to play a track, with no trace of the file that it came from.

use std::ops::Range;

use super::wii::rseq::SequenceData;
use super::{Audio, TrackInfo};
use crate::Warning;
use crate::codec::dsp::DspChannel;
use crate::codec::mpeg::StatedPadding;
use crate::codec::pcm::PcmFormat;
use crate::source::Source;

/// A track that is ready to be opened for playing.
pub(crate) struct Description {
    pub info: TrackInfo,
    pub content: Content,
    pub voicing: Voicing,
    pub warnings: Vec<Warning>,
}

/// Where the sound comes from.
pub(crate) enum Content {
    Samples(Storage),
    Sequence(SequenceData),
}

/// Coded samples, and how to read them.
#[derive(Clone)]
pub(crate) struct Storage {
    pub audio: Audio,
    /// The track's data, or as much of it as the file holds.
    pub bytes: Source,
    /// What a cut-off file lacks of the track's data.
    pub missing_bytes: u64,
    pub encoding: Encoding,
}

#[derive(Debug, Clone)]
pub(crate) enum Encoding {
    /// Frames that rotate over one or more streams.
    Mpeg(StatedPadding),
    /// A run of bytes for each channel, woven together.
    Channels(ChannelCodec, Interleave),
}

/// A codec that codes each channel alone, at a fixed number of bytes per sample.
#[derive(Debug, Clone)]
pub(crate) enum ChannelCodec {
    Pcm(PcmFormat),
    Ima,
    Vag,
    /// One record for each channel.
    Dsp(Vec<DspChannel>),
}

/// How the channels' bytes share a track's data.
#[derive(Debug, Clone)]
pub(crate) enum Interleave {
    /// The channels take turns, this many bytes each: 1, 2, 4 or 16.
    Every(usize),
    /// Each channel is one run.
    Runs(Vec<Range<u64>>),
    /// Rows of one large block per channel, as in a Wii stream.
    Rows(Rows),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Rows {
    /// The number of rows, the last one included. At least 1.
    pub count: u64,
    /// Bytes before each row's first block.
    pub skip_bytes: u64,
    /// Bytes in each block. At least 1.
    pub block_bytes: u64,
    /// Bytes from one block to the next in the last row.
    pub last_block_bytes: u64,
}

/// How a sound is placed and shaped, where its format has ways of its own. The default is FMOD's.
#[derive(Debug, Clone, Default)]
pub(crate) struct Voicing {
    pub pan_law: PanLaw,
    /// The stems, where the file lists them; otherwise the channels pair up in order.
    pub stems: Vec<StemSpec>,
    /// Its mode says surround, but the game that it was made for plays it as stems.
    pub is_little_big_planet_stems: bool,
    pub envelope: Option<EnvelopeShape>,
    pub polyphony: Option<Polyphony>,
}

/// A mono or stereo part of a track, with its own place in the mix.
#[derive(Debug, Clone)]
pub(crate) struct StemSpec {
    /// One or two of the track's channels.
    pub channels: Vec<usize>,
    pub volume: f32,
    /// Added to the sound's pan.
    pub pan: f32,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum PanLaw {
    #[default]
    Fmod,
    Wii(WiiPan),
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct WiiPan {
    pub mode: PanMode,
    /// 0 to 8; any other acts as 0.
    pub curve: u8,
}

/// How the Wii pans a stereo wave.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum PanMode {
    /// As two mono sources, one to each side of the pan.
    #[default]
    Dual,
    /// Each channel stays on its side.
    Balance,
}

/// The five parameters of a Wii envelope, each from 0 to 127.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct EnvelopeShape {
    pub attack: u8,
    pub hold: u8,
    pub decay: u8,
    pub sustain: u8,
    pub release: u8,
}

/// A cap on how many of a set of sounds play at once: a Wii archive's player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Polyphony {
    /// Tells the set from the others of its bank.
    pub set: u32,
    pub limit: usize,
}
