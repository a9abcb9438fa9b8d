//! `--watch`: a rebuilt bank takes over where the old one is.

use std::cmp::Reverse;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{mem, thread};

use fsbplay_engine::check::Checker;
use fsbplay_engine::{Bank, Error, Warning};

use super::transport::{Audition, advanced};
use super::{Deck, Notice, SMOOTHING, State, Watcher};
use crate::check;
use crate::failure::{About, Failure, Outcome, shown};
use crate::play::{Plan, PlayArgs};
use crate::words::of_track;

/// The new voice is scheduled this far ahead, so that it is ready on its frame.
const HANDOVER_NOTICE: Duration = Duration::from_millis(80);
const MAX_FINDINGS_SHOWN: usize = 8;

impl Deck {
    pub(super) fn follow_file(&mut self) {
        self.complete_handover();
        let Some(mut watcher) = self.watcher.take() else { return };
        if self.outgoing.is_none() && watcher.has_new_version() {
            match self.reload(&watcher) {
                Ok(()) => watcher.mark_loaded(),
                Err(failure) => {
                    let why = self.without_file_name(&failure);
                    self.notices.push(Notice::NotReloaded(format!(
                        "{why}; not reloaded, so the old version plays on"
                    )));
                }
            }
        }
        // One check at a time, of the latest version.
        if let Some(verdict) = watcher.verdict.as_ref().and_then(|answer| answer.try_recv().ok()) {
            watcher.verdict = None;
            self.notices.extend((!watcher.needs_check && watcher.is_loaded()).then_some(verdict));
        }
        if watcher.verdict.is_none() && mem::take(&mut watcher.needs_check) {
            let (bank, (answer, answered)) = (self.plan.bank.clone(), mpsc::channel());
            thread::spawn(move || answer.send(Notice::Verdict(verdict(&bank))).ok());
            watcher.verdict = Some(answered);
        }
        self.watcher = Some(watcher);
    }

    pub fn without_file_name(&self, failure: &Failure) -> String {
        let (message, name) = (failure.to_string(), format!("{}: ", shown(self.plan.args.file())));
        message.strip_prefix(&name).unwrap_or(&message).into()
    }

    /// Another track of the same bank, unless the file no longer matches the bank's directory.
    pub(super) fn plan_for(&self, args: PlayArgs) -> Outcome<Plan> {
        let plan = Plan::new(args, self.plan.bank.clone());
        if self.watcher.as_ref().is_some_and(|watcher| !watcher.is_loaded()) {
            return Err(Failure::about(
                self.plan.args.file(),
                "other tracks must wait until the file reloads",
            ));
        }
        plan
    }

    fn reload(&mut self, watcher: &Watcher) -> Outcome<()> {
        let (args, file) = (self.plan.args.clone(), self.plan.args.file());
        let plan = Plan::new(args, self.plan.args.open.bank(file)?)?;
        if !watcher.is_settled() {
            return Err(Failure::about(file, "it is still being written"));
        }
        // Damage that the old version had too is how this bank is, and no unfinished write.
        let old_damage = damage(&self.plan);
        if let Some(damage) = damage(&plan).into_iter().find(|damage| !old_damage.contains(damage))
        {
            return Err(Failure::about(file, damage));
        }
        self.hand_over(&plan)?;
        self.mix = self.mix.resized(plan.stems.len());
        self.adopt(plan);
        self.notices.push(Notice::News("reloaded".into()));
        Ok(())
    }

