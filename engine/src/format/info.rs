//! What a bank says about its tracks, in terms that fit every format.

use std::fmt;

use crate::base::error::{Error, Result};
use crate::base::limits;

/// The kind of file that a bank came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// An FMOD 3 bank, version 3.0 or 3.1.
    Fsb3,
    /// An FMOD Ex bank.
    Fsb4,
    /// A Wii sound archive (`.brsar`).
    Rsar,
    /// A loose Wii stream (`.brstm`).
    Rstm,
    /// A loose Wii wave (`.rwav`).
    Rwav,
    /// A loose Wii wave archive (`.brwar`).
    Rwar,
    /// A loose Wii sequence (`.brseq`).
    Rseq,
    /// A WAV file: RIFF, RIFX, RF64 or BW64.
    Wav,
    /// An AIFF or AIFC file.
    Aiff,
    /// An MP3 file, or one of Layer II.
    Mp3,
    /// A FLAC file.
    Flac,
    /// An Ogg Vorbis file.
    Ogg,
    /// An FSB5 bank, bare or inside an FMOD Studio `.bank`.
    Fsb5,
}

impl Format {
    /// The magic that such a bank begins with, or the usual name of an audio file's format.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fsb3 => "FSB3",
            Self::Fsb4 => "FSB4",
            Self::Rsar => "RSAR",
            Self::Rstm => "RSTM",
            Self::Rwav => "RWAV",
            Self::Rwar => "RWAR",
            Self::Rseq => "RSEQ",
            Self::Wav => "WAV",
            Self::Aiff => "AIFF",
            Self::Mp3 => "MP3",
            Self::Flac => "FLAC",
            Self::Ogg => "Ogg",
            Self::Fsb5 => "FSB5",
        }
    }

    /// Whether this is an ordinary audio format, whose files open as banks of one track.
    pub fn is_loose_audio(self) -> bool {
        matches!(self, Self::Wav | Self::Aiff | Self::Mp3 | Self::Flac | Self::Ogg)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How a track's samples are coded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Codec {
    /// MPEG Layer III.
    Mp3,
    /// MPEG Layer II.
    Mp2,
    /// 8-bit PCM.
    Pcm8,
    /// 16-bit PCM.
    Pcm16,
    /// 32-bit floating-point PCM.
    PcmFloat,
    /// IMA ADPCM.
    Ima,
    /// PlayStation ADPCM.
    Vag,
    /// GameCube and Wii DSP-ADPCM.
    Dsp,
    /// Xbox 360 XMA, which is listed but not played.
    Xma,
    /// CELT, which is listed but not played.
    Celt,
    /// 24-bit PCM.
    Pcm24,
    /// 32-bit integer PCM.
    Pcm32,
    /// 64-bit integer PCM.
    Pcm64,
    /// 64-bit floating-point PCM.
    PcmDouble,
    /// G.711 A-law.
    ALaw,
    /// G.711 µ-law.
    MuLaw,
    /// Microsoft ADPCM.
    MsAdpcm,
    /// FLAC.
    Flac,
    /// Vorbis.
    Vorbis,
    /// FMOD's own ADPCM.
    Fadpcm,
    /// PlayStation Vita and 4 ADPCM, which is listed but not played.
    Hevag,
    /// ATRAC9, which is listed but not played.
    Atrac9,
    /// xWMA, which is listed but not played.
    Xwma,
    /// Opus, which is listed but not played.
    Opus,
}

impl Codec {
    /// A short lower-case name, such as `mp3` or `pcm-float`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mp3 => "mp3",
            Self::Mp2 => "mp2",
            Self::Pcm8 => "pcm8",
            Self::Pcm16 => "pcm16",
            Self::PcmFloat => "pcm-float",
            Self::Ima => "ima",
            Self::Vag => "vag",
            Self::Dsp => "dsp",
            Self::Xma => "xma",
            Self::Celt => "celt",
            Self::Pcm24 => "pcm24",
            Self::Pcm32 => "pcm32",
            Self::Pcm64 => "pcm64",
            Self::PcmDouble => "pcm-double",
            Self::ALaw => "a-law",
            Self::MuLaw => "mu-law",
            Self::MsAdpcm => "ms-adpcm",
            Self::Flac => "flac",
            Self::Vorbis => "vorbis",
            Self::Fadpcm => "fadpcm",
            Self::Hevag => "hevag",
            Self::Atrac9 => "atrac9",
            Self::Xwma => "xwma",
            Self::Opus => "opus",
        }
    }

    /// Whether the track is made of MPEG frames.
    pub fn is_mpeg(self) -> bool {
        matches!(self, Self::Mp3 | Self::Mp2)
    }
}

