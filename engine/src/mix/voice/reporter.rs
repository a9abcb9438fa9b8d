//! Tells the control side what a voice plays: its events, and its position on each frame.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::mix::event::{EventKind, EventOrder, EventSender, VoiceId};
use crate::mix::status::VoiceStatus;
use crate::mix::timeline::Anchor;
use crate::mix::voice::input::EventTime;
use crate::stream::splicer::events::StreamEvent;

#[derive(Clone)]
pub(super) struct Reporter {
    pub id: VoiceId,
    pub status: Arc<VoiceStatus>,
    /// The output frames that the voice has sounded for.
    pub age: u64,
    /// The latest anchor, with the voice's age in place of the frame.
    anchor: Anchor,
    /// Whether the timeline shows the voice as moving.
    is_moving: bool,
    /// The anchors in the timeline. It is counted here too, so that a push only writes there.
    anchors: usize,
}

impl Reporter {
    pub(super) fn new(id: VoiceId, status: Arc<VoiceStatus>) -> Self {
        Self { id, status, age: 0, anchor: Anchor::default(), is_moving: false, anchors: 0 }
    }

    pub(super) fn post(
        &self,
        events: &mut EventSender,
        frame: u64,
        order: EventOrder,
        kind: EventKind,
    ) {
        events.post(frame, self.id, self.user_data(), order, [kind].into_iter());
    }

    fn user_data(&self) -> u64 {
        self.status.controls.user_data.load(Relaxed)
    }

    /// Reports an event of the span that begins on frame `now`, at `ratio` samples per frame.
    pub(super) fn report(
        &mut self,
        events: &mut EventSender,
        now: u64,
        ratio: f64,
        order: EventOrder,
        time: EventTime,
        event: StreamEvent,
    ) {
        let frame = now + time.frames as u64;
        match event {
            StreamEvent::Jump { sample } => {
                self.status.note_jump(frame);
                self.post(events, frame, order, EventKind::Jump { sample });
            }
            StreamEvent::Loop { sample } => {
                self.post(events, frame, order, EventKind::Loop { sample })
            }
            StreamEvent::Startpoints { indices, sample } => {
                let kinds = indices.map(|index| EventKind::Startpoint { index, sample });
                events.post(frame, self.id, self.user_data(), order, kinds);
            }
            StreamEvent::Moved { sample, is_backwards, wraps } => {
                // In reverse, sample n is played as the position falls from just under n + 1 to n.
                let (offset, samples_per_frame) = match is_backwards {
                    true => (0.999_99 - time.samples_past, -ratio),
                    false => (time.samples_past, ratio),
                };
                let (age, position) = (self.age + time.frames as u64, sample as f64 + offset);
                self.set_moving(
                    frame,
                    Anchor { frame: age, position, samples_per_frame, pass: wraps },
                );
            }
        }
    }

    /// Records that play moves on from frame `now`, at `ratio` samples per frame.
    pub(super) fn moving(&mut self, now: u64, ratio: f64) {
        let Anchor { samples_per_frame, pass, .. } = self.anchor;
        if self.age > 0 && !(self.is_moving && samples_per_frame.abs() == ratio) {
            let position = self.anchor.position_at(self.age);
            let samples_per_frame = ratio.copysign(samples_per_frame);
            self.set_moving(now, Anchor { frame: self.age, position, samples_per_frame, pass });
        }
    }

    /// Records that play halts from frame `now`, on the last sample that was played.
    pub(super) fn halted(&mut self, now: u64) {
        if self.is_moving {
            self.set_halted(now, self.anchor.position_at(self.age.saturating_sub(1)));
        }
    }

    /// Records a seek to `sample` that was made while play was halted.
    pub(super) fn moved_while_silent(&mut self, now: u64, sample: u64) {
        self.anchor = Anchor { frame: self.age, position: sample as f64, ..self.anchor };
        self.set_halted(now, sample as f64);
        self.status.note_jump(now);
    }

    fn set_moving(&mut self, frame: u64, anchor: Anchor) {
        (self.anchor, self.is_moving) = (anchor, true);
        self.publish(Anchor { frame, ..anchor });
    }

    fn set_halted(&mut self, frame: u64, position: f64) {
        self.is_moving = false;
        self.publish(Anchor { frame, position, samples_per_frame: 0.0, ..self.anchor });
    }

    fn publish(&mut self, anchor: Anchor) {
        self.status.timeline.push(self.anchors, anchor);
        self.anchors += 1;
    }
}
