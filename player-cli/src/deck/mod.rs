//! One sound playing on a device, and all that keys and rebuilds do to it. It draws nothing.

mod mix;
mod notice;
mod reload;
mod status;
mod transport;
mod warnings;
mod watcher;

use std::time::{Duration, Instant};
use std::{mem, thread};

use fsbplay_engine::{
    Device, EndReason, Event, EventKind, Looping, Play, Player, PlayerConfig, Printable, Voice,
};

use crate::failure::{About, Outcome, warn};
use crate::hush::hushed;
use crate::play::{EventLog, Plan, clipping_advice};
use crate::signals;
use crate::words::counted;
pub use mix::Mix;
pub use notice::Notice;
use transport::Audition;
use warnings::Warnings;
pub use watcher::Watcher;

/// Long enough that no change clicks, and short enough to feel immediate.
const SMOOTHING: Duration = Duration::from_millis(15);
/// A lost device renders nothing, so a voice that was told to stop might never end.
const STOP_PATIENCE: Duration = Duration::from_millis(300);

pub struct Deck<'log> {
    pub plan: Plan,
    pub mix: Mix,
    player: Player,
    voice: Voice,
    /// What the key has set, in place of the plan's.
    chosen_looping: Option<Looping>,
    state: State,
    audition: Option<Audition>,
    /// Where a key has just sent the voice, and when. It stands for the position until that is heard.
    aim: Option<(u64, Instant)>,
    /// The wraps of earlier voices, which rebuilds replaced.
    earlier_passes: u32,
    /// The output frame on which the first voice began.
    first_frame: Option<u64>,
    device_lost_at: Option<Instant>,
    log: &'log mut EventLog,
    watcher: Option<Watcher>,
    /// The playing version's damage, noted while its file could still be read.
    known_damage: Vec<String>,
    notices: Vec<Notice>,
    warnings: Warnings,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Playing,
    Paused { since_frame: u64 },
    Ended { sample: u64 },
}

impl<'log> Deck<'log> {
    /// Opens the device, and plays.
    pub fn start(plan: Plan, watcher: Option<Watcher>, log: &'log mut EventLog) -> Outcome<Self> {
        let file = plan.args.file();
        let player = hushed(|| Player::open(player_config(&plan))).about(file)?;
        signals::catch();
        let voice = player.play(&plan.sound, plan.play(player.rate())?).about(file)?;
        Ok(Self {
            mix: Mix::new(plan.stems.len(), &plan.args.mix.gains),
            chosen_looping: None,
            state: State::Playing,
            audition: plan.args.time.seam.then_some(Audition::Approaching { since_frame: 0 }),
            aim: None,
            earlier_passes: 0,
            first_frame: None,
            device_lost_at: None,
            notices: Vec::new(),
            warnings: Warnings::of(&plan),
            known_damage: reload::damage(&plan),
            plan,
            player,
            voice,
            log,
            watcher,
        })
    }

