//! The result of a build.

use std::io::Read;
use std::ops::Range;
use std::path::PathBuf;

use fsbplay_engine::check::Report;
use fsbplay_engine::{Bank, Codec, pack};

use crate::error::Result;
use crate::plan::{Plan, stems};
use crate::remark::Remark;
use crate::timeline::Timeline;

/// A bank that has passed its check.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Built {
    /// The bank, which can be played as it is.
    pub bank: Bank,
    /// What was written: one song, each effect, or the replacement.
    pub sounds: Vec<BuiltSound>,
    /// The gain that every source was given.
    pub gain: f32,
    /// The bank's check, which has no error that the build caused. Findings that do not apply are
    /// left out, such as those on a stem that only fills a place, or on a track that was kept.
    pub report: Report,
}

impl Built {
    /// The bank's file.
    ///
    /// # Errors
    /// If [`bank`](Self::bank) has been set to one that is not FSB.
    pub fn bytes(&self) -> Result<impl Read + use<>> {
        Ok(pack::bytes(&self.bank)?)
    }
}

/// One track, or the two tracks of a song with more than three stems.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct BuiltSound {
    /// Its tracks' numbers in the bank.
    pub tracks: Range<usize>,
    /// The channels of each track.
    pub channels: usize,
    /// The source of each stem, in order. Any further stems of the tracks are silent.
    pub stems: Vec<PathBuf>,
    /// How the samples are coded.
    pub codec: Codec,
    /// MP3's kbit/s for each pair of channels.
    pub bitrate: Option<u32>,
    /// Where the sources lie in the tracks.
    pub timeline: Timeline,
    /// The samples of the first track's startpoints, in order.
    pub startpoints: Vec<u64>,
    /// The largest sample with every stem playing, where full scale is 1.
    pub peak: f32,
    /// What the user should know.
    pub remarks: Vec<Remark>,
}

impl BuiltSound {
    pub(crate) fn of(plan: Plan, peak: f32) -> Self {
        Self {
            tracks: plan.track_numbers(),
            channels: plan.channels,
            stems: stems(plan.sources).map(|stem| stem.source.path.clone()).collect(),
            codec: plan.encoding.codec,
            bitrate: plan.encoding.bitrate,
            timeline: plan.timeline,
            startpoints: plan.startpoints.iter().map(|&(sample, _)| sample).collect(),
            peak,
            remarks: plan.remarks,
        }
    }

    /// The stems of its tracks, the silent ones included.
    pub fn stem_count(&self) -> usize {
        self.tracks.len() * self.channels.div_ceil(2)
    }
}
