//! Where one track is in its commands.

use super::controls::Controls;
use super::variables::Flag;
use crate::format::wii::rseq::{Body, Command};

/// Calls and loops share it.
const STACK_DEPTH: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Unopened,
    Running,
    /// It cannot be opened again.
    Ended,
}

/// What keeps a track from its next command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Wait {
    Ticks(u32),
    /// Until its notes have died away.
    Silence,
    ForEver,
}

impl Wait {
    pub(super) const NONE: Self = Self::Ticks(0);

    pub(super) fn ticks(ticks: i32) -> Self {
        u32::try_from(ticks).map_or(Self::ForEver, Self::Ticks)
    }
}

#[derive(Debug, Clone, Copy)]
enum Frame {
    Call {
        back_to: usize,
    },
    /// No `passes` means for ever.
    Loop {
        start: usize,
        passes: u8,
        notes_before: u32,
    },
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Track {
    pub state: State,
    /// The offset of its next command.
    pub at: usize,
    pub wait: Wait,
    pub flag: Flag,
    pub controls: Controls,
    /// How many notes it has played. Only a change in this matters.
    pub notes: u32,
    /// The loop that it has gone round in this pass of the sequence, if it has.
    pub lap: Option<Body>,
    /// It has just passed up a way out of its loop that the sequence's own variables may yet open.
    pub may_leave_loop: bool,
    stack: [Frame; STACK_DEPTH],
    depth: usize,
}

impl Track {
    pub(super) fn new() -> Self {
        Self {
            state: State::Unopened,
            at: 0,
            wait: Wait::NONE,
            flag: Flag { is_true: true, is_own: false },
            controls: Controls::new(),
            notes: 0,
            lap: None,
            may_leave_loop: false,
            stack: [Frame::Call { back_to: 0 }; STACK_DEPTH],
            depth: 0,
        }
    }

    /// It keeps its controls.
    pub(super) fn open(&mut self, at: usize) {
        (self.state, self.at, self.wait, self.depth) = (State::Running, at, Wait::NONE, 0);
    }

    pub(super) fn is_running(&self) -> bool {
        self.state == State::Running
    }

    /// Whether a conditional command runs. On the way it notes what that says about its loop.
    pub(super) fn decide(&mut self, command: Command, closes_loop: bool) -> bool {
        let Flag { is_true, is_own } = self.flag;
        let goes_back = closes_loop || command == Command::LoopEnd;
        if goes_back || matches!(command, Command::Jump(_) | Command::Return | Command::End) {
            self.may_leave_loop = is_own && is_true == goes_back;
        }
        if goes_back && !is_true {
            self.lap = None;
        }
        is_true
    }

    fn push(&mut self, frame: Frame) -> bool {
        let Some(slot) = self.stack.get_mut(self.depth) else { return false };
        *slot = frame;
        self.depth += 1;
        true
    }

    pub(super) fn call(&mut self, target: usize) {
        if self.push(Frame::Call { back_to: self.at }) {
            self.at = target;
        }
    }

    /// With no call to return from, this only empties the stack. Real songs rely on that.
    pub(super) fn return_from_call(&mut self) {
        while let Some(below) = self.depth.checked_sub(1) {
            self.depth = below;
            if let Frame::Call { back_to } = self.stack[below] {
                self.at = back_to;
                return;
            }
        }
    }

    pub(super) fn start_loop(&mut self, passes: u8) {
        self.push(Frame::Loop { start: self.at, passes, notes_before: self.notes });
    }

    /// Returns the loop if it is an endless one.
    pub(super) fn end_loop(&mut self) -> Option<Body> {
        let Some(Frame::Loop { start, passes, notes_before }) = self.stack[..self.depth].last_mut()
        else {
            return None;
        };
        if *passes == 1 {
            self.depth -= 1;
            return None;
        }
        self.at = *start;
        let body = if *notes_before == self.notes { Body::Idle } else { Body::Notes };
        let endless = (*passes == 0).then_some(body);
        *passes = passes.saturating_sub(1);
        endless
    }
}
