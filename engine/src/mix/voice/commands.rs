//! How a voice carries out the commands that it is sent.

use crate::mix::DECLICK_FRAMES;
use crate::mix::command::{FadeCommand, Start, VoiceCommand};
use crate::mix::controls::GainTarget;
use crate::mix::voice::{ActiveVoice, Environment};
use crate::stream::cursor::Cursor;

/// Takes the cursors that a voice has finished with, which the audio thread may not free.
pub(in crate::mix) type Discard<'a> = &'a mut dyn FnMut(Cursor);

impl ActiveVoice {
    /// Joins the mix. A voice with a leader must then be told of it.
    pub(in crate::mix) fn join(&mut self, env: &Environment) {
        match self.life.start() {
            Some(Start::At(frame)) if frame < env.now => self.start_when_ready(),
            Some(Start::InGroup { group_frame, .. }) => self.schedule_in_group(group_frame, env),
            _ => {}
        }
        self.follow_group(env);
        self.update_space(env);
        self.update_pan(env, 0);
        self.gains.pause.retarget(self.pause_gain(), env.now, 0);
        self.join_pause_ramp(env);
    }

    pub(in crate::mix) fn start_when_ready(&mut self) {
        self.life.wait_for(Start::WhenReady);
    }

    pub(in crate::mix) fn apply(
        &mut self,
        command: VoiceCommand,
        env: &Environment,
        discard: Discard,
    ) {
        let now = env.now;
        match command {
            VoiceCommand::Fade(Some(frame), fade) => self.gains.schedule(frame, fade),
            VoiceCommand::Fade(None, fade) => self.fade(fade, now),
            VoiceCommand::Stop => self.stop(now),
            VoiceCommand::Steal => self.fade_out(now, self.declick_frames(now), true),
            VoiceCommand::Group(group) => self.move_to_group(group, env),
            VoiceCommand::Jump(jump) => self.take_jump(jump, now, discard),
            VoiceCommand::CancelJump => self.cancel_jump(discard),
            VoiceCommand::Cued(cue, cursor) => self.take_cursor(cue, cursor, now, discard),
        }
    }

    /// Stops with the envelope's release if there is one, and else with the shortest fade.
    pub(in crate::mix) fn stop(&mut self, now: u64) {
        if !(self.is_heard(now) && self.gains.pause.to > 0.0 && self.gains.release()) {
            self.fade_out(now, self.declick_frames(now), false);
        }
    }

    /// Whether the voice has begun to sound and is not paused, so that a sudden change would click.
    pub(in crate::mix) fn is_heard(&self, now: u64) -> bool {
        self.reporter.age > 0 && self.is_sounding(now)
    }

    /// The length of a ramp that hides a change: 0 if the voice is silent.
    pub(super) fn declick_frames(&self, now: u64) -> u64 {
        if self.is_heard(now) { DECLICK_FRAMES } else { 0 }
    }

    fn pause_gain(&self) -> f32 {
        f32::from(!(self.life.is_paused || self.life.is_group_paused || self.pitch.is_zero()))
    }

    pub(super) fn update_pause(&mut self, now: u64) {
        // A scheduled voice may begin during the ramp, and must then stay in step with the others.
        let is_scheduled = matches!(
            self.life.start(),
            Some(Start::At(_) | Start::InGroup { .. } | Start::After(_))
        );
        let frames = if self.reporter.age > 0 || is_scheduled { DECLICK_FRAMES } else { 0 };
        if self.pause_gain() != self.gains.pause.to {
            self.gains.pause.retarget(self.pause_gain(), now, frames);
        }
    }

    /// Begins a fade that waited for frame `now`, and lets the handle's getters know.
    pub(super) fn begin_scheduled(&mut self, fade: FadeCommand, now: u64) {
        if let FadeCommand::To { target, gain, .. } = fade {
            self.reporter.status.controls.gain(target).set_target(gain);
        }
        self.fade(fade, now);
    }

    pub(super) fn fade(&mut self, fade: FadeCommand, now: u64) {
        let declick = self.declick_frames(now);
        match fade {
            FadeCommand::To { target, gain, frames } => {
                let ramp = match target {
                    GainTarget::Volume => &mut self.gains.volume,
                    GainTarget::Stem(stem) => &mut self.panner.stem_gains[stem],
                };
                ramp.retarget(gain, now, frames.unwrap_or(declick));
            }
            FadeCommand::Out { frames } => self.fade_out(now, frames, false),
            FadeCommand::Stop { frame } if frame > now => self.fade_out(now, frame - now, false),
            FadeCommand::Stop { .. } => self.fade_out(now, declick, false),
        }
    }

    pub(super) fn fade_out(&mut self, now: u64, frames: u64, is_stolen: bool) {
        if self.life.order_stop(now.saturating_add(frames), is_stolen) {
            self.gains.stop.retarget(0.0, now, frames);
        }
    }
}
