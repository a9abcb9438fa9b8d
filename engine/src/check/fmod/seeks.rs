//! Where FMOD's seeks to a track's startpoints land.

use std::io;

use crate::base::text::Timestamp;
use crate::check::finding::{Finding, Rule};
use crate::check::fmod::GamePlay;
use crate::check::inspection::MpegStreams;
use crate::check::words::{MOST_LISTED, duration, listed};
use crate::control::play::Play;
use crate::sound::looping::Looping;
use crate::sound::streaming::Streaming;
use crate::stream::mpeg::fmod::probe::FmodProbe;
use crate::stream::mpeg::fmod::source::Landing;

const RESERVOIR_FIX: &str = "build it again with `fsbplay build`, which uses no reservoir";

/// A seek to one startpoint.
struct Seek {
    startpoint: usize,
    sample: u64,
    outcome: Outcome,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Lands(Landing),
    /// The startpoint is past the end of a running loop.
    Ignored,
    /// The bank ends before a sample can be played.
    Silent,
}

pub(super) fn judge(
    play: &GamePlay,
    streams: MpegStreams,
    probe: &mut FmodProbe,
) -> io::Result<Vec<Finding>> {
    let points = play.audio.loop_points;
    let looping = if play.loops { Looping::Forever } else { Looping::Off };
    let as_fmod = Play::new().streaming(Streaming::Fmod).loop_points(points).looping(looping);
    probe.seek(points.start)?;
    let mut leaves_first_frame = play.loops && !probe.is_at_first_frame();
    let mut seeks = Vec::new();
    let samples = play.startpoints.iter().map(|point| point.sample).enumerate();
    for (startpoint, sample) in samples.filter(|&(_, sample)| sample < play.audio.samples) {
        let outcome = match probe.seek(sample)? {
            _ if as_fmod.clone().seek(sample).ignores_start(play.sound) => Outcome::Ignored,
            landing => landing.map_or(Outcome::Silent, Outcome::Lands),
        };
        leaves_first_frame |= !probe.is_at_first_frame();
        seeks.push(Seek { startpoint, sample, outcome });
    }

    let is_uncertain = streams.use_reservoir && leaves_first_frame;
    let missed = missed(play, &seeks, is_uncertain);
    let reservoir = match streams.count {
        1 => (is_uncertain && missed.is_none()).then(uncertain_landings),
        _ => streams.use_reservoir.then(stems_with_reservoir),
    };
    Ok(reservoir.into_iter().chain(missed).collect())
}

/// `None` if every seek is exact.
fn missed(play: &GamePlay, seeks: &[Seek], is_uncertain: bool) -> Option<Finding> {
    let is_missed = |seek: &&Seek| seek.outcome != Outcome::Lands(Landing::default());
    let drift = |seek: &Seek| match seek.outcome {
        Outcome::Lands(landing) => landing.drift.unsigned_abs(),
        Outcome::Ignored => seek.sample,
        Outcome::Silent => 0,
    };
    let worst = seeks.iter().filter(is_missed).max_by_key(|seek| drift(seek))?;
    let shown = seeks.iter().filter(|seek| seeks.len() <= MOST_LISTED || is_missed(seek));
    let mut message = format!("FMOD 4.44 reaches {}", listed(shown.map(|it| it.describe(play))));
    if is_uncertain {
        message += "; the landings are not certain, since the frames use the bit reservoir";
    }
    let effect = match (worst.outcome, drift(worst)) {
        (Outcome::Silent, _) => "nothing is heard from there".into(),
        (_, 0) => "each stem plays in the place of another".into(),
        (_, samples) => {
            format!("play begins up to {} from the mark", duration(samples as f64, play.audio.rate))
        }
    };
    let looping = if play.loops { "--loop " } else { "" };
    let command = play.command(&format!("{looping}--startpoint {}", worst.startpoint));
    let fix = match worst.outcome {
        Outcome::Ignored => "keep the startpoints before the loop's end",
        _ => "if it matters, build it again with `fsbplay build`: FMOD needs frames of one size",
    };
    Some(
        Finding::note(Rule::FmodSeek, message)
            .effect(format!("{effect}; hear it with {command}"))
            .fix(fix),
    )
}

impl Seek {
    fn describe(&self, play: &GamePlay) -> String {
        let place = match self.outcome {
            Outcome::Lands(landing) => {
                let sample = self.sample.saturating_add_signed(landing.drift);
                let time = Timestamp::new(sample, play.audio.rate);
                format!("at {time} (sample {sample}, {})", play.describe(landing))
            }
            Outcome::Ignored => "at sample 0 (a seek past the loop's end is ignored)".into(),
            Outcome::Silent => "past the bank's end".into(),
        };
        format!("startpoint {} {place}", self.startpoint)
    }
}

fn uncertain_landings() -> Finding {
    let message = "the frames use the bit reservoir, so where FMOD 4.44 lands is not certain";
    Finding::note(Rule::FmodSeek, message)
        .effect("after a startpoint or the loop's wrap, the sound may be a frame early or late")
        .fix(RESERVOIR_FIX)
}

fn stems_with_reservoir() -> Finding {
    let message = "the stems use the bit reservoir, so where FMOD 4.44 lands is not certain";
    Finding::note(Rule::FmodSeek, message)
        .effect("any seek, startpoint or loop start above 0 may give noise, or swap the stems")
        .fix(RESERVOIR_FIX)
}
