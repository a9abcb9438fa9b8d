//! The options of a check, and the order of its stages.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::ensemble::{Ensemble, Heard};
use super::inspection::Inspection;
use super::sync::Take;
use super::words::counted;
use super::{Profile, Report, SourceWav, changed, fsb, sync, timeline, wii};
use crate::control::Contents;
use crate::{Audio, Bank, Error, Result};

/// Checks banks.
///
/// ```no_run
/// use fsbplay_engine::{Bank, check::{Checker, Level}};
///
/// let report = Checker::new().bpm(120.0).check(&Bank::open("song.fsb")?)?;
/// for finding in &report.findings {
///     eprintln!("{} {}: {}", finding.level, finding.rule, finding.message);
/// }
/// assert!(report.worst() < Some(Level::Error));
/// # Ok::<(), fsbplay_engine::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Checker {
    profile: Option<Profile>,
    pub(super) loops_every_track: bool,
    pub(super) sources: Vec<SourceWav>,
    pub(super) pictured_tracks: usize,
    bpm: Option<f64>,
    original: Option<Bank>,
}

impl Checker {
    /// Judges each bank by the profile that it seems made for, and listens to the loops that a game would play.
    pub fn new() -> Self {
        Self::default()
    }

    /// Judges FSB banks by this profile.
    pub fn profile(self, profile: Profile) -> Self {
        Self { profile: Some(profile), ..self }
    }

    /// Listens to every track's seam, whether or not its bank marks it to loop.
    pub fn loop_every_track(self) -> Self {
        Self { loops_every_track: true, ..self }
    }

    /// Adds the source of the next stem, counted through the tracks. Give one for every stem of
    /// the tracks that play together, or none.
    pub fn source(mut self, source: SourceWav) -> Self {
        self.sources.push(source);
        self
    }

    /// Requires each loop to be a whole number of beats at this tempo.
    pub fn bpm(self, bpm: f64) -> Self {
        Self { bpm: Some(bpm), ..self }
    }

    /// Requires the same tracks as in the bank that is to be replaced.
    pub fn against(self, original: Bank) -> Self {
        Self { original: Some(original), ..self }
    }

    /// Keeps the waveforms and the close-ups of the first so many `tracks`.
    pub fn pictures(self, tracks: usize) -> Self {
        Self { pictured_tracks: tracks, ..self }
    }

    /// Reads and decodes the whole bank. Its faults are findings: an error means that it could not
    /// be read, or that the options do not fit it.
    pub fn check(&self, bank: &Bank) -> Result<Report> {
        if let Some(bpm) = self.bpm.filter(|bpm| !(bpm.is_finite() && *bpm > 0.0)) {
            return Err(Error::invalid(format!("the tempo must be above 0 bpm, and is {bpm}")));
        }
        let inspection = match bank.contents() {
            Contents::Fsb(contents) => fsb::inspect(bank, contents, self.profile)?,
            Contents::Wii(contents) => wii::inspect(bank, contents)?,
        };
        let together = bank.game_tracks();
        let all_heard = self.listen(bank, &inspection, &together)?;

        let Inspection { profile, findings, examined, .. } = inspection;
        let mut report = Report { profile, findings, examined, tracks: Vec::new() };
        let (mut takes, mut loops) = (Vec::new(), Vec::new());
        for heard in all_heard {
            report.tracks.extend(heard.tracks);
            report.findings.extend(heard.findings);
            takes.extend(heard.takes);
            loops.extend(heard.lead);
        }
        self.compare_sources(&takes, together.len(), &mut report)?;
        self.count_beats(&loops, &mut report);
        self.compare_original(&mut report)?;
        report.findings.sort_by_key(|it| (Reverse(it.level), it.track, it.rule, it.stem));
        Ok(report)
    }

    fn listen(
        &self,
        bank: &Bank,
        inspection: &Inspection,
        together: &[usize],
    ) -> Result<Vec<Heard>> {
        let tracks = Vec::from_iter(0..inspection.tracks.len());
        let ensembles = tracks.par_chunks(together.len().max(1));
        ensembles
            .map(|tracks| Ensemble { checker: self, bank, inspection, tracks }.listen())
            .collect()
    }

    fn compare_sources(&self, takes: &[Take], layers: usize, report: &mut Report) -> Result<()> {
        let given = self.sources.len();
        if given == 0 {
            return Ok(());
        }
        let mut stems = 0;
        for (index, track) in report.tracks.iter().enumerate() {
            if index >= layers && stems >= given {
                break;
            }
            if let (Some(reason), []) = (&track.seam_skipped, &track.stems[..]) {
                let message = format!("the sources were not compared, because {reason}");
                report.findings.push(sync::not_compared(message).in_track(index));
                return Ok(());
            }
            stems += track.stems.len();
        }
        if stems != given {
            let (stems, given) = (counted(stems, "stem"), counted(given, "source"));
            return Err(Error::invalid(format!(
                "{given} for {stems}: give one for each stem, in order"
            )));
        }
        let (lags, findings) = sync::judge(&takes[..given], &self.sources)?;
        for (take, lag) in takes.iter().zip(lags) {
            report.tracks[take.track].stems[take.stem].lag = Some(lag);
        }
        report.findings.extend(findings);
        Ok(())
    }

    /// Where no track is marked to loop, a tempo can only be meant for them all.
    fn count_beats(&self, loops: &[(usize, Audio, bool)], report: &mut Report) {
        let Some(bpm) = self.bpm else { return };
        let any_loops = loops.iter().any(|&(_, _, loops)| loops);
        let judged = Vec::from_iter(loops.iter().filter(|&&(_, _, loops)| loops == any_loops));
        report
            .examined
            .push(format!("the length of {} at {bpm} bpm", counted(judged.len(), "loop")));
        let off_beat = |&(track, audio, _)| Some(timeline::off_beat(audio, bpm)?.in_track(track));
        report.findings.extend(judged.into_iter().filter_map(off_beat));
    }

    fn compare_original(&self, report: &mut Report) -> Result<()> {
        let Some(original) = &self.original else { return Ok(()) };
        let originals = (0..original.len()).map(|index| original.info(index));
        let tracks = Vec::from_iter(report.tracks.iter().map(|track| &track.info));
        report.findings.extend(changed::judge(&tracks, &originals.collect::<Result<Vec<_>>>()?));
        report.examined.push("the tracks against the original's".into());
        Ok(())
    }
}
