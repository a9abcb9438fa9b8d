//! The options of a check, and the order of its stages.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::text::counted;
use crate::check::beats::Tempo;
use crate::check::inspection::Inspection;
use crate::check::layers::{Choices, GroupReport, LayerGroup};
use crate::check::progress::CheckProgress;
use crate::check::report::{Profile, Report};
use crate::check::sync::ComparedStem;
use crate::check::sync::wav::{SourceStem, SourceWav};
use crate::check::{SILENCE, changed, fsb, fsb5, loose, mus, sync, wii};
use crate::format::info::{Audio, Format, Layout, LoopPoints, TrackKind};
use crate::sound::bank::Bank;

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
    pub(super) sources: Vec<SourceStem>,
    pub(super) pictured_tracks: usize,
    bpm: Option<f64>,
    original: Option<Bank>,
    tracks: Vec<usize>,
    layout: Option<Layout>,
    loop_points: Option<LoopPoints>,
}

impl Checker {
    /// Judges each bank by the profile that it seems made for, and listens to the loops that a game
    /// would play.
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

    /// The tracks that play together, overriding [`Bank::game_tracks`]. The first gives the length
    /// and the loop. Every other track is checked alone.
    pub fn tracks(self, tracks: &[usize]) -> Self {
        Self { tracks: tracks.into(), ..self }
    }

