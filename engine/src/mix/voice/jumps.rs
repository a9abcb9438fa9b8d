//! A voice's seeks and jumps, and the cursors that a loader prepares for them.

use super::Voice;
use crate::mix::{Cue, DECLICK_FRAMES, Jump, Start, When};
use crate::stream::{Cursor, Trigger};

pub(super) struct WaitingJump {
    pub when: When,
    /// The cursor that a loader is still preparing for it.
    pub awaited: Option<Cue>,
}

impl Voice {
    pub(super) fn take_jump(&mut self, jump: Jump, now: u64, discard: &mut dyn FnMut(Cursor)) {
        if let Some(replaced) = self.next_jump.take() {
            discard(replaced.cursor);
        }
        // A seek is not lost to a jump that is sent just after it, even while it is being loaded.
        self.jump_if_due(now);
        if self.is_seeking() && jump.when != When::Now {
            self.next_jump = Some(jump);
            return;
        }
        let Jump { target, mut when, crossfade_frames, cursor, awaited } = jump;
        if matches!(when, When::At(frame) if frame < now) {
            when = When::Now;
        }
        // A jump that is placed in the music is spliced like a loop. One that may fall anywhere would click.
        let usual_frames = if when == When::Now && !self.is_raw { DECLICK_FRAMES } else { 0 };
        let crossfade_samples =
            crossfade_frames.unwrap_or(usual_frames) as f64 * self.tuning.ratio(self.pitch.to);
        let trigger = match when {
            When::Now => Some(Trigger::TrackEnd),
            When::At(_) => None,
            When::NextStartpoint => Some(Trigger::NextStartpoint),
            When::LoopEnd => Some(Trigger::LoopEnd),
        };
        self.jump = Some(WaitingJump { when, awaited });
        let replaced = self.deck.splice(|splicer| {
            splicer.set_jump(target, crossfade_samples.ceil() as u64, trigger, cursor)
        });
        replaced.into_iter().for_each(discard);
        if self.is_seeking() && !self.is_heard(now) {
            self.start_afresh(now);
        }
    }

    fn is_seeking(&self) -> bool {
        matches!(self.jump, Some(WaitingJump { awaited: Some(Cue::Seek(_)), .. }))
            && self.deck.splicer.has_waiting_jump()
    }

    /// A silent voice has no old audio to play until its seek is loaded, so it waits as a new one does.
    fn start_afresh(&mut self, now: u64) {
        self.awaited_start = self.jump.as_mut().and_then(|jump| jump.awaited.take());
        self.jump_if_due(now);
        self.start.get_or_insert(Start::WhenReady);
        if self.journal.age > 0 && !self.is_raw {
            self.gains.ease_in(self.journal.age);
        }
    }

    /// A seek is not called off, since from memory it would have been made already.
    pub(super) fn cancel_jump(&mut self, discard: &mut dyn FnMut(Cursor)) {
        if let Some(cancelled) = self.next_jump.take() {
            discard(cancelled.cursor);
        }
        if self.jump.take_if(|jump| jump.when != When::Now).is_some() {
            self.deck.splice(|splicer| splicer.cancel_jump());
        }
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
        if !is_heard && (self.start.is_none() || self.journal.age > 0) {
            self.journal.moved_at_rest(now, self.deck.splicer.transport().position);
        }
    }

    pub(super) fn take_cursor(
        &mut self,
        cue: Cue,
        cursor: Cursor,
        now: u64,
        discard: &mut dyn FnMut(Cursor),
    ) {
        let is_it =
            |awaited: &mut Option<Cue>| awaited.take_if(|awaited| *awaited == cue).is_some();
        let splicer = &mut self.deck.splicer;
        let spent = match cue {
            Cue::Head(sample) => splicer.set_head(sample, cursor),
            _ if is_it(&mut self.awaited_start) && self.start.is_some() => {
                splicer.set_start_cursor(cursor)
            }
            _ if self.jump.as_mut().is_some_and(|jump| is_it(&mut jump.awaited)) => {
                splicer.set_jump_cursor(cursor)
            }
            _ => match &mut self.next_jump {
                Some(Jump { awaited, cursor: old, .. }) if *awaited == Some(cue) => {
                    *awaited = None;
                    Some(std::mem::replace(old, cursor))
                }
                _ => Some(cursor),
            },
        };
        spent.into_iter().for_each(&mut *discard);
        if let Some(jump) = self.next_jump.take() {
            self.take_jump(jump, now, discard);
        }
    }
}
