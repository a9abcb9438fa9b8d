//! One file playing on a device, and what keys and rebuilds do to it. Nothing here draws.

pub mod events;
pub mod mix;
pub mod notice;
mod reload;
mod status;
mod transport;
mod warnings;
pub mod watcher;

use std::time::{Duration, Instant};
use std::{mem, thread};

use fsbplay_engine::{
    Device, EndReason, Event, EventKind, Looping, Play, Player, PlayerConfig, Printable,
    Scheduling, Streaming, Voice, counted,
};

use self::events::EventLog;
use self::mix::Mix;
use self::notice::Notice;
use self::warnings::WarningScan;
use self::watcher::Watcher;
use crate::base::builder::SetSome;
use crate::base::failure::{About, Failure, Outcome, warn};
use crate::base::signals;
use crate::base::stderr_mute::with_stderr_muted;
use crate::plan::Plan;

/// Long enough that no change clicks, and short enough to feel immediate.
const SMOOTHING: Duration = Duration::from_millis(15);
/// A lost device renders nothing, so a voice that was told to stop might never end.
const STOP_TIMEOUT: Duration = Duration::from_millis(300);

/// What to do after a session ends.
#[derive(Clone, Copy)]
pub enum NextStep {
    NextFile,
    PreviousFile,
    Quit,
}

pub struct Session<'log> {
    pub plan: Plan,
    pub mix: Mix,
    player: Player,
    pub voice: Voice,
    /// The user's choice by the `l` key. It overrides the plan's looping, for later voices too.
    looping_override: Option<Looping>,
    /// As `--as` or the `f` key chose it, for later voices too.
    streaming: Streaming,
    repeats_seam: bool,
    /// The sample in the voice's `End` event, once that has been logged.
    end_sample: Option<u64>,
    /// The output frame on which the first voice began. The event log counts from it.
    first_frame: Option<u64>,
    device_lost_at: Option<Instant>,
    log: &'log mut EventLog,
    watcher: Option<Watcher>,
    /// The playing version's damage, noted while its file could still be read.
    known_damage: Vec<String>,
    pub notices: Vec<Notice>,
    warnings: WarningScan,
}

impl<'log> Session<'log> {
    /// Opens the device, and plays.
    pub fn start(plan: Plan, watcher: Option<Watcher>, log: &'log mut EventLog) -> Outcome<Self> {
        let file = plan.args.file();
        let player = with_stderr_muted(|| Player::open(player_config(&plan))).about(file)?;
        signals::catch();
        let mut session = Self {
            voice: player.play(&plan.sound, plan.first_play(player.rate())?).about(file)?,
            mix: Mix::new(plan.stems.len(), &plan.args.mix.gains),
            looping_override: None,
            streaming: plan.streaming(),
            repeats_seam: plan.args.time.seam,
            end_sample: None,
            first_frame: None,
            device_lost_at: None,
            notices: Vec::new(),
            warnings: WarningScan::start(&plan),
            known_damage: reload::damage(&plan),
            plan,
            player,
            log,
            watcher,
        };
        session.schedule_seam_repeat();
        Ok(session)
    }

    /// Handles events and rebuilds, and adds to `notices`. Call it several times a second.
    pub fn tick(&mut self) -> Outcome<()> {
        self.take_events()?;
        self.follow_file();
        self.notices.extend(self.warnings.poll(&self.plan).into_iter().map(Notice::Warning));
        Ok(())
    }

    pub fn has_ended(&self) -> bool {
        self.end_sample.is_some()
    }

    /// Whether the track has ended, and no rebuild will restart it.
    pub fn is_over(&self) -> bool {
        self.has_ended() && (self.watcher.is_none() || self.plan.args.time.duration.is_some())
    }

    /// How long there has been no device to play on.
    pub fn time_without_device(&self) -> Duration {
        self.device_lost_at.map_or(Duration::ZERO, |lost_at| lost_at.elapsed())
    }

