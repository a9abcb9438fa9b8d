//! Why a bank was not built.

use std::fmt;
use std::path::{Path, PathBuf};

use fsbplay_engine::check::Finding;
use fsbplay_engine::{Codec, Printable, Timestamp};

use crate::timeline::MAX_STRETCH_CENTS;

/// The result of a build.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a build failed. The message is safe to print, and names the source if one is at fault.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// A source could not be opened or read.
    #[error("{}: {cause}", shown(path))]
    Unreadable { path: PathBuf, cause: fsbplay_engine::Error },

    /// A source is in no format that the engine reads, or is a sequence or a bank of tracks.
    #[error("{}: not a readable audio file: {what}", shown(path))]
    NotAudio { path: PathBuf, what: &'static str },

    /// A source is empty, cut off or corrupt.
    #[error("{}: {problem}", shown(path))]
    Damaged { path: PathBuf, problem: String },

    /// No source was given.
    #[error("there is no source")]
    NoSource,

    /// The sources hold more stems than the track or the song has. `path` is the first without room.
    #[error("{}: the sources hold {stems} stems, and there is room for {limit}", shown(path))]
    TooManyStems { path: PathBuf, stems: usize, limit: usize },

    /// There are more startpoints than LittleBigPlanet takes.
    #[error("{}: {count} startpoints, and LittleBigPlanet takes {limit} at most", shown(path))]
    TooManyStartpoints { path: PathBuf, count: usize, limit: usize },

    /// A mark lies outside the music.
    #[error("{}: {mark} at {at} is past the end of the music, at {end}", shown(path))]
    PastTheEnd { path: PathBuf, mark: Mark, at: Timestamp, end: Timestamp },

    /// The loop that a source states does not fit its audio.
    #[error("{}: the loop that it states does not fit its audio", shown(path))]
    BadLoop { path: PathBuf },

    /// The loop has fewer than two samples.
    #[error("{}: the loop from {start} to {end} is empty", shown(path))]
    EmptyLoop { path: PathBuf, start: Timestamp, end: Timestamp },

    /// The tail would still ring when the next one begins.
    #[error("{}: its tail of {tail} is longer than the loop, which lasts {body}", shown(path))]
    TailTooLong { path: PathBuf, tail: Timestamp, body: Timestamp },

    /// [`Fit::Stretch`](crate::Fit::Stretch) would be heard.
    #[error(
        "{}: stretching the loop to whole MPEG frames would move its pitch by {cents:.1} cents, \
         and the limit is {MAX_STRETCH_CENTS}",
        shown(path)
    )]
    StretchTooLarge { path: PathBuf, cents: f64 },

    /// [`Fit::Stretch`](crate::Fit::Stretch) was asked of a loop with an intro.
    #[error("{}: the loop starts at {start}, and a stretched loop can have no intro", shown(path))]
    StretchWithIntro { path: PathBuf, start: Timestamp },

    /// There is no encoder for the codec.
    #[error("{} cannot be encoded", codec.name().to_uppercase())]
    NoEncoder { codec: Codec },

    /// An option is out of its range, or does not fit the others.
    #[error("{problem}")]
    Setting { problem: String },

    /// The new bank failed its check, with these errors.
    #[error("the new bank failed its check: {}", listed(findings))]
    FailedCheck { findings: Vec<Finding> },

    /// The bank could not be read, written or checked.
    #[error(transparent)]
    Bank(#[from] fsbplay_engine::Error),

    /// The progress callback stopped the build.
    #[error("the build was cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn setting(problem: impl Into<String>) -> Self {
        Self::Setting { problem: problem.into() }
    }

    /// The source that the message begins with, if it concerns one.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Unreadable { path, .. }
            | Self::NotAudio { path, .. }
            | Self::BadLoop { path, .. }
            | Self::Damaged { path, .. }
            | Self::TooManyStems { path, .. }
            | Self::TooManyStartpoints { path, .. }
            | Self::PastTheEnd { path, .. }
            | Self::EmptyLoop { path, .. }
            | Self::TailTooLong { path, .. }
            | Self::StretchTooLarge { path, .. }
            | Self::StretchWithIntro { path, .. } => Some(path),
            _ => None,
        }
    }
}

/// A place in the music.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// The end of the loop.
    LoopEnd,
    /// A startpoint from the options.
    Startpoint,
    /// A source's cue marker.
    CueMarker,
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::LoopEnd => "the loop's end",
            Self::Startpoint => "the startpoint",
            Self::CueMarker => "the cue marker",
        })
    }
}

pub(crate) fn shown(path: &Path) -> String {
    Printable(&path.to_string_lossy()).to_string()
}

fn listed(findings: &[Finding]) -> String {
    let told = |finding: &Finding| {
        let track = finding.track.map(|track| format!(" track {track}:")).unwrap_or_default();
        format!("[{}]{track} {} ({})", finding.rule, finding.message, finding.fix)
    };
    Vec::from_iter(findings.iter().map(told)).join("; ")
}
