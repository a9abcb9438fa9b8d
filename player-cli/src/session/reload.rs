//! `--watch`: a rebuilt bank takes over at the old one's position.

use std::sync::mpsc;
use std::{mem, thread};

use fsbplay_engine::check::Checker;
use fsbplay_engine::{Bank, Error, Looping, Play, Warning};

use crate::base::failure::{About, Failure, Outcome, shown};
use crate::base::findings::headline;
use crate::base::words::{of_track, truncation};
use crate::plan::Plan;
use crate::session::notice::Notice;
use crate::session::watcher::Watcher;
use crate::session::{SMOOTHING, Session};

const MAX_FINDINGS_SHOWN: usize = 8;

impl Session<'_> {
    pub(super) fn follow_file(&mut self) {
        let Some(mut watcher) = self.watcher.take() else { return };
        if watcher.has_new_version() {
            match self.reload(&watcher) {
                Ok(()) => watcher.mark_loaded(),
                Err(failure) => {
                    let cause = self.without_file_name(&failure);
                    let text = format!("{cause}; not reloaded, so the old version plays on");
                    self.notices.push(Notice::NotReloaded(text));
                }
            }
        }
        // One check at a time, of the latest version.
        if let Some(verdict) = watcher.verdict.as_ref().and_then(|check| check.try_recv().ok()) {
            watcher.verdict = None;
            self.notices.extend((!watcher.needs_check && watcher.is_loaded()).then_some(verdict));
        }
        if watcher.verdict.is_none() && mem::take(&mut watcher.needs_check) {
            let (bank, (sender, receiver)) = (self.plan.bank.clone(), mpsc::channel());
            thread::spawn(move || sender.send(Notice::Verdict(check_summary(&bank))).ok());
            watcher.verdict = Some(receiver);
        }
        self.watcher = Some(watcher);
    }

    pub fn without_file_name(&self, failure: &Failure) -> String {
        let (message, name) = (failure.to_string(), format!("{}: ", shown(self.plan.args.file())));
        message.strip_prefix(&name).unwrap_or(&message).into()
    }

    fn reload(&mut self, watcher: &Watcher) -> Outcome<()> {
        let (args, file) = (self.plan.args.clone(), self.plan.args.file());
        let bank = args.open.opener()?.watching(true).open(file).about(file)?;
        let plan = Plan::new(args, bank)?;
        if !watcher.is_settled() {
            return Err(Failure::about(file, "it is still being written"));
        }
        // Only new damage suggests an unfinished write.
        let old_damage = [damage(&self.plan), self.known_damage.clone()].concat();
        if let Some(damage) = damage(&plan).into_iter().find(|damage| !old_damage.contains(damage))
        {
            return Err(Failure::about(file, damage));
        }
        let voice = self.player.play(&plan.sound, self.play_after_reload(&plan)?).about(file)?;
        self.replace_voice(voice).fade_out(SMOOTHING).ok();
        self.mix = self.mix.resized(plan.stems.len());
        self.set_plan(plan);
        self.schedule_seam_repeat();
        self.notify("reloaded");
        Ok(())
    }

    /// The settings with which the rebuilt sound takes over from the playing voice.
    fn play_after_reload(&self, plan: &Plan) -> Outcome<Play> {
        if self.has_ended() {
            return Ok(self.play_for(plan));
        }
        let play = self.play_for(plan).continuing(&self.voice, &plan.sound, SMOOTHING);
        Ok(match self.looping_for(plan) {
            // The seam may have moved, so it begins again and does not take the old voice's place.
            _ if self.repeats_seam => play.seek(plan.seam()?.first_sample).at(self.player.now()),
            Looping::Passes(_) => play,
            // The rebuild may have changed the bank's loop mode.
            looping => play.looping(looping),
        })
    }
}

/// The signs of an unfinished write: a truncated file, or damaged frames in the sound.
pub(super) fn damage(plan: &Plan) -> Vec<String> {
    if !plan.args.watch {
        return Vec::new();
    }
    let last_track = plan.bank.len().saturating_sub(1);
    let mut warnings = plan.sound.warnings();
    match plan.bank.sound(last_track) {
        Ok(last) => warnings.extend(truncation(&last)),
        Err(error @ Error::Truncated { .. }) => return vec![error.to_string()],
        Err(_) => {}
    }
    let describe = |(track, warning)| match warning {
        Warning::Truncated { .. } => Some(of_track(track, warning)),
        Warning::DamagedFrames { .. } => {
            Some(of_track(track, "it has damaged MPEG frames, and `fsbplay check` says where"))
        }
        _ => None,
    };
    warnings.into_iter().filter_map(describe).collect()
}

fn check_summary(bank: &Bank) -> Vec<String> {
    let report = match Checker::new().check(bank) {
        Ok(report) => report,
        Err(error) => return vec![format!("check could not finish: {error}")],
    };
    let findings = report.findings.iter().take(MAX_FINDINGS_SHOWN).map(headline);
    [format!("check: {}", report.verdict())].into_iter().chain(findings).collect()
}