impl fmt::Display for Codec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What sort of sound a track is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TrackKind {
    /// A track of an FSB bank, or a Wii sound whose record cannot be read.
    Subsound,
    /// A Wii wave.
    Wave,
    /// A Wii stream.
    Stream,
    /// A Wii sequence: notes played on instruments.
    Sequence,
    /// An ordinary audio file, or the program's own samples.
    Loose,
}

/// How to interpret the channels of a track that has more than two.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Speakers, in the order FL FR C LFE SL SR BL BR; or FL FR SL SR for four.
    Surround,
    /// Six speakers, in the order L C R LS RS LFE.
    ProTools,
    /// Each pair is a stereo sound of its own, and they sum at unity.
    Stems,
    /// Each channel is a mono sound of its own.
    MonoStems,
}

/// What a bank says about looping a track.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoopMode {
    /// The bank does not say, and the game decides. This is usual in real banks.
    Unstated,
    /// Play it once.
    Off,
    /// Wrap from the loop's end to its start.
    Forward,
    /// Turn around at both ends of the loop.
    PingPong,
}

/// The first and the last sample of a loop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoopPoints {
    /// The first sample of the loop.
    pub start: u64,
    /// The last sample of the loop: the end is inclusive, as in a bank.
    pub end: u64,
}

impl LoopPoints {
    /// The loop from sample `start` to sample `end`, both included.
    pub fn new(start: u64, end: u64) -> Self {
        Self { start, end }
    }

    /// The loop as FMOD reads it in a track of `samples`: an end past the track is clamped, and a
    /// start that is not before the end means the whole track.
    pub fn clamped(self, samples: u64) -> Self {
        let last = samples.saturating_sub(1);
        let end = self.end.min(last);
        if self.start < end { Self::new(self.start, end) } else { Self::new(0, last) }
    }
}

/// A named position in a track, which FMOD calls a sync point.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct StartpointInfo {
    /// The position in samples. It may lie past the end of the track.
    pub sample: u64,
    /// The name, which may be empty.
    pub name: String,
}

/// A track's codec, channels, rate, length and loop, as the bank states them, before any clamping.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audio {
    /// How the samples are coded.
    pub codec: Codec,
    /// The number of channels.
    pub channels: usize,
    /// Samples per second.
    pub rate: u32,
    /// The length in samples per channel.
    pub samples: u64,
    /// The loop, whether or not the track is meant to loop.
    pub loop_points: LoopPoints,
}

/// One track of a bank, as the bank states it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TrackInfo {
    /// The track's index in the bank, from 0.
    pub index: usize,
    /// The name, which may be empty or hold control characters: print it as
    /// [`Printable`](crate::Printable).
    pub name: String,
    /// The kind of sound.
    pub kind: TrackKind,
    /// `None` for a sequence, and for a Wii sound whose file cannot be read.
    pub audio: Option<Audio>,
    /// Whether the bank asks for the track to loop.
    pub loop_mode: LoopMode,
    /// The startpoints, in playing order.
    pub startpoints: Vec<StartpointInfo>,
    /// The meaning of the channels, according to the bank.
    pub layout: Layout,
    /// The linear gain; 1 is unity.
    pub volume: f32,
    /// From -1 (left) to 1 (right).
    pub pan: f32,
    /// The playback speed; 1 is the track's own rate.
    pub pitch: f32,
    /// 0 is the most important, 128 usual and 256 the least.
    pub priority: u16,
    /// The 3D distance within which the track is at full volume.
    pub min_distance: f32,
    /// The 3D distance beyond which the track gets no quieter.
    pub max_distance: f32,
    /// Why the track will not play, if that is known without decoding it.
    pub problem: Option<Error>,
}

impl TrackInfo {
    /// A track with every default, for a format to fill in.
    pub(crate) fn new(index: usize, name: String, kind: TrackKind) -> Self {
        Self {
            index,
            name,
            kind,
            audio: None,
            loop_mode: LoopMode::Unstated,
            startpoints: Vec::new(),
            layout: Layout::Surround,
            volume: 1.0,
            pan: 0.0,
            pitch: 1.0,
            priority: 128,
            min_distance: 1.0,
            max_distance: 10_000.0,
            problem: None,
        }
    }
}

/// Refuses a `track` with too many channels or an impossible rate.
pub(crate) fn require_playable(track: &str, audio: &Audio) -> Result<()> {
    limits::require(
        &format!("{track}'s number of channels"),
        audio.channels as u64,
        limits::CHANNELS,
    )?;
    limits::require(&format!("{track}'s sample rate"), audio.rate.into(), limits::RATE_HZ)
}
