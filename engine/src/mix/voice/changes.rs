//! What a voice does when it is told something.

use super::Voice;
use crate::mix::groups::Groups;
use crate::mix::{Change, DECLICK_FRAMES, Fade, Level, Listener, Start};
use crate::stream::{Course, Cursor};

/// A gliding pitch this close to its target makes no audible alias with the target's filter.
const NEARLY_SETTLED: f32 = 1.01;

impl Voice {
    /// Takes its place in the mix, on frame `now`. `leader` is the voice that it follows or replaces.
    pub(in crate::mix) fn arrive(
        &mut self,
        now: u64,
        listener: &Listener,
        groups: &Groups,
        leader: Option<&mut Self>,
    ) {
        match (self.start, leader) {
            (Some(Start::At(frame)), _) if frame >= now => {}
            (Some(Start::After(_)), Some(leader)) => _ = leader.follower.get_or_insert(self.id()),
            (Some(Start::Replacing(_, frames)), Some(old)) => self.replace(old, now, frames),
            _ => self.start = Some(Start::WhenReady),
        }
        self.fader.place(listener, now, 0);
        self.is_group_paused = groups.is_paused(self.group);
        self.gains.gate.aim(self.gate_target(), now, 0);
    }

    /// `discard` takes the cursors that it has no more use for.
    pub(in crate::mix) fn change(
        &mut self,
        change: Change,
        now: u64,
        listener: &Listener,
        discard: &mut dyn FnMut(Cursor),
    ) {
        match change {
            Change::Fade(Some(frame), fade) => {
                // The control side has counted them, so there is room.
                let place = self.scheduled.partition_point(|&(other, _)| other > frame);
                self.scheduled.insert(place, (frame, fade));
            }
            Change::Fade(None, fade) => self.fade(fade, now),
            Change::Stop => self.stop(now),
            Change::Steal => self.fade_out(now, self.declick_frames(now), true),
            Change::Pause(is_paused) => {
                self.is_paused = is_paused;
                self.move_gate(now);
            }
            Change::Pan(pan) => {
                self.fader.placement.pan = Some(pan);
                self.place(listener, now);
            }
            Change::Position(position) => {
                self.fader.placement.emitter.position = Some(position);
                self.place(listener, now);
            }
            Change::Pitch(pitch, filter) => {
                // Without this, a stream of small changes would keep the highest pitch's filter.
                if self.pitch.at(now) <= self.pitch.to * NEARLY_SETTLED {
                    self.deck.filter = self.settled_filter;
                }
                self.pitch.aim(pitch, now, self.declick_frames(now));
                self.settled_filter = filter;
                // On the way, the filter for the higher pitch keeps the aliases out.
                self.deck.filter = self.deck.filter.narrower(filter);
            }
            Change::Passes(passes) => self.deck.splice(|splicer| splicer.set_passes(passes)),
            Change::LoopPoints(loop_points) => {
                self.deck.splice(|splicer| {
                    splicer.set_course(Course { loop_points, ..splicer.course() })
                });
            }
            Change::Variable(index, value) => {
                self.deck
                    .splicer
                    .songs()
                    .for_each(|song| song.sequencer.set_variable(index, value));
            }
            Change::Jump(jump) => self.take_jump(jump, now, discard),
            Change::CancelJump => self.cancel_jump(discard),
            Change::Cued(cue, cursor) => self.take_cursor(cue, cursor, now, discard),
        }
    }

    /// Stops as the sound would of itself: with its envelope's release, if it has one.
    pub(in crate::mix) fn stop(&mut self, now: u64) {
        if !(self.is_heard(now) && self.gains.gate.to > 0.0 && self.gains.release()) {
            self.fade_out(now, self.declick_frames(now), false);
        }
    }

    pub(in crate::mix) fn hear_from(&mut self, listener: &Listener, now: u64) {
        if self.fader.placement.emitter.position.is_some() {
            self.place(listener, now);
        }
    }

    pub(in crate::mix) fn follow_group(&mut self, groups: &Groups, now: u64) {
        self.is_group_paused = groups.is_paused(self.group);
        self.move_gate(now);
    }

    pub(in crate::mix) fn is_heard(&self, now: u64) -> bool {
        self.journal.age > 0 && self.is_sounding(now)
    }

    /// A change that nobody can hear is made at once.
    fn declick_frames(&self, now: u64) -> u64 {
        if self.is_heard(now) { DECLICK_FRAMES } else { 0 }
    }

    fn place(&mut self, listener: &Listener, now: u64) {
        self.fader.place(listener, now, self.declick_frames(now));
    }

    fn gate_target(&self) -> f32 {
        if self.is_paused || self.is_group_paused { 0.0 } else { 1.0 }
    }

    fn move_gate(&mut self, now: u64) {
        // One that has yet to begin may fall due during the ramp, and must then keep step.
        let is_ramped =
            self.journal.age > 0 || matches!(self.start, Some(Start::At(_) | Start::After(_)));
        if self.gate_target() != self.gains.gate.to {
            self.gains.gate.aim(
                self.gate_target(),
                now,
                if is_ramped { DECLICK_FRAMES } else { 0 },
            );
        }
    }

    pub(super) fn fade(&mut self, fade: Fade, now: u64) {
        let declick = self.declick_frames(now);
        match fade {
            Fade::To { level, gain, frames } => match level {
                Level::Volume => &mut self.gains.volume,
                Level::Stem(stem) => &mut self.fader.stems[stem],
            }
            .aim(gain, now, frames.unwrap_or(declick)),
            Fade::Out { frames } => self.fade_out(now, frames, false),
            Fade::Stop { frame } if frame > now => self.fade_out(now, frame - now, false),
            Fade::Stop { .. } => self.fade_out(now, declick, false),
        }
    }

    pub(super) fn fade_out(&mut self, now: u64, frames: u64, is_stolen: bool) {
        let end = now.saturating_add(frames);
        if self.stop.is_none_or(|(frame, _)| end < frame) {
            self.stop = Some((end, is_stolen));
            self.gains.out.aim(0.0, now, frames);
        }
    }
}
