//! One playing sound. A block is split wherever something is due, so that the output does not
//! depend on the size of the blocks.

mod changes;
mod gains;
mod journal;
mod jumps;
mod relay;
mod supply;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) use gains::{Gains, Shape};
use journal::Journal;
use jumps::WaitingJump;

use super::event::{Outbox, Turn};
use super::groups::Groups;
use super::ramp::{Curve, Ramp, Span};
use super::resample::Filter;
use super::{
    Cue, Deck, EndReason, EventKind, Fade, Fader, Jump, Start, Tuning, VoiceId, VoiceStatus, When,
};
use crate::Error;
use crate::stream::{Holdings, Material, Planes};

/// Fades that may wait for their frame on one voice.
pub(crate) const MAX_SCHEDULED: usize = 32;
/// A change of pitch glides in steps of this many frames.
const GLIDE_STEP_FRAMES: u64 = 32;

/// What the control side builds a voice from.
pub(crate) struct VoiceSetup {
    pub status: Arc<VoiceStatus>,
    pub material: Material,
    pub group: usize,
    pub deck: Deck,
    pub fader: Fader,
    pub gains: Gains,
    pub tuning: Tuning,
    pub pitch: f32,
    pub start: Start,
    pub is_paused: bool,
    /// Its seeks are plain cuts.
    pub is_raw: bool,
}

/// What a voice renders into, and with.
pub(super) struct Block<'a> {
    pub start: u64,
    pub bus: Planes<'a>,
    pub scratch: &'a mut [f32],
    pub groups: &'a Groups,
    pub outbox: &'a mut Outbox,
    pub starved_frames: u64,
}

struct Starvation {
    since_age: u64,
    /// It began with a start or a jump that was not ready on its frame.
    is_lateness: bool,
}

pub(crate) struct Voice {
    journal: Journal,
    material: Material,
    pub(super) group: usize,
    deck: Deck,
    fader: Fader,
    gains: Gains,
    tuning: Tuning,
    pitch: Ramp,
    /// The filter for the pitch that it is gliding to.
    settled_filter: Filter,
    /// `None` once it has begun.
    start: Option<Start>,
    /// The cursor that a loader is still preparing for the place that it is to begin at.
    awaited_start: Option<Cue>,
    jump: Option<WaitingJump>,
    /// One that was sent just after a seek, and waits until that has been made.
    next_jump: Option<Jump>,
    /// The latest first.
    scheduled: Vec<(u64, Fade)>,
    is_paused: bool,
    is_group_paused: bool,
    is_raw: bool,
    /// The frame that it stops on, and whether that is because it was stolen.
    stop: Option<(u64, bool)>,
    starvation: Option<Starvation>,
    has_failed: bool,
    /// The first voice that starts when this one ends.
    pub(super) follower: Option<VoiceId>,
    /// Used by offline renders alone.
    holdings: Holdings,
}

impl Voice {
    pub(crate) fn new(id: VoiceId, setup: VoiceSetup) -> Box<Self> {
        setup.deck.splicer.publish(&setup.status.wants);
        Box::new(Self {
            journal: Journal::new(id, setup.status),
            awaited_start: setup.material.store_id().map(|_| Cue::Start),
            material: setup.material,
            group: setup.group,
            settled_filter: setup.deck.filter,
            deck: setup.deck,
            fader: setup.fader,
            gains: setup.gains,
            tuning: setup.tuning,
            pitch: Ramp::steady(setup.pitch),
            start: Some(setup.start),
            jump: None,
            next_jump: None,
            scheduled: Vec::with_capacity(MAX_SCHEDULED),
            is_paused: setup.is_paused,
            is_group_paused: false,
            is_raw: setup.is_raw,
            stop: None,
            starvation: None,
            has_failed: false,
            follower: None,
            holdings: Holdings::default(),
        })
    }

    pub(crate) fn id(&self) -> VoiceId {
        self.journal.id
    }

    /// Why it could not go on. For the control side, since this allocates.
    pub(crate) fn failure(&mut self) -> Option<Error> {
        let cause = || self.journal.status.last_failure().or_else(|| self.deck.splicer.fault());
        self.has_failed.then(cause).flatten()
    }

    pub(crate) fn end_frame(&self) -> Option<u64> {
        self.journal.status.end_frame()
    }

    pub(super) fn is_gone(&self) -> bool {
        self.end_frame().is_some()
    }

    /// Adds itself to the block. If it ends there, it says on which frame.
    pub(super) fn render(
        &mut self,
        block: &mut Block,
        mut follower: Option<&mut Self>,
    ) -> Option<u64> {
        let (mut now, block_end) = (block.start, block.start + block.bus.len() as u64);
        self.follow_length();
        loop {
            if let Some(reason) = self.end_due(now) {
                self.end(block.outbox, now, reason);
                self.journal.status.set_end(now, block_end);
                return Some(now);
            }
            if now == block_end {
                break;
            }
            self.do_what_is_due(now);
            let until = self.next_due(now).min(block_end);
            if self.end_due(now).is_some() {
                continue;
            } else if self.is_sounding(now) {
                now += self.sound(block, now, until - now, follower.as_deref_mut());
            } else {
                self.journal.rests(now);
                now = until;
            }
        }
        if self.material.store_id().is_some() {
            self.deck.splicer.publish(&self.journal.status.wants);
        }
        None
    }

