//! Pausing, seeking, looping, and repeating the loop's seam.

use fsbplay_engine::{Looping, Position, Sound, Streaming, When};

use crate::base::failure::{About, Failure, Outcome};
use crate::plan::Plan;
use crate::plan::warnings::IGNORED_SEEK;
use crate::session::{SMOOTHING, Session};

impl Session<'_> {
    /// The sample to show as the position.
    pub fn position(&self) -> u64 {
        self.end_sample.unwrap_or_else(|| self.voice.progress().sample)
    }

    /// The looping that a voice of `plan` is given.
    pub(super) fn looping_for(&self, plan: &Plan) -> Looping {
        if self.repeats_seam {
            Looping::Forever
        } else {
            self.looping_override.unwrap_or(plan.looping)
        }
    }

    /// Whether the options or the `l` key ask for looping.
    pub fn is_looping_on(&self) -> bool {
        let looping = self.looping_override.unwrap_or(self.plan.looping);
        self.plan.can_loop() && !matches!(looping, Looping::Off | Looping::Passes(1))
    }

    /// Whether no key has changed the looping.
    pub fn loops_as_planned(&self) -> bool {
        self.looping_override.is_none() && self.repeats_seam == self.plan.args.time.seam
    }

    pub fn is_playing(&self) -> bool {
        !self.has_ended() && !self.voice.is_paused()
    }

    /// After the end, this plays the track again.
    pub fn toggle_pause(&mut self) -> Outcome<()> {
        if self.has_ended() {
            return self.go_to(0);
        }
        self.command(|voice| if voice.is_paused() { voice.resume() } else { voice.pause() });
        Ok(())
    }

    pub fn seek_by(&mut self, seconds: f64) -> Outcome<()> {
        if self.has_ended() && seconds > 0.0 {
            return Ok(());
        }
        self.leave_seam();
        self.go_to(self.voice.sample_after(seconds))
    }

    /// Seeks to the startpoint that `find` gives for the current position.
    pub fn seek_to_startpoint(&mut self, find: fn(&Sound, u64) -> Option<u64>) -> Outcome<()> {
        let Some(sample) = find(&self.plan.sound, self.position()) else {
            return Err(Failure::Failed("this track has no startpoints".into()));
        };
        self.leave_seam();
        self.go_to(sample)
    }

    pub fn toggle_looping(&mut self) {
        let is_on = self.is_looping_on() || self.repeats_seam;
        self.looping_override = Some(if is_on { Looping::Off } else { Looping::Forever });
        self.set_repeats_seam(false);
    }

    pub fn toggle_seam(&mut self) -> Outcome<()> {
        if self.repeats_seam {
            self.set_repeats_seam(false);
            return Ok(());
        }
        let seam = self.plan.seam()?;
        self.set_repeats_seam(true);
        self.go_to(seam.first_sample)?;
        self.command(|voice| voice.resume());
        Ok(())
    }

    /// Switches between exact streaming and FMOD's, at the same place.
    pub fn toggle_streaming(&mut self) -> Outcome<()> {
        if let Some(refusal) = self.plan.fmod_refusal() {
            return Err(Failure::Failed(refusal));
        }
        let other = if self.is_as_fmod() { Streaming::Exact } else { Streaming::Fmod };
        if !self.has_ended() && !self.voice.is_finished() {
            let sound = &self.plan.sound;
            let play = self.plan.streamed(self.play_for(&self.plan), other);
            let play = play.continuing(&self.voice, sound, SMOOTHING);
            if play.ignores_start(sound) {
                return Err(Failure::Failed(format!(
                    "{IGNORED_SEEK}, so it cannot go on from here"
                )));
            }
            let voice = self.player.play(sound, play).about(self.plan.args.file())?;
            self.replace_voice(voice).fade_out(SMOOTHING).ok();
            self.schedule_seam_repeat();
        }
        self.streaming = other;
        Ok(())
    }

    pub fn is_as_fmod(&self) -> bool {
        self.streaming == Streaming::Fmod && self.plan.sound.fmod_refusal().is_none()
    }

    fn leave_seam(&mut self) {
        if self.repeats_seam {
            self.set_repeats_seam(false);
        }
    }

    /// Also cancels a scheduled repeat, and sends the voice the looping that now applies.
    fn set_repeats_seam(&mut self, repeats_seam: bool) {
        self.repeats_seam = repeats_seam;
        let looping = self.looping_for(&self.plan);
        self.command(|voice| voice.cancel_jump().and(voice.set_looping(looping)));
    }

    /// Schedules the jump from the seam's end back to its start. A voice holds one jump, so this is
    /// called for each new voice and after each jump.
    pub(super) fn schedule_seam_repeat(&mut self) {
        if self.repeats_seam
            && let Ok(seam) = self.plan.seam()
        {
            let (to, when) = (Position::Sample(seam.first_sample), When::Played(seam.samples));
            self.command(|voice| voice.crossfade(to, when, SMOOTHING));
        }
    }

    /// Seeks, or starts a new voice there if the old one has ended.
    fn go_to(&mut self, sample: u64) -> Outcome<()> {
        if self.has_ended() || self.voice.is_finished() {
            let voice = self.player.play(&self.plan.sound, self.play_for(&self.plan).seek(sample));
            self.replace_voice(voice.about(self.plan.args.file())?);
            self.schedule_seam_repeat();
        } else if self.voice.ignores_seek(sample) {
            return Err(Failure::Failed(IGNORED_SEEK.into()));
        } else {
            self.command(|voice| voice.crossfade(Position::Sample(sample), When::Now, SMOOTHING));
        }
        Ok(())
    }
}
