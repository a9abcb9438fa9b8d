//! All that a check learned of a bank.

use std::fmt;

use crate::base::error::Error;
use crate::check::finding::{Finding, Level};
use crate::check::sync::lag::Lag;
use crate::format::info::{Audio, TrackInfo};

/// Whose rules an FSB bank is judged by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// FMOD Ex 4.44, as measured.
    Fmod,
    /// LittleBigPlanet on the PS3: FMOD's rules, and those in the community's notes.
    LittleBigPlanet,
}

impl Profile {
    /// `fmod` or `lbp`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fmod => "fmod",
            Self::LittleBigPlanet => "lbp",
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What a check found, and what it did and did not look at.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Report {
    /// `None` for a Wii file, and for a bank that would not open.
    pub profile: Option<Profile>,
    /// The gravest first, and then in the order of their tracks.
    pub findings: Vec<Finding>,
    /// What was looked at besides the seams, as phrases such as "every MPEG frame".
    pub examined: Vec<String>,
    /// One for each track that could be read, in order.
    pub tracks: Vec<TrackReport>,
}

impl Report {
    /// The report on a file that failed to open with `error`, if that shows it to be a bank with a
    /// fault. `None` if it is no bank at all, or could not be read.
    pub fn of_unopened(error: &Error) -> Option<Self> {
        Some(Self { findings: vec![Finding::of_error(error)?], ..Self::default() })
    }

    /// The level of the gravest finding.
    pub fn worst(&self) -> Option<Level> {
        self.findings.iter().map(|finding| finding.level).max()
    }
}

/// What was heard of one track.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TrackReport {
    /// The track as its bank states it.
    pub info: TrackInfo,
    /// Its length and rate as the data bears them out, and the loop that was judged.
    pub audio: Option<Audio>,
    /// Whether it was played, and taken to loop.
    pub loops: bool,
    /// Why its seam was not listened to, as a clause such as "it is cut off".
    pub seam_skipped: Option<String>,
    /// The sample at which FMOD resumes after the loop's first wrap, less the loop's start. `None`
    /// unless it is looping MPEG whose wrap in FMOD is known.
    pub fmod_drift: Option<i64>,
    /// Empty if the track was not played at all.
    pub stems: Vec<StemReport>,
}

/// What was heard of one stem.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct StemReport {
    /// Its channels within its track.
    pub channels: Vec<usize>,
    /// Its largest sample, where full scale is 1, if it was decoded from end to end.
    pub peak: Option<f32>,
    /// Why its seam was not listened to. It is the track's reason, if that has one.
    pub seam_skipped: Option<String>,
    /// How it lies against its source, if it was given one.
    pub lag: Option<Lag>,
    /// With [`Checker::pictures`](super::Checker::pictures): the lowest and the highest sample in
    /// each of up to 1,000 equal stretches.
    pub waveform: Vec<[f32; 2]>,
    /// With [`Checker::pictures`](super::Checker::pictures): the seam that was listened to.
    pub close_up: Option<CloseUp>,
    /// The same for the first wrap as FMOD streams it, if the track is MPEG.
    pub fmod_close_up: Option<CloseUp>,
}

/// The samples around a loop's wrap.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CloseUp {
    /// One run of samples for each channel.
    pub channels: Vec<Vec<f32>>,
    /// The first sample after the wrap, which is the middle one.
    pub wrap: usize,
}
