//! What the user should know of a build that succeeded.

use std::path::PathBuf;

use fsbplay_engine::check::Level;
use fsbplay_engine::{Printable, counted, decibels};

use crate::error::shown;

/// Something that the builder did or measured, and that a check of the bank alone cannot tell.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message explains its fields")]
pub enum Remark {
    /// The sound exceeds full scale.
    #[error("the sound reaches {peak:.2} ({:+.1} dBFS), so it clips", decibels(*peak))]
    Clipping { peak: f32 },

    /// The decoded stem is unlike its source.
    #[error(
        "{} is much changed by the codec: the error has {:.0}% of its energy",
        shown(path),
        share * 100.0
    )]
    CodingLoss { path: PathBuf, share: f64 },

    /// A LittleBigPlanet song has a loop start above 0.
    #[error("the loop starts at sample {start}, and LittleBigPlanet is not known to honour that")]
    LoopStart { start: u64 },

    /// A LittleBigPlanet song is meant to play once.
    #[error("LittleBigPlanet loops a song unless its .mus file marks it as a stinger")]
    Stinger,

    /// A name taken from a file's does not fit in the bank.
    #[error("the name \"{}\" is too long, and is cut to \"{}\"", Printable(name), Printable(cut))]
    NameCut { name: String, cut: String },

    /// A source's cue markers did not become startpoints.
    #[error("{} has {}, and the track gets no startpoints", shown(path), counted(*count, "cue marker"))]
    MarkersUnused { path: PathBuf, count: usize },

    /// A cue marker is exactly where the music ends, or after the file's own loop.
    #[error("cue markers at or after the music's end in {} are not startpoints", shown(path))]
    EndMarker { path: PathBuf },

    /// A replacement is too short for some of the old track's startpoints.
    #[error("the new sound ends before {} of the old one", counted(*count, "startpoint"))]
    StartpointsDropped { count: usize },

    /// A replacement is one of several tracks that play together.
    #[error(
        "the new music begins at sample {first_sample}, and is in sync with the song's other \
         tracks only if theirs does too"
    )]
    Layer { first_sample: u64 },
}

impl Remark {
    /// The name that scripts know it by.
    pub fn id(&self) -> &'static str {
        match self {
            Self::Clipping { .. } => "clipping",
            Self::CodingLoss { .. } => "coding-loss",
            Self::LoopStart { .. } => "lbp-loop-start",
            Self::Stinger => "lbp-stinger",
            Self::NameCut { .. } => "name-cut",
            Self::MarkersUnused { .. } | Self::EndMarker { .. } => "markers-unused",
            Self::StartpointsDropped { .. } => "startpoints-dropped",
            Self::Layer { .. } => "layer-sync",
        }
    }

    /// How much it matters. It is never an error.
    pub fn level(&self) -> Level {
        match self {
            Self::Clipping { .. } | Self::CodingLoss { .. } | Self::StartpointsDropped { .. } => {
                Level::Warning
            }
            _ => Level::Note,
        }
    }
}
