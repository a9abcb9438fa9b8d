//! One thing that is wrong with a bank, or worth knowing about it.

use std::fmt;

use crate::base::error::Error;

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Worth knowing, and often intended.
    Note,
    /// The bank plays, but not as its author is likely to want.
    Warning,
    /// The bank fails to load, or plays wrongly.
    Error,
}

impl Level {
    /// `note`, `warning` or `error`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

macro_rules! rules {
    ($($(#[$doc:meta])* $rule:ident = $id:literal,)*) => {
        /// The rule that a finding comes from.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[$doc])* $rule,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$rule),*];

            /// The name that scripts know it by, such as `loop-gap`.
            pub fn id(self) -> &'static str {
                match self {
                    $(Self::$rule => $id,)*
                }
            }
        }
    };
}

rules! {
    /// The file ends before its data does.
    Truncated = "truncated",
    /// The header or an entry makes no sense, so that the audio cannot be reached.
    Unreadable = "unreadable",
    /// The directory length leaves out its padding.
    DataOffset = "data-offset",
    /// The data does not start on a multiple of 32 bytes.
    DataAlignment = "data-alignment",
    /// A bank of MPEG lacks the flag for frames padded to 2 bytes.
    PaddingFlag = "padding-flag",
    /// MPEG frames are padded otherwise than FMOD will read them.
    FramePadding = "frame-padding",
    /// Tracks are packed, where FMOD looks for them on multiples of 32 bytes.
    TrackAlignment = "track-alignment",
    /// An entry claims more samples than its data holds.
    Length = "length",
    /// An entry and its MPEG frames disagree about the rate.
    SampleRate = "sample-rate",
    /// The MPEG frames do not add up to the entry's channels.
    Channels = "channels",
    /// An MPEG frame is missing or will not decode.
    CorruptFrame = "corrupt-frame",
    /// A stream's bitrate changes in a track of more than two channels.
    MultichannelVbr = "multichannel-vbr",
    /// A Xing or Info frame delays the audio.
    InfoFrame = "info-frame",
    /// An ID3 tag stands before the MPEG frames.
    Id3Tag = "id3-tag",
    /// A stream's first frame needs bytes that were cut off.
    MissingReservoir = "missing-reservoir",
    /// The loop ends past the track, or does not start before its end.
    LoopRange = "loop-range",
    /// An MPEG loop ends inside a frame.
    LoopFrame = "loop-frame",
    /// The sound drops out at the loop's seam.
    LoopGap = "loop-gap",
    /// The waveform jumps at the loop's seam.
    LoopClick = "loop-click",
    /// A startpoint is past the end.
    StartpointRange = "startpoint-range",
    /// A table of startpoints lacks its mode bit, or the bit its table.
    StartpointFlag = "startpoint-flag",
    /// The stems lag their sources by different amounts.
    StemOffset = "stem-offset",
    /// A source is not the audio of its stem, so the stem's lag is unknown.
    SourceMismatch = "source-mismatch",
    /// Tracks that play together differ in length, rate or loop.
    LayerLength = "layer-length",
    /// The bank is unlike LittleBigPlanet's own music.
    LbpFormat = "lbp-format",
    /// The sum of the stems exceeds full scale.
    Clipping = "clipping",
    /// A stem is silent throughout.
    SilentStem = "silent-stem",
    /// FMOD's seeks land elsewhere than asked.
    FmodSeek = "fmod-seek",
    /// The loop is not a whole number of beats, or a startpoint is between beats.
    OffBeat = "off-beat",
    /// The bank differs from the original that it is to replace.
    Changed = "changed",
    /// A Wii sound, bank or group leads to something that is not there.
    BrokenReference = "broken-reference",
    /// A Wii archive's external file is not where the archive says.
    MissingFile = "missing-file",
    /// An external Wii stream is larger than the archive records.
    StreamSize = "stream-size",
    /// A Wii stream has fewer channels or tracks than its sound asks for.
    StreamTracks = "stream-tracks",
    /// A Wii stream's loop starts inside a block.
    LoopBlock = "loop-block",
    /// An FSB4's version field is not the one that FMOD accepts.
    Version = "version",
    /// The bank is FSB3, which needs an older FMOD than 4.44.
    OlderFmod = "older-fmod",
    /// A float track holds NaN or an infinity.
    BadSample = "bad-sample",
    /// A stem is its source, made longer or shorter.
    SourceStretch = "source-stretch",
    /// A stem is much shorter than its source.
    SourceLength = "source-length",
    /// A track's looping, volume, pan, priority or startpoints differ from the original's.
    SettingsChanged = "settings-changed",
    /// Bytes that are neither a bank nor zeros follow the last bank.
    TrailingBytes = "trailing-bytes",
    /// FMOD does not wrap to the loop's start.
    FmodLoop = "fmod-loop",
    /// A source's first hit falls in the decoder's silent lead-in.
    LostOpening = "lost-opening",
    /// The `.mus` file beside the bank counts other stems than the bank has.
    MusStems = "mus-stems",
    /// The `.mus` file beside the bank cannot be read.
    MusUnreadable = "mus-unreadable",
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

/// What one cause does to a bank. Its texts are safe to print in a terminal.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The rule that found it.
    pub rule: Rule,
    /// How much it matters.
    pub level: Level,
    /// The track, unless it concerns the whole bank.
    pub track: Option<usize>,
    /// The stem within that track, unless it concerns them all.
    pub stem: Option<usize>,
    /// What was measured.
    pub message: String,
    /// What the player of the game will hear.
    pub effect: String,
    /// How to mend it.
    pub fix: String,
    /// Whether `repair` mends it.
    pub mendable: bool,
}

impl Finding {
    /// "track 0, stem 1", as far as the finding has a place.
    pub fn place(&self) -> Option<String> {
        let stem = self.stem.map(|stem| format!(", stem {stem}"));
        Some(format!("track {}{}", self.track?, stem.unwrap_or_default()))
    }

    /// Texts are clauses: no capital to begin and no full stop to end.
    pub(crate) fn new(rule: Rule, level: Level, message: impl Into<String>) -> Self {
        let (message, effect, fix) = (message.into(), String::new(), String::new());
        Self { rule, level, track: None, stem: None, message, effect, fix, mendable: false }
    }

    /// The finding that `error` amounts to, if the bank is at fault for it.
    pub(crate) fn of_error(error: &Error) -> Option<Self> {
        let rule = match error {
            Error::Truncated { .. } => Rule::Truncated,
            Error::Corrupt { .. } | Error::Limit { .. } => Rule::Unreadable,
            _ => return None,
        };
        let finding = Self::error(rule, error.to_string());
        Some(finding.effect("the game cannot load it").fix("copy or build the bank again"))
    }

    pub(crate) fn error(rule: Rule, message: impl Into<String>) -> Self {
        Self::new(rule, Level::Error, message)
    }

    pub(crate) fn warning(rule: Rule, message: impl Into<String>) -> Self {
        Self::new(rule, Level::Warning, message)
    }

    pub(crate) fn note(rule: Rule, message: impl Into<String>) -> Self {
        Self::new(rule, Level::Note, message)
    }

    pub(crate) fn in_track(self, track: usize) -> Self {
        Self { track: Some(track), ..self }
    }

    pub(crate) fn in_stem(self, stem: impl Into<Option<usize>>) -> Self {
        Self { stem: stem.into(), ..self }
    }

    pub(crate) fn effect(self, effect: impl Into<String>) -> Self {
        Self { effect: effect.into(), ..self }
    }

    pub(crate) fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: fix.into(), ..self }
    }
}
