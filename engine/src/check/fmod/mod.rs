//! Rules on how FMOD 4.44 streams an MPEG track. Their figures come from the model that
//! [`Streaming::Fmod`](crate::Streaming::Fmod) plays by.

mod seeks;
pub(super) mod wrap;

use self::wrap::FirstWrap;
use crate::base::error::Result;
use crate::base::text::Printable;
use crate::check::finding::Finding;
use crate::check::fsb::repair::one_size;
use crate::check::inspection::MeasuredTrack;
use crate::check::timeline;
use crate::check::words::duration;
use crate::format::info::{Audio, LoopPoints, StartpointInfo};
use crate::sound::bank::Bank;
use crate::sound::handle::Sound;
use crate::stream::mpeg::fmod::source::Landing;

/// One track, and how the game plays it.
pub(super) struct GamePlay<'a> {
    pub bank: &'a Bank,
    pub measured: &'a MeasuredTrack,
    pub sound: &'a Sound,
    /// With the loop that it follows.
    pub audio: Audio,
    pub loops: bool,
    /// The tracks that it plays with. The first gives the loop and the startpoints.
    pub layers: &'a [usize],
    pub startpoints: &'a [StartpointInfo],
    /// The caller's loop, if that overrides the bank's.
    pub loop_override: Option<LoopPoints>,
    /// Whether a check with no options, such as `repair` makes, plays it the same way.
    pub is_default: bool,
}

/// What FMOD makes of a track.
#[derive(Default)]
pub(super) struct FmodOutcome {
    pub findings: Vec<Finding>,
    /// `None` if it does not loop, or FMOD's wrap is not modelled.
    pub wrap: Option<FirstWrap>,
    /// Whether a seek or a wrap was followed.
    pub is_examined: bool,
}

impl GamePlay<'_> {
    pub(super) fn judge(&self) -> Result<FmodOutcome> {
        let mut outcome = FmodOutcome::default();
        let Some(frame_samples) = self.measured.frame_samples else { return Ok(outcome) };
        let (track, points) = (self.measured.info.index, self.audio.loop_points);
        let gives_loop = self.loops && track == self.layers[0];
        let probe = self.sound.fmod_probe()?;
        if probe.is_none() && self.sound.fmod_refusal().is_none() {
            // A short track is played as PCM, so its seeks and wraps are exact.
            let lead_in = timeline::repeated_lead_in(self.audio).filter(|_| gives_loop);
            outcome.findings.extend(lead_in.map(|note| note.in_track(track)));
            outcome.wrap = self.loops.then(|| FirstWrap::exact(points));
            return Ok(outcome);
        }
        if let Some((mut probe, streams)) = probe.zip(self.measured.fmod_streams) {
            outcome.wrap = self.loops.then(|| FirstWrap::follow(&mut probe, points)).transpose()?;
            outcome.findings = seeks::judge(self, streams, &mut probe)?;
            outcome.is_examined = self.loops || !self.startpoints.is_empty();
        }
        if !(points.end + 1).is_multiple_of(frame_samples) {
            let drift = outcome.wrap.and_then(|wrap| wrap.drift());
            let finding =
                gives_loop.then(|| timeline::loop_frame(self.audio, frame_samples, drift));
            outcome.findings.extend(finding);
        } else if let Some(wrap) = outcome.wrap.filter(|wrap| !wrap.is_exact()) {
            let mendable = self.is_default && one_size::mends_loop(self.bank, track, points)?;
            outcome.findings.push(Finding { mendable, ..wrap.finding(self) });
        }
        outcome.findings.iter_mut().for_each(|finding| finding.track = Some(track));
        Ok(outcome)
    }

    /// The command line that plays it as FMOD does, with these further `options`.
    fn command(&self, options: &str) -> String {
        let path = self.bank.path().map(|path| Printable(&path.to_string_lossy()).to_string());
        let mut command = format!("fsbplay {}", path.map_or("FILE".into(), shell_word));
        if self.bank.offset() > 0 {
            command += &format!(" --offset {}", self.bank.offset());
        }
        if self.layers != self.bank.game_tracks() {
            command.extend(self.layers.iter().map(|track| format!(" -t {track}")));
        }
        if let Some(LoopPoints { start, end }) = self.loop_override {
            command += &format!(" --loop-points {start}smp..{end}smp");
        }
        format!("`{command} --as fmod {options}`")
    }

    /// "exact", "52 ms early", "26 ms late, and the stems change places".
    fn describe(&self, Landing { drift, rotation }: Landing) -> String {
        let length = duration(drift.unsigned_abs() as f64, self.audio.rate);
        let timing = match drift {
            0 if rotation == 0 => "exact".into(),
            0 => "in time".into(),
            ..0 => format!("{length} early"),
            _ => format!("{length} late"),
        };
        if rotation == 0 { timing } else { format!("{timing}, and the stems change places") }
    }
}

/// `path` as one word of a POSIX shell that cannot be taken for an option.
fn shell_word(path: String) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path };
    let is_plain = path.chars().all(|it| it.is_alphanumeric() || "/._-+".contains(it));
    if is_plain { path } else { format!("'{}'", path.replace('\'', r"'\''")) }
}