    /// Takes in what has happened. Call it several times a second.
    pub fn tick(&mut self) -> Outcome<()> {
        self.first_frame();
        self.take_events()?;
        self.repeat_audition();
        self.follow_file();
        self.notices.extend(self.warnings.due(&self.plan).into_iter().map(Notice::Warning));
        Ok(())
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        mem::take(&mut self.notices)
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.state, State::Ended { .. })
    }

    /// Whether it has ended, and no rebuild is waited for.
    pub fn is_over(&self) -> bool {
        self.has_ended() && (self.watcher.is_none() || self.plan.args.time.duration.is_some())
    }

    /// How long there has been no device to play on.
    pub fn time_without_device(&self) -> Duration {
        self.device_lost_at.map_or(Duration::ZERO, |lost_at| lost_at.elapsed())
    }

    /// Stops without a click, lets the tail be heard, and says what went wrong on the way.
    pub fn finish(mut self) -> Outcome<()> {
        self.player.master().stop().ok();
        let deadline = Instant::now() + STOP_PATIENCE;
        while !self.has_ended() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(2));
            self.take_events()?;
        }
        let faults = [self.warnings.untold(&self.plan), self.faults()].concat();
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
        let faults = [
            (underruns > 0).then(|| {
                format!(
                    "{}: the machine was too busy; a larger --buffer helps",
                    counted(underruns, "underrun")
                )
            }),
            (starved_ms > 0)
                .then(|| format!("{starved_ms} ms were silent, because the disk was too slow")),
            clipping_advice(&self.plan, stats.peak),
        ];
        faults.into_iter().flatten().collect()
    }

    fn take_events(&mut self) -> Outcome<()> {
        let may_have_lost_end = self.voice.is_finished() && self.player.stats().lost_events > 0;
        while let Some(event) = self.player.next_event() {
            if event.voice.is_none_or(|voice| voice == self.voice.id()) {
                let first_frame = self.first_frame().unwrap_or(event.frame);
                self.log.record(&event, first_frame, &self.plan.args);
                self.take_event(event)?;
            }
        }
        if may_have_lost_end && !self.has_ended() {
            self.state = State::Ended { sample: self.position().unwrap_or(0) };
        }
        self.log.flush()
    }

    fn first_frame(&mut self) -> Option<u64> {
        self.first_frame = self.first_frame.or(self.voice.first_frame());
        self.first_frame
    }

    fn take_event(&mut self, event: Event) -> Outcome<()> {
        match event.kind {
            EventKind::Loop { .. } => self.note_wrap(event.frame),
            EventKind::End { reason: EndReason::Failed(error), .. } => {
                return Err(error).about(self.plan.args.file());
            }
            EventKind::End { sample, .. } => self.state = State::Ended { sample },
            EventKind::DeviceLost { name, .. } => {
                self.device_lost_at = Some(Instant::now());
                let lost = format!("the device \"{}\" is gone; waiting for one", Printable(&name));
                self.notices.push(Notice::DeviceLost(lost));
            }
            EventKind::DeviceRestored { name, .. } => {
                self.device_lost_at = None;
                self.notices
                    .push(Notice::News(format!("playing on \"{}\" again", Printable(&name))));
            }
            _ => {}
        }
        Ok(())
    }

    /// Plays another track from its start. If it cannot be played, the old one goes on.
    pub fn switch_to(&mut self, track: usize) -> Outcome<()> {
        let plan = self.plan_for(self.plan.args.for_track(&self.plan.bank, track))?;
        let play = plan.play(self.player.rate())?;
        let voice = self.player.play(&plan.sound, play).about(plan.args.file())?;
        mem::replace(&mut self.voice, voice).stop().ok();
        (self.mix, self.chosen_looping) = (Mix::new(plan.stems.len(), &[]), None);
        (self.state, self.audition, self.aim, self.earlier_passes) =
            (State::Playing, None, None, 0);
        self.adopt(plan);
        Ok(())
    }

    fn adopt(&mut self, plan: Plan) {
        self.known_damage = reload::damage(&plan);
        (self.warnings, self.plan) = (Warnings::of(&plan), plan);
        self.player.reset_peak();
        self.notices.push(Notice::NewSound);
    }

    /// A new voice's settings for going on from `sample`, as the keys have left things.
    fn continuation(&self, plan: &Plan, sample: u64, frames_left: Option<u64>) -> Play {
        let looping = match self.chosen_looping.unwrap_or(plan.looping) {
            _ if self.audition.is_some() => Looping::Forever,
            Looping::Passes(passes) if !self.has_ended() => {
                Looping::Passes(passes.saturating_sub(self.wraps()).max(1))
            }
            looping => looping,
        };
        let gains = self.mix.resized(plan.stems.len()).heard_gains();
        let play = plan.voicing().seek(sample).looping(looping).stem_gains(&gains);
        plan.ending(play, frames_left, self.player.rate())
    }

    /// Changes the mix, and lets every stem follow.
    pub fn remix(&mut self, change: impl FnOnce(&mut Mix)) {
        change(&mut self.mix);
        for (stem, gain) in self.mix.heard_gains().into_iter().enumerate() {
            self.command(|voice| voice.fade_stem(stem, gain, SMOOTHING));
        }
    }

    /// A voice that has just ended refuses commands, which is no news.
    fn command(&mut self, command: impl FnOnce(&Voice) -> fsbplay_engine::Result<()>) {
        match command(&self.voice) {
            Ok(()) | Err(fsbplay_engine::Error::Finished) => {}
            Err(error) => self.notices.push(Notice::News(error.to_string())),
        }
    }
}

fn player_config(plan: &Plan) -> PlayerConfig {
    let out = &plan.args.out;
    // A card's name keeps its case, and `null` and `default` take any.
    let device = out.device.as_deref().map(|name| match Device::from(&*name.to_lowercase()) {
        Device::Named(_) => Device::from(name),
        special => special,
    });
    let mut config = PlayerConfig::new()
        .device(device.unwrap_or(Device::Default))
        .preferred_rate(plan.sound.rate())
        .resampler(out.resampler.into());
    if let Some(rate) = out.rate.or(plan.args.mix.raw.then(|| plan.sound.rate())) {
        config = config.rate(rate);
    }
    if let Some(speakers) = plan.speakers() {
        config = config.speakers(speakers);
    }
    if let Some(frames) = out.buffer {
        config = config.buffer_frames(frames);
    }
    config
}
