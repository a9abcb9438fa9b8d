//! A voice's lifecycle: waiting, playing, ended.

use crate::mix::command::Start;
use crate::mix::event::EndReason;

/// ```text
/// Waiting --start is due--> Playing --end is due--> Ended
///    ^--a seek while silent--'
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stage {
    Waiting(Start),
    Playing,
    Ended { has_failed: bool },
}

/// A stop that has been ordered. The voice fades out until `frame`.
#[derive(Debug, Clone, Copy)]
struct OrderedStop {
    frame: u64,
    is_stolen: bool,
}

pub(super) struct Lifecycle {
    stage: Stage,
    stop: Option<OrderedStop>,
    /// The start that the voice was still waiting for, if it ended before it sounded.
    pub unused_start: Option<Start>,
    pub is_paused: bool,
    pub is_group_paused: bool,
}

impl Lifecycle {
    pub(super) fn new(start: Start, is_paused: bool) -> Self {
        let stage = Stage::Waiting(start);
        Self { stage, stop: None, unused_start: None, is_paused, is_group_paused: false }
    }

    /// The start that the voice is waiting for. `None` once it has begun.
    pub(super) fn start(&self) -> Option<Start> {
        if let Stage::Waiting(start) = self.stage { Some(start) } else { None }
    }

    pub(super) fn is_playing(&self) -> bool {
        self.stage == Stage::Playing
    }

    pub(super) fn has_ended(&self) -> bool {
        matches!(self.stage, Stage::Ended { .. })
    }

    pub(super) fn has_failed(&self) -> bool {
        self.stage == Stage::Ended { has_failed: true }
    }

    pub(super) fn wait_for(&mut self, start: Start) {
        self.stage = Stage::Waiting(start);
    }

    /// Begins to play if the start is due. `is_loaded` says whether the first samples are ready,
    /// which only [`Start::WhenReady`] waits for.
    pub(super) fn begin_if_due(&mut self, now: u64, is_loaded: bool) {
        let is_due = match self.start() {
            Some(Start::WhenReady) => is_loaded,
            Some(Start::At(frame) | Start::InGroup { frame, .. }) => frame <= now,
            Some(Start::After(_) | Start::Replacing(..)) | None => false,
        };
        if is_due {
            self.stage = Stage::Playing;
        }
    }

    /// Orders a stop on `frame`, and returns false if an earlier one stands.
    pub(super) fn order_stop(&mut self, frame: u64, is_stolen: bool) -> bool {
        let is_earliest = self.stop_frame().is_none_or(|other| frame < other);
        if is_earliest {
            self.stop = Some(OrderedStop { frame, is_stolen });
        }
        is_earliest
    }

    pub(super) fn stop_frame(&self) -> Option<u64> {
        self.stop.map(|stop| stop.frame)
    }

    pub(super) fn start_frame(&self) -> Option<u64> {
        match self.start()? {
            Start::At(frame) | Start::InGroup { frame, .. } => Some(frame),
            _ => None,
        }
    }

    pub(super) fn due_stop(&self, now: u64) -> Option<EndReason> {
        let stop = self.stop.filter(|stop| stop.frame <= now)?;
        Some(if stop.is_stolen { EndReason::Stolen } else { EndReason::Stopped })
    }

    pub(super) fn end(&mut self, reason: &EndReason, has_sounded: bool) {
        self.unused_start = self.start().filter(|_| !has_sounded);
        self.stage = Stage::Ended { has_failed: matches!(reason, EndReason::Failed(_)) };
    }
}
