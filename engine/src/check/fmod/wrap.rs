//! Where FMOD goes at the end of a loop.

use std::io;

use crate::base::text::Timestamp;
use crate::check::finding::{Finding, Rule};
use crate::check::fmod::GamePlay;
use crate::format::info::LoopPoints;
use crate::stream::mpeg::fmod::probe::FmodProbe;
use crate::stream::mpeg::fmod::source::Landing;

/// The first wrap of a play from sample 0. If the loop ends on a frame, later wraps land alike.
#[derive(Clone, Copy)]
pub(in crate::check) struct FirstWrap {
    /// The samples that are played before it.
    pub after_samples: u64,
    /// `None` if the bank ends before a sample can be played.
    landing: Option<Landing>,
    /// The samples that a pass lacks because the bank ends before the loop does.
    cut_samples: u64,
}

impl FirstWrap {
    pub(super) fn exact(points: LoopPoints) -> Self {
        Self { after_samples: points.end + 1, landing: Some(Landing::default()), cut_samples: 0 }
    }

    pub(in crate::check) fn follow(probe: &mut FmodProbe, points: LoopPoints) -> io::Result<Self> {
        let end = points.end + 1;
        probe.seek(0)?;
        let after_samples = probe.run_to(end)?;
        let landing = probe.wrap(points.start)?;
        // After an exact landing, the second pass ends where the first did.
        let is_on_time = landing == Some(Landing::default());
        let reached = if is_on_time { after_samples } else { probe.run_to(end)? };
        Ok(Self { after_samples, landing, cut_samples: end - reached })
    }

    pub(in crate::check) fn is_exact(self) -> bool {
        self.landing == Some(Landing::default()) && self.cut_samples == 0
    }

    /// The sample at which FMOD resumes, less the loop's start.
    pub(in crate::check) fn drift(self) -> Option<i64> {
        self.landing.map(|landing| landing.drift)
    }

    pub(super) fn finding(self, play: &GamePlay) -> Finding {
        let (start, rate) = (play.audio.loop_points.start, play.audio.rate);
        let (mut message, effect) = match self.landing {
            Some(Landing { drift: 0, rotation: 1.. }) => (
                format!("FMOD 4.44 wraps to sample {start} in time, but the stems change places"),
                "from the first wrap on, each stem plays in the place of another",
            ),
            Some(landing) => (
                format!(
                    "FMOD 4.44 wraps to sample {}, {} samples from the loop's start at {start} ({})",
                    start.saturating_add_signed(landing.drift),
                    landing.drift.unsigned_abs(),
                    play.describe(landing)
                ),
                "the music stutters at the seam on every pass",
            ),
            None => (
                format!(
                    "FMOD 4.44 looks for the loop's start, sample {start}, past the bank's end"
                ),
                "the music stops at the loop's end",
            ),
        };
        if self.landing.is_some() && self.cut_samples > 0 {
            let cut = self.cut_samples;
            message +=
                &format!("; the bank then ends before the loop, so a pass is {cut} samples short");
        }
        if play.measured.fmod_streams.is_some_and(|streams| streams.use_reservoir) {
            message += "; the landing is not certain, since the frames use the bit reservoir";
        }
        let (time, command) = (Timestamp::new(self.after_samples, rate), play.command("--loop"));
        Finding::warning(Rule::FmodLoop, message)
            .effect(format!("{effect}; hear it at {time} with {command}"))
            .fix("build it again with `fsbplay build`: FMOD needs whole frames, all of one size")
    }
}
