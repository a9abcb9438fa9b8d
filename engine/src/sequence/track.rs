//! The execution state of one sequence track.

use crate::format::wii::rseq::flow::CommandEdge;
use crate::sequence::controls::Controls;

/// The depth of the stack that calls and loops share.
const STACK_DEPTH: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Unopened,
    Running,
    /// An ended track cannot be opened again.
    Ended,
}

/// What a track waits for before its next command.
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

/// What a loop repeats.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LoopBody {
    Notes,
    /// No notes: the loop only keeps its track alive, or polls a variable.
    Idle,
}

/// What a dry run predicts for a track. Each optional field is cleared once it has come true.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Prediction {
    /// The offset of the last command that the track runs for the first time. Until the track gets
    /// there, any loop that it is in will end.
    pub last_new_command: Option<usize>,
    /// The loop iterations that the track completes before that command.
    pub iterations: u32,
    /// What the track's final loop repeats. The first iteration cannot show this, since notes
    /// before the loop would be counted too.
    pub body: Option<LoopBody>,
}

#[derive(Debug, Clone, Copy)]
enum StackEntry {
    Call {
        back_to: usize,
    },
    /// A `passes` of 0 means for ever.
    Loop {
        start: usize,
        passes: u8,
    },
}

#[derive(Debug, Clone, Copy)]
pub(super) struct SequenceTrack {
    pub state: State,
    /// The offset of its next command.
    pub at: usize,
    /// The end offset of the previous command. `None` if the track has just been opened.
    came_from: Option<usize>,
    pub wait: Wait,
    /// The result of its latest comparison.
    pub flag: bool,
    pub controls: Controls,
    pub prediction: Prediction,
    /// Whether the track has played a note since the last iteration of its final loop.
    has_played: bool,
    /// Set once the track has completed an iteration of its final loop in this pass.
    pub completed_loop: Option<LoopBody>,
    /// The iterations completed of all loops that have no repeat count.
    pub iterations: u32,
    stack: [StackEntry; STACK_DEPTH],
    depth: usize,
}

impl SequenceTrack {
    pub(super) fn new() -> Self {
        Self {
            state: State::Unopened,
            at: 0,
            came_from: None,
            wait: Wait::NONE,
            flag: true,
            controls: Controls::new(),
            prediction: Prediction::default(),
            has_played: false,
            completed_loop: None,
            iterations: 0,
            stack: [StackEntry::Call { back_to: 0 }; STACK_DEPTH],
            depth: 0,
        }
    }

    /// Starts or restarts the track at offset `at`. Its controls are kept.
    pub(super) fn open(&mut self, at: usize) {
        (self.state, self.at, self.wait, self.depth) = (State::Running, at, Wait::NONE, 0);
        self.came_from = None;
    }

    pub(super) fn is_running(&self) -> bool {
        self.state == State::Running
    }

    /// Whether the track is running and not waiting for ever.
    pub(super) fn can_go_on(&self) -> bool {
        self.is_running() && self.wait != Wait::ForEver
    }

    /// Whether the track still has a new command ahead, and has looped no more often than in the
    /// dry run.
    pub(super) fn is_as_predicted(&self) -> bool {
        self.prediction.last_new_command.is_some() && self.iterations <= self.prediction.iterations
    }

    /// Moves to offset `next`. Returns the control-flow edge that led to the command just read.
    pub(super) fn advance(&mut self, next: usize) -> Option<CommandEdge> {
        let to = std::mem::replace(&mut self.at, next);
        self.came_from.replace(next).map(|from| CommandEdge { from, to })
    }

    pub(super) fn count_note(&mut self) {
        self.has_played = true;
        self.completed_loop.take_if(|body| *body == LoopBody::Idle);
    }

    /// Counts a loop iteration. Returns whether this is the track's final loop, with no new command
    /// ahead.
    pub(super) fn count_iteration(&mut self) -> bool {
        self.iterations = self.iterations.saturating_add(1);
        let is_final_loop = self.prediction.last_new_command.is_none();
        if is_final_loop {
            let body =
                if std::mem::take(&mut self.has_played) { LoopBody::Notes } else { LoopBody::Idle };
            self.completed_loop = self.prediction.body.take().or(Some(body));
        }
        is_final_loop
    }

    fn push(&mut self, frame: StackEntry) -> bool {
        let Some(slot) = self.stack.get_mut(self.depth) else { return false };
        *slot = frame;
        self.depth += 1;
        true
    }

    pub(super) fn call(&mut self, target: usize) {
        if self.push(StackEntry::Call { back_to: self.at }) {
            self.at = target;
        }
    }

    /// With no call to return from, this only empties the stack. Real songs rely on that.
    pub(super) fn return_from_call(&mut self) {
        while let Some(below) = self.depth.checked_sub(1) {
            self.depth = below;
            if let StackEntry::Call { back_to } = self.stack[below] {
                (self.at, self.came_from) = (back_to, Some(back_to));
                return;
            }
        }
    }

    pub(super) fn start_loop(&mut self, passes: u8) {
        self.push(StackEntry::Loop { start: self.at, passes });
    }

    /// Returns whether the loop is an endless one.
    pub(super) fn end_loop(&mut self) -> bool {
        let Some(StackEntry::Loop { start, passes }) = self.stack[..self.depth].last_mut() else {
            return false;
        };
        if *passes == 1 {
            self.depth -= 1;
            return false;
        }
        self.at = *start;
        let is_endless = *passes == 0;
        *passes = passes.saturating_sub(1);
        is_endless
    }
}
