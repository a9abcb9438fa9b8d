//! A voice's seeks and jumps, and the cursors that a loader prepares for them.

use crate::mix::DECLICK_FRAMES;
use crate::mix::command::{JumpCommand, Start, When};
use crate::mix::cue::Cue;
use crate::mix::voice::ActiveVoice;
use crate::mix::voice::commands::Discard;
use crate::stream::cursor::Cursor;
use crate::stream::play_state::Trigger;
use crate::stream::splicer::Splicer;

/// The latest jump that the splicer was given.
///
/// ```text
/// None --command--> Loading --its cursor arrives--> Ready
///           '--------- from memory ------------------^
/// ```
///
/// The state outlasts the jump itself, because a scheduled jump is made on time even while loading.
#[derive(Debug, Clone, Copy, Default)]
enum JumpState {
    #[default]
    None,
    Loading(When, Cue),
    Ready(When),
}

#[derive(Default)]
pub(super) struct Jumps {
    state: JumpState,
    /// A jump that came while a seek was loading, and waits until that seek has been made.
    pub queued: Option<JumpCommand>,
}

impl Jumps {
    pub(super) fn when(&self) -> Option<When> {
        match self.state {
            JumpState::None => None,
            JumpState::Loading(when, _) | JumpState::Ready(when) => Some(when),
        }
    }

    pub(super) fn frame(&self) -> Option<u64> {
        if let Some(When::At(frame)) = self.when() { Some(frame) } else { None }
    }

    /// The cue that a loader is still preparing a cursor for.
    pub(super) fn loading(&self) -> Option<Cue> {
        if let JumpState::Loading(_, cue) = self.state { Some(cue) } else { None }
    }

    /// Stops waiting for the loader, and returns the cue that was waited for.
    pub(super) fn set_ready(&mut self) -> Option<Cue> {
        let JumpState::Loading(when, cue) = self.state else { return None };
        self.state = JumpState::Ready(when);
        Some(cue)
    }

    fn is_due(&self, now: u64) -> bool {
        matches!(self.state, JumpState::Ready(When::Now))
            || self.frame().is_some_and(|it| it <= now)
    }
}

impl ActiveVoice {
    pub(super) fn take_jump(&mut self, jump: JumpCommand, now: u64, discard: Discard) {
        if let Some(replaced) = self.jumps.queued.take() {
            discard(replaced.cursor);
        }
        // A seek is not lost to a jump that is sent just after it, even while it is loading.
        self.jump_if_due(now);
        if self.is_seeking() && jump.when != When::Now {
            self.jumps.queued = Some(jump);
            return;
        }
        let JumpCommand { target, mut when, crossfade_frames, cursor, loading } = jump;
        if matches!(when, When::At(frame) if frame < now) {
            when = When::Now;
        }
        if when == When::Now && loading.is_none() {
            // This seek is ready, so the voice need not wait for an earlier one to load.
            self.loading.start = None;
        }
        // A scheduled jump is spliced like a loop. An immediate one may fall anywhere, and would
        // click.
        let usual_frames = if when == When::Now && !self.is_raw { DECLICK_FRAMES } else { 0 };
        let crossfade_frames = crossfade_frames.unwrap_or(usual_frames);
        let crossfade_samples = (crossfade_frames as f64 * self.pitch.target_ratio()).ceil() as u64;
        let trigger = match when {
            When::Now => Some(Trigger::TrackEnd),
            When::At(_) => None,
            When::NextStartpoint => Some(Trigger::NextStartpoint),
            When::LoopEnd => Some(Trigger::LoopEnd),
            When::Played(samples) => Some(Trigger::Played(samples)),
        };
        self.jumps.state =
            loading.map_or(JumpState::Ready(when), |cue| JumpState::Loading(when, cue));
        let replaced = self
            .input
            .splice(|splicer| splicer.set_jump(target, crossfade_samples, trigger, cursor));
        replaced.into_iter().for_each(discard);
        if self.is_seeking() && !self.is_heard(now) {
            self.restart_at_seek(now);
        }
    }

    fn is_seeking(&self) -> bool {
        matches!(self.jumps.loading(), Some(Cue::Seek(_))) && self.input.splicer.has_waiting_jump()
    }

    /// A silent voice has no old audio to play while its seek loads, so it waits as a new one does.
    fn restart_at_seek(&mut self, now: u64) {
        self.loading.start = self.jumps.set_ready();
        self.jump_if_due(now);
        if self.life.is_playing() {
            self.life.wait_for(Start::WhenReady);
        }
        if self.reporter.age > 0 && !self.is_raw {
            self.gains.ease_in(self.reporter.age);
        }
    }

    /// Cancels a scheduled jump. A seek is not cancelled, so that a streamed sound behaves like one
    /// in memory, whose seek would have been made already.
    pub(super) fn cancel_jump(&mut self, discard: Discard) {
        if let Some(cancelled) = self.jumps.queued.take() {
            discard(cancelled.cursor);
        }
        if self.jumps.when().is_some_and(|when| when != When::Now) {
            self.jumps.state = JumpState::None;
            self.input.splice(Splicer::cancel_jump);
        }
    }

    pub(super) fn jump_if_due(&mut self, now: u64) {
        if !self.jumps.is_due(now) || !self.input.splicer.has_waiting_jump() {
            return;
        }
        let is_heard = self.is_heard(now);
        if self.input.splice(|splicer| splicer.jump_now(is_heard)) {
            self.input.snap_to_sample();
        }
        if !is_heard && (self.life.is_playing() || self.reporter.age > 0) {
            self.reporter.moved_while_silent(now, self.input.splicer.transport().position);
        }
    }

    /// Puts a cursor from a loader where its cue says, unless it is no longer wanted.
    pub(super) fn take_cursor(&mut self, cue: Cue, cursor: Cursor, now: u64, discard: Discard) {
        let splicer = &mut self.input.splicer;
        let unused = if cue == Cue::LoopStart {
            splicer.set_loop_cursor(cursor)
        } else if self.loading.start.take_if(|start| *start == cue).is_some() {
            splicer.set_main_cursor(cursor, !self.life.is_playing())
        } else if self.jumps.loading() == Some(cue) {
            self.jumps.set_ready();
            splicer.set_jump_cursor(cursor)
        } else if let Some(queued) = self.jumps.queued.as_mut().filter(|it| it.loading == Some(cue))
        {
            queued.loading = None;
            Some(cursor.replace(&mut queued.cursor))
        } else {
            // A jump made on time without this cursor leaves a sequence silent until it arrives.
            splicer.set_main_cursor(cursor, false)
        };
        unused.into_iter().for_each(&mut *discard);
        if let Some(jump) = self.jumps.queued.take() {
            self.take_jump(jump, now, discard);
        }
    }
}
