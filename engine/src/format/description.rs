//! Everything needed to play a track, with no trace of the file that it came from.

use std::ops::Range;

use crate::base::source::Source;
use crate::base::warning::Warning;
use crate::codec::block::BlockCodec;
use crate::codec::dsp::{DspAdpcm, DspChannel};
use crate::codec::fadpcm::Fadpcm;
use crate::codec::ima::Ima;
use crate::codec::ima_aifc::AifcIma;
use crate::codec::ima_wav::WavIma;
use crate::codec::mpeg::padding::StatedPadding;
use crate::codec::ms_adpcm::MsAdpcm;
use crate::codec::pcm::PcmFormat;
use crate::codec::vag::Vag;
use crate::dsp::envelope::EnvelopeShape;
use crate::dsp::pan::PanLaw;
use crate::format::game::GameChoices;
use crate::format::info::{Audio, TrackInfo};
use crate::format::packets::Packets;
use crate::format::wii::rseq::SequenceData;

/// A track that is ready to be opened for playing.
pub(crate) struct Description {
    pub info: TrackInfo,
    pub content: Content,
    pub voicing: Voicing,
    pub warnings: Vec<Warning>,
    pub fmod: FmodSupport,
}

/// What FMOD Ex 4.44 makes of a track.
pub(crate) enum FmodSupport {
    /// It does not open the bank, or its way with it is not modelled. This is a clause that says why.
    None(&'static str),
    /// It opens the bank. An MPEG stream that overruns its track reads on into `following`.
    Streams { following: Source },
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
    /// An MP3 file's frames, which decode to `lead_in` samples before the track's first.
    MpegFile { lead_in: u64 },
    /// Packets that vary in size, each with every channel.
    #[cfg_attr(not(any(feature = "vorbis", feature = "flac")), expect(dead_code))]
    Packets(Packets),
}

impl Encoding {
    /// What is stated of the padding between frames. `None` if it is not MPEG.
    pub(crate) fn mpeg_padding(&self) -> Option<StatedPadding> {
        match self {
            Self::Mpeg(padding) => Some(*padding),
            Self::MpegFile { .. } => Some(StatedPadding::Unstated),
            _ => None,
        }
    }
}

/// A codec that codes each channel alone, at a fixed number of bytes per sample.
#[derive(Debug, Clone)]
pub(crate) enum ChannelCodec {
    Pcm(PcmFormat),
    Ima,
    Vag,
    /// One record for each channel.
    Dsp(Vec<DspChannel>),
    WavIma(WavIma),
    AifcIma,
    MsAdpcm(MsAdpcm),
    Fadpcm,
}

impl ChannelCodec {
    /// The table of PCM and ADPCM decoders.
    pub(crate) fn decoder(&self) -> Box<dyn BlockCodec> {
        match self {
            Self::Pcm(format) => Box::new(*format),
            Self::Ima => Box::new(Ima),
            Self::Vag => Box::new(Vag),
            Self::Dsp(channels) => Box::new(DspAdpcm(channels.clone())),
            Self::WavIma(codec) => Box::new(*codec),
            Self::Fadpcm => Box::new(Fadpcm),
            Self::AifcIma => Box::new(AifcIma),
            Self::MsAdpcm(codec) => Box::new(codec.clone()),
        }
    }
}

/// How the channels' bytes share a track's data.
#[derive(Debug, Clone)]
pub(crate) enum Interleave {
    /// The channels take turns, this many bytes each.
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
    /// `None` if a game would play it as its info says.
    pub game: Option<GameChoices>,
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

/// A cap on how many of a set of sounds play at once: a Wii archive's player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Polyphony {
    /// Tells the set from the others of its bank.
    pub set: u32,
    pub limit: usize,
}
