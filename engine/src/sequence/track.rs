//! Where one track is in its commands.

use crate::format::wii::rseq::survey::Link;
use crate::sequence::controls::Controls;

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

/// What a loop repeats.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Body {
    Notes,
    /// No notes: it keeps its track alive, or watches a variable.
    Idle,
}

/// What a rehearsal has shown of a track's way. Each part is dropped once it has come true.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Forecast {
    /// Its offset. Until the track has run it, any loop that it is in is one that it will leave.
    pub last_new_command: Option<usize>,
    /// How often it goes round a loop on the way to that command.
    pub rounds: u32,
    /// Of the loop that it stays in. Its first lap cannot tell that from what came before.
    pub body: Option<Body>,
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
    },
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Track {
    pub state: State,
    /// The offset of its next command.
    pub at: usize,
    /// Where the command that led there ends, unless the track has just been opened.
    came_from: Option<usize>,
    pub wait: Wait,
    /// The result of its latest comparison.
    pub flag: bool,
    pub controls: Controls,
    pub forecast: Forecast,
    /// Whether it has played a note since its latest lap.
    has_played: bool,
    /// The loop that it has gone round in this pass of the sequence, if it has.
    pub lap: Option<Body>,
    /// How often it has gone round any loop that the commands do not count.
    pub rounds: u32,
    stack: [Frame; STACK_DEPTH],
    depth: usize,
}

impl Track {
    pub(super) fn new() -> Self {
        Self {
            state: State::Unopened,
            at: 0,
            came_from: None,
            wait: Wait::NONE,
            flag: true,
            controls: Controls::new(),
            forecast: Forecast::default(),
            has_played: false,
            lap: None,
            rounds: 0,
            stack: [Frame::Call { back_to: 0 }; STACK_DEPTH],
            depth: 0,
        }
    }

    /// It keeps its controls.
    pub(super) fn open(&mut self, at: usize) {
        (self.state, self.at, self.wait, self.depth) = (State::Running, at, Wait::NONE, 0);
        self.came_from = None;
    }

    pub(super) fn is_running(&self) -> bool {
        self.state == State::Running
    }

    /// Whether it is neither over nor stalled for good.
    pub(super) fn can_go_on(&self) -> bool {
        self.is_running() && self.wait != Wait::ForEver
    }

    /// Whether it has something new ahead, and has looped no more often than in the rehearsal.
    pub(super) fn is_on_forecast(&self) -> bool {
        self.forecast.last_new_command.is_some() && self.rounds <= self.forecast.rounds
    }

    /// Moves on to `next`, and gives the way by which it came to the command before that.
    pub(super) fn advance(&mut self, next: usize) -> Option<Link> {
        let to = std::mem::replace(&mut self.at, next);
        self.came_from.replace(next).map(|from| Link { from, to })
    }

    pub(super) fn count_note(&mut self) {
        self.has_played = true;
        self.lap.take_if(|body| *body == Body::Idle);
    }

    /// It has gone round a loop. That is a lap, unless it has yet to do something new.
    pub(super) fn go_round(&mut self) -> bool {
        self.rounds = self.rounds.saturating_add(1);
        let is_lap = self.forecast.last_new_command.is_none();
        if is_lap {
            let body = if std::mem::take(&mut self.has_played) { Body::Notes } else { Body::Idle };
            self.lap = self.forecast.body.take().or(Some(body));
        }
        is_lap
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
                (self.at, self.came_from) = (back_to, Some(back_to));
                return;
            }
        }
    }

    pub(super) fn start_loop(&mut self, passes: u8) {
        self.push(Frame::Loop { start: self.at, passes });
    }

    /// Returns whether the loop is an endless one.
    pub(super) fn end_loop(&mut self) -> bool {
        let Some(Frame::Loop { start, passes }) = self.stack[..self.depth].last_mut() else {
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
