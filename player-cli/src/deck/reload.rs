//! `--watch`: a rebuilt bank takes over where the old one is.

use std::sync::mpsc;
use std::time::Instant;
use std::{mem, thread};

use fsbplay_engine::check::Checker;
use fsbplay_engine::{Bank, Error, Warning};

use super::transport::Audition;
use super::{Deck, Notice, SMOOTHING, State, Watcher};
use crate::check;
use crate::failure::{About, Failure, Outcome, shown};
use crate::play::{Plan, PlayArgs};
use crate::words::of_track;

const MAX_FINDINGS_SHOWN: usize = 8;

impl Deck<'_> {
    pub(super) fn follow_file(&mut self) {
        let Some(mut watcher) = self.watcher.take() else { return };
        if watcher.has_new_version() {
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
        let bank = args.open.opener()?.watching(true).open(file).about(file)?;
        let plan = Plan::new(args, bank)?;
        if !watcher.is_settled() {
            return Err(Failure::about(file, "it is still being written"));
        }
        // Damage that the old version had too is how this bank is, and no unfinished write.
        let old_damage = [damage(&self.plan), self.known_damage.clone()].concat();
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

    fn hand_over(&mut self, plan: &Plan) -> Outcome<()> {
        let now = self.player.now();
        let frames_left = plan.args.time.duration.map(|duration| {
            let played = now - self.first_frame.unwrap_or(now);
            duration.samples(self.player.rate()).saturating_sub(played)
        });
        let sample = match &mut self.audition {
            Some(audition) => {
                *audition = Audition::Approaching { since_frame: now };
                plan.seam()?.first_sample
            }
            None => self.position_in(plan),
        };
        let mut play = self.continuation(plan, sample, frames_left);
        if self.audition.is_none() {
            play = play.replacing(&self.voice, SMOOTHING);
        }
        if let State::Paused { .. } = self.state {
            play = play.paused();
        }
        let voice = self.player.play(&plan.sound, play).about(plan.args.file())?;

        self.earlier_passes = if self.has_ended() { 0 } else { self.wraps() };
        self.aim = Some((sample, Instant::now()));
        mem::replace(&mut self.voice, voice).fade_out(SMOOTHING).ok();
        if self.has_ended() {
            self.state = State::Playing;
        }
        Ok(())
    }

    /// The place in the new version that is being heard, or its start if it has no such place.
    fn position_in(&self, new: &Plan) -> u64 {
        let heard = self.position().filter(|_| !self.has_ended()).unwrap_or(0);
        let sample = heard * u64::from(new.sound.rate()) / u64::from(self.plan.sound.rate());
        if new.sound.samples().is_some_and(|samples| sample >= samples) { 0 } else { sample }
    }
}

/// What an unfinished write leaves: a short file, or holes in what is played.
pub(super) fn damage(plan: &Plan) -> Vec<String> {
    if !plan.args.watch {
        return Vec::new();
    }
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
    let told = |(track, warning)| match warning {
        Warning::Truncated { .. } => Some(of_track(track, warning)),
        Warning::DamagedFrames { .. } => {
            Some(of_track(track, "it has damaged MPEG frames, and `fsbplay check` says where"))
        }
        _ => None,
    };
    warnings.into_iter().filter_map(told).collect()
}

fn verdict(bank: &Bank) -> Vec<String> {
    let report = match Checker::new().check(bank) {
        Ok(report) => report,
        Err(error) => return vec![format!("check could not finish: {error}")],
    };
    let findings = report.findings.iter().take(MAX_FINDINGS_SHOWN).map(check::headline);
    [format!("check: {}", check::verdict(&report))].into_iter().chain(findings).collect()
}