    /// Stops without a click, drains the device's buffer, and prints the remaining warnings.
    pub fn finish(mut self) -> Outcome<()> {
        self.player.master().stop().ok();
        let deadline = Instant::now() + STOP_TIMEOUT;
        while !self.has_ended() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(2));
            self.take_events()?;
        }
        let faults = [self.warnings.take_new(&self.plan), self.faults()].concat();
        self.log.warn_of_loss(self.player.stats().lost_events);
        // After a signal, the process may be ended before a long buffer has drained.
        if signals::check().is_err() {
            self.log.commit()?;
        }
        self.player.finish();
        for fault in faults.iter().filter(|_| !self.plan.args.quiet) {
            warn(self.plan.args.file(), fault);
        }
        Ok(())
    }

    fn faults(&self) -> Vec<String> {
        let (underruns, stats) = (self.player.underruns() as usize, self.player.stats());
        let starved_ms = (stats.starved_frames * 1000).div_ceil(self.player.rate().into());
        let scheduling = match self.player.scheduling() {
            Scheduling::Normal => ", and the mixer has only normal scheduling",
            _ => "",
        };
        let busy = format!("the machine was too busy{scheduling}; a larger --buffer helps");
        let faults = [
            (underruns > 0).then(|| format!("{}: {busy}", counted(underruns, "underrun"))),
            (starved_ms > 0)
                .then(|| format!("{starved_ms} ms were silent, because the disk was too slow")),
            self.plan.clipping_advice(stats.peak),
        ];
        faults.into_iter().flatten().collect()
    }

    fn take_events(&mut self) -> Outcome<()> {
        self.first_frame();
        let may_have_lost_end = self.voice.is_finished() && self.player.stats().lost_events > 0;
        while let Some(event) = self.player.next_event() {
            if event.voice.is_none_or(|voice| voice == self.voice.id()) {
                let first_frame = self.first_frame().unwrap_or(event.frame);
                self.log.record(&event, first_frame, &self.plan.args);
                self.take_event(event)?;
            }
        }
        if may_have_lost_end && !self.has_ended() {
            self.end_sample = Some(self.position());
        }
        self.log.flush()
    }

    fn first_frame(&mut self) -> Option<u64> {
        self.first_frame = self.first_frame.or(self.voice.first_frame());
        self.first_frame
    }

    fn take_event(&mut self, event: Event) -> Outcome<()> {
        match event.kind {
            EventKind::Jump { .. } => self.schedule_seam_repeat(),
            EventKind::End { reason: EndReason::Failed(error), .. } => {
                return Err(error).about(self.plan.args.file());
            }
            EventKind::End { sample, .. } => self.end_sample = Some(sample),
            EventKind::DeviceLost { name, .. } => {
                self.device_lost_at = Some(Instant::now());
                let lost = format!("the device \"{}\" is gone; waiting for one", Printable(&name));
                self.notices.push(Notice::DeviceLost(lost));
            }
            EventKind::DeviceRestored { name, .. } => {
                self.device_lost_at = None;
                self.notify(format!("playing on \"{}\" again", Printable(&name)));
            }
            _ => {}
        }
        Ok(())
    }

    /// Plays another track from its start. If it cannot be played, the old one goes on.
    pub fn switch_to(&mut self, track: usize) -> Outcome<()> {
        let (args, bank) = (&self.plan.args, &self.plan.bank);
        if self.watcher.as_ref().is_some_and(|watcher| !watcher.is_loaded()) {
            return Err(Failure::about(
                args.file(),
                "other tracks must wait until the file reloads",
            ));
        }
        let plan = Plan::new(args.for_track(bank, track), bank.clone())?;
        let play = plan.streamed(plan.first_play(self.player.rate())?, self.streaming);
        let voice = self.player.play(&plan.sound, play).about(args.file())?;
        self.replace_voice(voice).stop().ok();
        self.mix = Mix::new(plan.stems.len(), &[]);
        (self.looping_override, self.repeats_seam) = (None, false);
        self.set_plan(plan);
        Ok(())
    }

    /// Returns the old voice.
    fn replace_voice(&mut self, voice: Voice) -> Voice {
        self.end_sample = None;
        mem::replace(&mut self.voice, voice)
    }

    fn set_plan(&mut self, plan: Plan) {
        self.known_damage = reload::damage(&plan);
        (self.warnings, self.plan) = (WarningScan::start(&plan), plan);
        self.player.reset_peak();
        self.notices.push(Notice::NewSound);
    }

    /// The settings of `plan` for a new voice, with what the keys have changed.
    fn play_for(&self, plan: &Plan) -> Play {
        let gains = self.mix.resized(plan.stems.len()).effective_gains();
        plan.streamed(plan.play(self.player.rate()), self.streaming)
            .looping(self.looping_for(plan))
            .stem_gains(&gains)
    }

    fn notify(&mut self, text: impl ToString) {
        self.notices.push(Notice::Info(text.to_string()));
    }

    /// Changes the mix, and ramps each stem to its new gain.
    pub fn change_mix(&mut self, change: impl FnOnce(&mut Mix)) {
        change(&mut self.mix);
        for (stem, gain) in self.mix.effective_gains().into_iter().enumerate() {
            self.command(|voice| voice.fade_stem(stem, gain, SMOOTHING));
        }
    }

    /// Sends the voice a command, and reports a failure unless the voice has just ended.
    fn command(&mut self, command: impl FnOnce(&Voice) -> fsbplay_engine::Result<()>) {
        match command(&self.voice) {
            Ok(()) | Err(fsbplay_engine::Error::Finished) => {}
            Err(error) => self.notify(error),
        }
    }
}

fn player_config(plan: &Plan) -> PlayerConfig {
    let out = &plan.args.out;
    // `null` and `default` match in any letter case. Other device names are case-sensitive.
    let device = out.device.as_deref().map(|name| match Device::from(&*name.to_lowercase()) {
        Device::Named(_) => Device::from(name),
        special => special,
    });
    PlayerConfig::new()
        .device(device.unwrap_or(Device::Default))
        .preferred_rate(plan.sound.rate())
        .set_some(PlayerConfig::rate, out.rate.or(plan.args.mix.raw.then(|| plan.sound.rate())))
        .set_some(PlayerConfig::speakers, plan.speakers())
        .set_some(PlayerConfig::buffer_frames, out.buffer)
}
