//! Turns what a voice plays into events for the game, and into its timeline.

use std::sync::Arc;

use crate::mix::deck::Moment;
use crate::mix::event::{Outbox, Turn};
use crate::mix::timeline::Leg;
use crate::mix::{EventKind, VoiceId, VoiceStatus};
use crate::stream::Mark;

pub(super) struct Journal {
    pub id: VoiceId,
    pub status: Arc<VoiceStatus>,
    /// The frames that it has sounded for.
    pub age: u64,
    /// The present leg, with ages for frames.
    leg: Leg,
    /// Whether the timeline has it moving.
    is_moving: bool,
}

impl Journal {
    pub(super) fn new(id: VoiceId, status: Arc<VoiceStatus>) -> Self {
        Self { id, status, age: 0, leg: Leg::default(), is_moving: false }
    }

    pub(super) fn post(&self, outbox: &mut Outbox, frame: u64, turn: Turn, kind: EventKind) {
        outbox.post(frame, self.id, turn, [kind].into_iter());
    }

    /// Records a mark that was met in playing on from frame `now`, at `ratio` samples per frame.
    pub(super) fn note(
        &mut self,
        outbox: &mut Outbox,
        now: u64,
        ratio: f64,
        turn: Turn,
        moment: Moment,
        mark: Mark,
    ) {
        let frame = now + moment.frames as u64;
        match mark {
            Mark::Jump { sample } => self.post(outbox, frame, turn, EventKind::Jump { sample }),
            Mark::Loop { sample } => self.post(outbox, frame, turn, EventKind::Loop { sample }),
            Mark::Startpoints { indices, sample } => {
                outbox.post(
                    frame,
                    self.id,
                    turn,
                    indices.map(|index| EventKind::Startpoint { index, sample }),
                );
            }
            Mark::Leg { sample, is_backwards, wraps } => {
                // Going backwards, a sample is entered from just under the next.
                let (offset, samples_per_frame) = if is_backwards {
                    (0.999_99 - moment.samples_past, -ratio)
                } else {
                    (moment.samples_past, ratio)
                };
                let age = self.age + moment.frames as u64;
                self.leg = Leg {
                    frame: age,
                    position: sample as f64 + offset,
                    samples_per_frame,
                    pass: wraps,
                };
                self.is_moving = true;
                self.status.timeline.push(Leg { frame, ..self.leg });
            }
        }
    }

    /// Play goes on from frame `now`, at `ratio` samples per frame.
    pub(super) fn moves(&mut self, now: u64, ratio: f64) {
        if self.age > 0 && !(self.is_moving && self.leg.samples_per_frame.abs() == ratio) {
            let samples_per_frame = ratio.copysign(self.leg.samples_per_frame);
            self.leg = Leg {
                frame: self.age,
                position: self.leg.position_at(self.age),
                samples_per_frame,
                ..self.leg
            };
            self.is_moving = true;
            self.status.timeline.push(Leg { frame: now, ..self.leg });
        }
    }

    /// Play stands still from frame `now`, on the last sample that it played.
    pub(super) fn rests(&mut self, now: u64) {
        if self.is_moving {
            self.rest_on(now, self.leg.position_at(self.age.saturating_sub(1)));
        }
    }

    fn rest_on(&mut self, now: u64, position: f64) {
        self.is_moving = false;
        self.status.timeline.push(Leg { frame: now, position, samples_per_frame: 0.0, ..self.leg });
    }

    /// Play was moved to `sample` while it stood still.
    pub(super) fn moved_at_rest(&mut self, now: u64, sample: u64) {
        self.leg = Leg { frame: self.age, position: sample as f64, ..self.leg };
        self.rest_on(now, sample as f64);
    }
}
