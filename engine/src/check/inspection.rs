//! The result of a format's own rules, which the format-independent rules build on.

use std::ops::Range;

use crate::base::error::Result;
use crate::check::DECODER_LAG_SAMPLES;
use crate::check::finding::Finding;
use crate::check::report::Profile;
use crate::format::info::{Audio, TrackInfo};
use crate::sound::bank::Bank;

/// The outcome of reading a bank's structure.
#[derive(Default)]
pub(super) struct Inspection {
    pub profile: Option<Profile>,
    pub findings: Vec<Finding>,
    /// What was looked at, for [`Report::examined`](super::Report::examined).
    pub examined: Vec<String>,
    /// One for each track, in order.
    pub tracks: Vec<MeasuredTrack>,
    /// Whether the stems are judged for clipping and silence, which takes decoding them whole.
    pub judges_levels: bool,
    /// The bank as `repair` would leave it, where a mendable fault lies over a seam. A loop from 0
    /// is analysed in that bank, so that only faults which remain after a repair are reported.
    pub mended: Option<Bank>,
}

impl Inspection {
    /// For a format that has no rules of its own: its tracks are only listened to.
    pub(super) fn without_rules(bank: &Bank) -> Result<Self> {
        let tracks = (0..bank.len()).map(|index| bank.info(index).map(MeasuredTrack::stated));
        Ok(Self { tracks: tracks.collect::<Result<_>>()?, ..Self::default() })
    }
}

/// A track as measured from its data, which may contradict its entry.
#[derive(Clone)]
pub(super) struct MeasuredTrack {
    /// As the bank states it.
    pub info: TrackInfo,
    /// With the data's own length and rate where the entry's are wrong, and the loop clamped.
    pub audio: Option<Audio>,
    /// Why it is not listened to: a clause such as "it is cut off".
    pub skip_reason: Option<String>,
    /// The samples in each MPEG frame.
    pub frame_samples: Option<u64>,
    /// `None` unless it is MPEG whose frames FMOD can follow.
    pub fmod_streams: Option<MpegStreams>,
    pub known_faults: Vec<KnownFault>,
}

/// The MPEG streams that make up a track.
#[derive(Clone, Copy)]
pub(super) struct MpegStreams {
    pub count: usize,
    pub use_reservoir: bool,
}

impl MeasuredTrack {
    /// A track whose entry is taken on trust.
    pub(super) fn stated(info: TrackInfo) -> Self {
        let audio = info
            .audio
            .map(|audio| Audio { loop_points: audio.loop_points.clamped(audio.samples), ..audio });
        let skip_reason = match (&info.problem, audio) {
            (Some(problem), _) => Some(as_clause(&problem.to_string(), info.index)),
            (None, None) => Some("it holds no samples".into()),
            (None, Some(_)) => None,
        };
        Self {
            info,
            audio,
            skip_reason,
            frame_samples: None,
            fmod_streams: None,
            known_faults: Vec::new(),
        }
    }

    /// By how much faults that have their own findings delay `channel`.
    pub(super) fn delay_samples(&self, channel: usize) -> u64 {
        self.faults_in(channel).map(|fault| fault.delay_samples).sum()
    }

    /// How much of the start of `channel` may decode to something else than was encoded. A loop
    /// that was encoded as a circle lacks the frame that its first one overlaps with.
    pub(super) fn unsettled_samples(&self, channel: usize) -> u64 {
        let lead_in = self.frame_samples.map_or(0, |_| DECODER_LAG_SAMPLES as u64);
        let at_start = self.faults_in(channel).filter(|it| it.samples.start == 0);
        at_start.map(|fault| fault.samples.end).fold(lead_in, u64::max)
    }

    fn faults_in(&self, channel: usize) -> impl Iterator<Item = &KnownFault> {
        self.known_faults.iter().filter(move |fault| fault.channels.contains(&channel))
    }
}

/// "it is XMA" for "track 3 is XMA", since a report names the track itself.
fn as_clause(problem: &str, track: usize) -> String {
    let predicate = problem.strip_prefix(&format!("track {track} "));
    predicate.map_or_else(|| problem.into(), |predicate| format!("it {predicate}"))
}

/// Audio spoiled by a fault that has its own finding, and must not raise a second one.
#[derive(Clone)]
pub(super) struct KnownFault {
    pub channels: Range<usize>,
    pub samples: Range<u64>,
    /// How much later all that follows comes.
    pub delay_samples: u64,
    /// Such as "a damaged frame".
    pub cause: &'static str,
    /// Whether [`Inspection::mended`], if there is one, is free of it.
    pub is_mended: bool,
}
