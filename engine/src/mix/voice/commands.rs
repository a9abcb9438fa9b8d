//! How a voice carries out the commands that it is sent.

use crate::mix::DECLICK_FRAMES;
use crate::mix::command::{FadeCommand, GainTarget, Start, VoiceCommand};
use crate::mix::groups::GroupTree;
use crate::mix::space::Listener;
use crate::mix::voice::ActiveVoice;
use crate::stream::cursor::Cursor;
use crate::stream::transport::LoopRegion;

/// Takes the cursors that a voice has finished with, which the audio thread may not free.
pub(in crate::mix) type Discard<'a> = &'a mut dyn FnMut(Cursor);

impl ActiveVoice {
    /// Joins the mix on frame `now`. `leader` is the voice that it follows or replaces.
    pub(in crate::mix) fn join(
        &mut self,
        now: u64,
        listener: &Listener,
        groups: &GroupTree,
        leader: Option<&mut Self>,
    ) {
        match (self.life.start(), leader) {
            (Some(Start::At(frame)), _) if frame >= now => {}
            (Some(Start::After(_)), Some(leader)) => _ = leader.follower.get_or_insert(self.id()),
            (Some(Start::Replacing(_, frames)), Some(old)) => self.replace(old, now, frames),
            _ => self.life.wait_for(Start::WhenReady),
        }
        self.panner.update(listener, now, 0);
        self.life.is_group_paused = groups.is_paused(self.group);
        self.gains.pause.retarget(self.pause_gain(), now, 0);
    }

    pub(in crate::mix) fn apply(
        &mut self,
        command: VoiceCommand,
        now: u64,
        listener: &Listener,
        discard: Discard,
    ) {
        match command {
            VoiceCommand::Fade(Some(frame), fade) => self.gains.schedule(frame, fade),
            VoiceCommand::Fade(None, fade) => self.fade(fade, now),
            VoiceCommand::Stop => self.stop(now),
            VoiceCommand::Steal => self.fade_out(now, self.declick_frames(now), true),
            VoiceCommand::Pause(is_paused) => {
                self.life.is_paused = is_paused;
                self.update_pause(now);
            }
            VoiceCommand::Pan(pan) => {
                self.panner.placement.pan = Some(pan);
                self.update_pan(listener, now);
            }
            VoiceCommand::Position(position) => {
                self.panner.placement.emitter.position = Some(position);
                self.update_pan(listener, now);
            }
            VoiceCommand::Pitch(pitch, filter) => {
                self.pitch.set(pitch, filter, now, self.declick_frames(now));
            }
            VoiceCommand::Passes(passes) => self.input.splice(|splicer| splicer.set_passes(passes)),
            VoiceCommand::LoopPoints(loop_points) => self.input.splice(|splicer| {
                splicer.set_region(LoopRegion { loop_points, ..splicer.region() });
            }),
            VoiceCommand::Variable(index, value) => self.input.splicer.set_variable(index, value),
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

    pub(in crate::mix) fn listener_moved(&mut self, listener: &Listener, now: u64) {
        if self.panner.placement.emitter.position.is_some() {
            self.update_pan(listener, now);
        }
    }

    pub(in crate::mix) fn group_pause_changed(&mut self, groups: &GroupTree, now: u64) {
        self.life.is_group_paused = groups.is_paused(self.group);
        self.update_pause(now);
    }

    /// Whether the voice has begun to sound and is not paused, so that a sudden change would click.
    pub(in crate::mix) fn is_heard(&self, now: u64) -> bool {
        self.reporter.age > 0 && self.is_sounding(now)
    }

    /// The length of a ramp that hides a change: 0 if the voice is silent.
    fn declick_frames(&self, now: u64) -> u64 {
        if self.is_heard(now) { DECLICK_FRAMES } else { 0 }
    }

    fn update_pan(&mut self, listener: &Listener, now: u64) {
        self.panner.update(listener, now, self.declick_frames(now));
    }

    fn pause_gain(&self) -> f32 {
        if self.life.is_paused || self.life.is_group_paused { 0.0 } else { 1.0 }
    }

    fn update_pause(&mut self, now: u64) {
        // A scheduled voice may begin during the ramp, and must then stay in step with the others.
        let is_scheduled = matches!(self.life.start(), Some(Start::At(_) | Start::After(_)));
        let frames = if self.reporter.age > 0 || is_scheduled { DECLICK_FRAMES } else { 0 };
        if self.pause_gain() != self.gains.pause.to {
            self.gains.pause.retarget(self.pause_gain(), now, frames);
        }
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