    /// The new voice begins in silence and in step with the old one, and then the two crossfade.
    fn hand_over(&mut self, plan: &Plan) -> Outcome<()> {
        let frame = self.player.now() + self.player.frames(HANDOVER_NOTICE + self.player.latency());
        let frames_left = plan.args.time.duration.map(|duration| {
            let played = frame - self.first_frame.unwrap_or(frame);
            duration.samples(self.player.rate()).saturating_sub(played)
        });
        let sample = match &mut self.audition {
            Some(audition) => {
                *audition = Audition::Approaching { since_frame: frame };
                plan.seam()?.first_sample
            }
            None => self.sample_at(frame, plan),
        };
        let play = self.continuation(plan, sample, frames_left);
        let play = match self.state {
            State::Playing => play.at(frame).stem_gains(&vec![0.0; plan.stems.len()]),
            State::Paused { .. } => play.paused(),
            State::Ended { .. } => play,
        };
        let voice = self.player.play(&plan.sound, play).about(plan.args.file())?;

        self.earlier_passes = if self.has_ended() { 0 } else { self.wraps() };
        self.aim = Some((sample, Instant::now()));
        let old = mem::replace(&mut self.voice, voice);
        match self.state {
            State::Playing => self.outgoing = Some(old),
            State::Paused { .. } => _ = old.stop(),
            State::Ended { .. } => self.state = State::Playing,
        }
        Ok(())
    }

    fn complete_handover(&mut self) {
        let has_waited_enough = self.voice.first_frame().is_some() || self.state != State::Playing;
        if let Some(old) = self.outgoing.take_if(|_| has_waited_enough) {
            old.fade_out(SMOOTHING).ok();
            self.remix(|_| {});
        }
    }

    /// The position, and the frame that it is heard on. Time passes between reading the two, and
    /// the try in which least did is best.
    fn heard(&self) -> (u64, u64) {
        let read = |_| {
            let (before, sample) = (self.player.audible_frame(), self.position().unwrap_or(0));
            (self.player.audible_frame().abs_diff(before), sample, before.saturating_sub(1))
        };
        let (_, sample, frame) = (0..4).map(read).min().unwrap_or_default();
        (sample, frame)
    }

    /// The sample of the new version that belongs on `frame`, or its start where it has no such place.
    fn sample_at(&self, frame: u64, new: &Plan) -> u64 {
        let old = &self.plan;
        let (heard, heard_frame) = self.heard();
        let sample = match self.state {
            State::Ended { .. } => return 0,
            State::Paused { .. } => heard,
            State::Playing => {
                let frames = frame.saturating_sub(heard_frame);
                let samples =
                    frames as f64 * old.samples_per_second() / f64::from(self.player.rate());

                advanced(heard, samples as u64, old.loop_points().filter(|_| self.is_looping()))
            }
        };
        let sample = sample * u64::from(new.sound.rate()) / u64::from(old.sound.rate());
        let last = match new.loop_points() {
            // A shorter loop must not leave a looping song to run out.
            Some(points)
                if self.is_looping() && old.loop_points().is_some_and(|old| heard <= old.end) =>
            {
                Some(points.end)
            }
            _ => new.sound.samples().map(|samples| samples.saturating_sub(1)),
        };
        if last.is_some_and(|last| sample > last) { 0 } else { sample }
    }
}

/// What an unfinished write leaves: a short file, or holes in what is played.
fn damage(plan: &Plan) -> Vec<String> {
    let last_track = plan.bank.len().saturating_sub(1);
    let mut warnings = plan.sound.warnings();
    match plan.bank.sound(last_track) {
        Ok(last) => warnings.extend(
            last.warnings()
                .into_iter()
                .filter(|(_, warning)| matches!(warning, Warning::Truncated { .. })),
        ),
        Err(error @ Error::Truncated { .. }) => return vec![error.to_string()],
        Err(_) => {}
    }
    warnings.retain(|(_, warning)| {
        matches!(warning, Warning::Truncated { .. } | Warning::DamagedFrames { .. })
    });
    warnings.into_iter().map(|(track, warning)| of_track(track, warning)).collect()
}

fn verdict(bank: &Bank) -> Vec<String> {
    let mut report = match Checker::new().check(bank) {
        Ok(report) => report,
        Err(error) => return vec![format!("check could not finish: {error}")],
    };
    report.findings.sort_by_key(|finding| Reverse(finding.level));
    let findings = report.findings.iter().take(MAX_FINDINGS_SHOWN).map(check::headline);
    [format!("check: {}", check::verdict(&report))].into_iter().chain(findings).collect()
}