    fn is_sounding(&self, now: u64) -> bool {
        self.start.is_none() && (self.gains.gate.to > 0.0 || now < self.gains.gate.end)
    }

    fn do_what_is_due(&mut self, now: u64) {
        while let Some((_, fade)) = self.scheduled.pop_if(|(frame, _)| *frame <= now) {
            self.journal.status.scheduled.fetch_sub(1, Relaxed);
            self.fade(fade, now);
        }
        self.jump_if_due(now);
        self.start.take_if(|start| match *start {
            Start::WhenReady => self.awaited_start.is_none(),
            Start::At(frame) => frame <= now,
            Start::After(_) | Start::Replacing(..) => false,
        });
    }

    /// The next frame after `now` on which something is due.
    fn next_due(&self, now: u64) -> u64 {
        let start = self
            .start
            .and_then(|start| if let Start::At(frame) = start { Some(frame) } else { None });
        let jump = self
            .jump
            .as_ref()
            .and_then(|jump| if let When::At(frame) = jump.when { Some(frame) } else { None });
        let fade = self.scheduled.last().map(|&(frame, _)| frame);
        let frames =
            [start, jump, fade, self.stop.map(|(frame, _)| frame), Some(self.gains.gate.end)];
        frames.into_iter().flatten().filter(|&frame| frame > now).min().unwrap_or(u64::MAX)
    }

    /// Sounds for at most `frames`, and says for how many it did.
    fn sound(
        &mut self,
        block: &mut Block,
        now: u64,
        frames: u64,
        follower: Option<&mut Self>,
    ) -> u64 {
        let frames = frames.min(self.gains.clear_frames(self.journal.age)).min(self.glide(now));
        let ratio = self.deck.step.ratio();
        self.journal.moves(now, ratio);
        let next = follower
            .filter(|next| next.start.is_some() && next.awaited_start.is_none())
            .map(|next| &mut next.deck);
        let played = self.deck.advance(frames as usize, block.scratch, next, |moment, mark| {
            self.journal.note(block.outbox, now, ratio, Turn::Playing, moment, mark);
        });
        let span = Span { start: now, frames: played.samples.len() };
        if let Some(starvation) = self.starvation.take_if(|_| !played.is_starved)
            && starvation.is_lateness
        {
            let late = EventKind::Late { frames: self.journal.age - starvation.since_age };
            self.journal.post(block.outbox, now, Turn::Playing, late);
        }

        let mut gain = Curve::Steady(1.0);
        self.gains.apply(&mut gain, span, self.journal.age);
        block.groups.apply_volume(self.group, &mut gain, span);
        let offset = (now - block.start) as usize;
        self.fader.mix(
            &played.samples,
            &gain,
            span,
            &mut block.bus.span(offset..offset + span.frames),
        );
        if self.journal.status.is_metered.load(Relaxed) {
            self.fader.meter(&played.samples, now, &self.journal.status);
        }
        if played.is_starved {
            self.starve(block, span);
        }
        self.journal.age += span.frames as u64;
        span.frames as u64
    }

    /// Sets the pitch for frame `now`, and says for how many frames it holds.
    fn glide(&mut self, now: u64) -> u64 {
        let Some(left) = self.pitch.end.checked_sub(now + 1) else {
            (self.deck.step, self.deck.filter) =
                (self.tuning.step(self.pitch.to), self.settled_filter);
            return u64::MAX;
        };
        let frames = left % GLIDE_STEP_FRAMES + 1;
        self.deck.step = self.tuning.step(self.pitch.at(now + frames));
        frames
    }

    fn end_due(&mut self, now: u64) -> Option<EndReason> {
        match self.stop {
            Some((frame, true)) if frame <= now => Some(EndReason::Stolen),
            Some((frame, false)) if frame <= now => Some(EndReason::Stopped),
            _ if self.is_cut_off() => Some(EndReason::FAILED),
            _ if self.start.is_some() => None,
            _ if self.gains.has_released(self.journal.age) => Some(EndReason::Stopped),
            _ if self.gains.length_frames.is_some_and(|length| self.journal.age >= length) => {
                Some(EndReason::Finished)
            }
            _ if !self.deck.has_ended() => None,
            _ if self.deck.splicer.is_stuck() => Some(EndReason::FAILED),
            _ => Some(EndReason::Finished),
        }
    }

    fn end(&mut self, outbox: &mut Outbox, now: u64, reason: EndReason) {
        if self.deck.has_ended() {
            let ratio = self.deck.step.ratio();
            self.deck.finish(|moment, mark| {
                self.journal.note(outbox, now, ratio, Turn::Closing, moment, mark)
            });
        }
        self.journal.rests(now);
        self.has_failed = matches!(reason, EndReason::Failed(_));
        let sample = self.deck.splicer.transport().position;
        self.journal.post(outbox, now, Turn::Closing, EventKind::End { sample, reason });
    }
}
