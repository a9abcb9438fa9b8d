//! What a voice does when it is told something.

use super::{Voice, WaitingJump};
use crate::mix::groups::Groups;
use crate::mix::{Change, Cue, DECLICK_FRAMES, Fade, Level, Listener, Start, When};
use crate::stream::{Course, Cursor, Trigger};

impl Voice {
    /// Takes its place in the mix, on frame `now`.
    pub(in crate::mix) fn arrive(
        &mut self,
        now: u64,
        listener: &Listener,
        groups: &Groups,
        has_leader: bool,
    ) {
        self.start = self.start.map(|start| match start {
            Start::At(frame) if frame < now => Start::WhenReady,
            Start::After(_) if !has_leader => Start::WhenReady,
            start => start,
        });
        self.fader.place(listener, now, 0);
        self.follow_group(groups, now);
    }

    /// Gives back a cursor that it has no more use for.
    pub(in crate::mix) fn change(
        &mut self,
        change: Change,
        now: u64,
        listener: &Listener,
    ) -> Option<Cursor> {
        match change {
            Change::Fade(Some(frame), fade) => {
                // The control side has counted them, so there is room.
                let place = self.scheduled.partition_point(|&(other, _)| other > frame);
                self.scheduled.insert(place, (frame, fade));
            }
            Change::Fade(None, fade) => self.fade(fade, now),
            Change::Stop
                if self.is_heard(now) && self.gains.gate.to > 0.0 && self.gains.release() => {}
            Change::Stop => self.fade_out(now, self.declick_frames(now), false),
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
                self.pitch.aim(pitch, now, self.declick_frames(now));
                self.settled_filter = filter;
                // On the way, the filter for the higher pitch keeps the aliases out.
                if filter.reach() > self.deck.filter.reach() {
                    self.deck.filter = filter;
                }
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
            Change::Jump { target, when, crossfade_frames, cursor, awaited } => {
                // One that is due is made first, so that a seek is not lost to a jump sent just after it.
                self.jump_if_due(now);
                return self.await_jump(
                    target,
                    WaitingJump { when, awaited },
                    crossfade_frames,
                    cursor,
                    now,
                );
            }
            Change::Cued(cue, cursor) => return self.take_cursor(cue, cursor),
        }
        None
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

    fn is_heard(&self, now: u64) -> bool {
        self.journal.age > 0 && self.is_sounding(now)
    }

    /// A change that nobody can hear is made at once.
    fn declick_frames(&self, now: u64) -> u64 {
        if self.is_heard(now) { DECLICK_FRAMES } else { 0 }
    }

    fn place(&mut self, listener: &Listener, now: u64) {
        self.fader.place(listener, now, self.declick_frames(now));
    }

    fn move_gate(&mut self, now: u64) {
        let target = if self.is_paused || self.is_group_paused { 0.0 } else { 1.0 };
        if target != self.gains.gate.to {
            self.gains.gate.aim(target, now, if self.journal.age > 0 { DECLICK_FRAMES } else { 0 });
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

    fn fade_out(&mut self, now: u64, frames: u64, is_stolen: bool) {
        let end = now.saturating_add(frames);
        if self.stop.is_none_or(|(frame, _)| end < frame) {
            self.stop = Some((end, is_stolen));
            self.gains.out.aim(0.0, now, frames);
        }
    }

    fn await_jump(
        &mut self,
        target: u64,
        mut jump: WaitingJump,
        crossfade_frames: Option<u64>,
        cursor: Cursor,
        now: u64,
    ) -> Option<Cursor> {
        if matches!(jump.when, When::At(frame) if frame < now) {
            jump.when = When::Now;
        }
        // A jump that is placed in the music is spliced like a loop. One that may fall anywhere would click.
        let usual_frames = if jump.when == When::Now && !self.is_raw { DECLICK_FRAMES } else { 0 };
        let crossfade_samples =
            crossfade_frames.unwrap_or(usual_frames) as f64 * self.tuning.ratio(self.pitch.to);
        let trigger = match jump.when {
            When::Now => Some(Trigger::TrackEnd),
            When::At(_) => None,
            When::NextStartpoint => Some(Trigger::NextStartpoint),
            When::LoopEnd => Some(Trigger::LoopEnd),
        };
        self.jump = Some(jump);
        self.deck.splice(|splicer| {
            splicer.set_jump(target, crossfade_samples.ceil() as u64, trigger, cursor)
        })
    }

    pub(super) fn jump_if_due(&mut self, now: u64) {
        let is_due = self.jump.as_ref().is_some_and(|jump| match jump.when {
            When::Now => jump.awaited.is_none(),
            When::At(frame) => frame <= now,
            When::NextStartpoint | When::LoopEnd => false,
        });
        if !is_due || !self.deck.splicer.has_waiting_jump() {
            return;
        }
        let is_heard = self.is_heard(now);
        if self.deck.splice(|splicer| splicer.jump_now(is_heard)) {
            self.deck.snap_to_grid();
        }
        if !is_heard && self.start.is_none() {
            self.journal.moved_at_rest(now, self.deck.splicer.transport().position);
        }
    }

    fn take_cursor(&mut self, cue: Cue, cursor: Cursor) -> Option<Cursor> {
        let splicer = &mut self.deck.splicer;
        match cue {
            Cue::Head(sample) => splicer.set_head(sample, cursor),
            Cue::Start if std::mem::take(&mut self.awaits_start_cursor) && self.start.is_some() => {
                splicer.set_start_cursor(cursor)
            }
            Cue::Jump(_)
                if self.jump.as_mut().is_some_and(|jump| {
                    jump.awaited.take_if(|awaited| *awaited == cue).is_some()
                }) =>
            {
                splicer.set_jump_cursor(cursor)
            }
            Cue::Start | Cue::Jump(_) => Some(cursor),
        }
    }
}