    /// What the channels above two mean: in the chosen [`tracks`](Self::tracks), or else in all.
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout: Some(layout), ..self }
    }

    /// Where the game loops the tracks that play together, overriding the bank's loop and loop
    /// mode.
    pub fn loop_points(self, loop_points: LoopPoints) -> Self {
        Self { loop_points: Some(loop_points), ..self }
    }

    /// Adds the source of the next stem, counted through the tracks, or of as many stems as it has
    /// pairs of channels. Give one for every stem of the tracks that play together, or none.
    pub fn source(mut self, source: SourceWav) -> Self {
        self.sources.extend(source.stems);
        self
    }

    /// Requires each loop to be a whole number of beats at this tempo, and each startpoint to be on
    /// one.
    pub fn bpm(self, bpm: f64) -> Self {
        Self { bpm: Some(bpm), ..self }
    }

    /// Requires the same tracks, with the same settings, as in the bank that is to be replaced.
    pub fn against(self, original: Bank) -> Self {
        Self { original: Some(original), ..self }
    }

    /// Keeps the waveforms and the close-ups of the first so many `tracks`.
    pub fn pictures(self, tracks: usize) -> Self {
        Self { pictured_tracks: tracks, ..self }
    }

    /// Reads and decodes the whole bank. Its faults are findings. If the bank was opened by its
    /// path, a `.mus` file beside it is checked too.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the bank or a source cannot be read, [`Error::NoSuchIndex`] for a track
    /// that it lacks, and [`Error::Invalid`] if the tempo, tracks, layout, loop or sources do not
    /// fit it.
    pub fn check(&self, bank: &Bank) -> Result<Report> {
        self.check_with_progress(bank, |_| ())
    }

    /// As [`check`](Self::check). Once the bank's structure has been read, `progress` receives the
    /// fraction of the listening that is done, from 0 to 1. Several threads may call it.
    ///
    /// # Errors
    ///
    /// As [`check`](Self::check).
    pub fn check_with_progress(
        &self,
        bank: &Bank,
        progress: impl Fn(f64) + Sync,
    ) -> Result<Report> {
        if let Some(bpm) = self.bpm.filter(|bpm| !(bpm.is_finite() && *bpm > 0.0)) {
            return Err(Error::invalid(
                InvalidKind::OutOfRange,
                format!("the tempo must be above 0 bpm, and is {bpm}"),
            ));
        }
        let together = self.together(bank)?;
        let inspection = if let Some(file) = bank.container() {
            fsb::inspect(bank, file, self.profile)?
        } else if let Some(file) = bank.container() {
            fsb5::inspect(file, self.profile)?
        } else if let Some(file) = bank.container() {
            wii::inspect(bank, file)?
        } else if let Some(file) = bank.container() {
            loose::inspect(bank, file)?
        } else {
            Inspection::without_rules(bank)?
        };
        let (order, layers) = listening_order(together, inspection.tracks.len());
        self.require_loop(&inspection, &order)?;
        let progress = CheckProgress::new(&inspection.tracks, &progress);
        let groups = self.listen(bank, &inspection, &order, layers, &progress)?;

        let Inspection { profile, findings, examined, .. } = inspection;
        let mut report = Report { profile, findings, examined, tracks: Vec::new() };
        let (mut compared, mut loops) = (Vec::new(), Vec::new());
        if groups.iter().any(|group| group.has_followed_fmod) {
            report.examined.push("where FMOD's seeks and wraps land".into());
        }
        for group in groups {
            report.tracks.extend(group.tracks);
            report.findings.extend(group.findings);
            compared.extend(group.compared);
            loops.extend(group.lead);
        }
        report.tracks.sort_by_key(|track| track.info.index);
        self.compare_sources(&compared, &order, layers, &mut report)?;
        self.count_beats(&loops, &mut report);
        self.compare_original(bank, &mut report)?;
        mus::judge(bank, &mut report);
        if bank.format() == Format::Fsb5 {
            fsb5::correct_advice(&mut report.findings);
        }
        report.findings.sort_by_key(|it| (Reverse(it.level), it.track, it.rule, it.stem));
        Ok(report)
    }

    /// The tracks that play together.
    fn together(&self, bank: &Bank) -> Result<Vec<usize>> {
        for (place, &track) in self.tracks.iter().enumerate() {
            bank.require(track)?;
            if self.tracks[..place].contains(&track) {
                return Err(Error::invalid(
                    InvalidKind::Layers,
                    format!("track {track} is chosen twice"),
                ));
            }
        }
        Ok(if self.tracks.is_empty() { bank.game_tracks() } else { self.tracks.clone() })
    }

    /// Refuses loop points that the first track in `order` cannot have.
    fn require_loop(&self, inspection: &Inspection, order: &[usize]) -> Result<()> {
        let (Some(LoopPoints { start, end }), Some(&track)) = (self.loop_points, order.first())
        else {
            return Ok(());
        };
        let lead = &inspection.tracks[track];
        Err(Error::invalid(
            InvalidKind::PastTheEnd,
            match lead.audio {
                _ if start >= end => {
                    format!("the loop starts at sample {start}, which is not before its end, {end}")
                }
                Some(Audio { samples, .. }) if start >= samples.saturating_sub(1) => format!(
                    "track {track} has {samples} samples, so no loop can start at sample {start}"
                ),
                None if lead.info.kind == TrackKind::Sequence => {
                    format!("track {track} is a sequence, whose own commands say where it loops")
                }
                _ => return Ok(()),
            },
        ))
    }

    /// Listens to the first `layers` tracks of `order` together, and to each of the others alone.
    fn listen(
        &self,
        bank: &Bank,
        inspection: &Inspection,
        order: &[usize],
        layers: usize,
        progress: &CheckProgress,
    ) -> Result<Vec<GroupReport>> {
        let (is_picked, layout) = (!self.tracks.is_empty(), self.layout);
        let (is_stinger, loop_points) =
            (mus::is_stinger(bank, inspection.profile), self.loop_points);
        let together = (0..layers, Choices { is_picked, is_stinger, layout, loop_points });
        let usual =
            Choices { is_stinger, layout: layout.filter(|_| !is_picked), ..Choices::default() };
        let alone = (layers..order.len()).into_par_iter().map(|rank| (rank..rank + 1, usual));
        let groups = (layers > 0).then_some(together).into_par_iter().chain(alone);
        groups
            .map(|(ranks, choices)| {
                let (rank, tracks) = (ranks.start, &order[ranks]);
                let progress = progress.group(tracks);
                LayerGroup { checker: self, bank, inspection, tracks, rank, choices, progress }
                    .listen()
            })
            .collect()
    }

    fn compare_sources(
        &self,
        compared: &[ComparedStem],
        order: &[usize],
        layers: usize,
        report: &mut Report,
    ) -> Result<()> {
        let given = self.sources.len();
        if given == 0 {
            return Ok(());
        }
        let mut stems = 0;
        for (rank, &index) in order.iter().enumerate() {
            if rank >= layers && (stems >= given || !self.tracks.is_empty()) {
                break;
            }
            let track = &report.tracks[index];
            if let (Some(reason), []) = (&track.seam_skipped, &track.stems[..]) {
                let message = format!("the sources were not compared, because {reason}");
                report.findings.push(sync::not_compared(message).in_track(index));
                return Ok(());
            }
            stems += track.stems.len();
        }
        // A silent stem that only fills a place was made from no source.
        let is_silent = |it: &ComparedStem| {
            report.tracks[it.track].stems[it.stem].peak.is_some_and(|peak| peak < SILENCE)
        };
        if !compared.get(given..stems).is_some_and(|rest| rest.iter().all(is_silent)) {
            let (stems, given) = (counted(stems, "stem"), counted(given, "source"));
            return Err(Error::invalid(
                InvalidKind::Sources,
                format!("{given} for {stems}: give one for each stem, in order"),
            ));
        }
        let (lags, findings) = sync::judge(&compared[..given], &self.sources)?;
        for (stem, lag) in compared.iter().zip(lags) {
            report.tracks[stem.track].stems[stem.stem].lag = Some(lag);
        }
        report.findings.extend(findings);
        Ok(())
    }

    /// If no track is marked to loop, the tempo applies to every track's loop.
    fn count_beats(&self, loops: &[(usize, Audio, bool)], report: &mut Report) {
        let Some(bpm) = self.bpm else { return };
        let any_loops = loops.iter().any(|&(_, _, loops)| loops);
        let judged = counted(loops.iter().filter(|it| it.2 == any_loops).count(), "loop");
        report.examined.push(format!("the length of {judged} at {bpm} bpm, and any startpoints"));
        for &(track, audio, loops) in loops {
            let (tempo, is_judged) = (Tempo { audio, bpm }, loops == any_loops);
            let startpoints = &report.tracks[track].info.startpoints;
            let findings = [
                tempo.judge_loop().filter(|_| is_judged),
                tempo.judge_startpoints(startpoints, is_judged),
            ];
            report.findings.extend(findings.into_iter().flatten().map(|it| it.in_track(track)));
        }
    }

    fn compare_original(&self, bank: &Bank, report: &mut Report) -> Result<()> {
        let Some(original) = &self.original else { return Ok(()) };
        let originals = (0..original.len()).map(|index| original.info(index));
        let originals = originals.collect::<Result<Vec<_>>>()?;
        let tracks = Vec::from_iter(report.tracks.iter().map(|track| &track.info));
        let formats = [bank.format(), original.format()];
        report.findings.extend(changed::judge(&tracks, &originals, formats));
        report.examined.push("the tracks against the original's".into());
        Ok(())
    }
}

/// All `count` tracks, with those that play `together` first, and how many of those there are.
fn listening_order(mut together: Vec<usize>, count: usize) -> (Vec<usize>, usize) {
    together.retain(|&track| track < count);
    let (layers, mut is_alone) = (together.len(), vec![true; count]);
    together.iter().for_each(|&track| is_alone[track] = false);
    together.extend((0..count).filter(|&track| is_alone[track]));
    (together, layers)
}
