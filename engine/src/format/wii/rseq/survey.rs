//! What a sequence may do, found by following every path through its commands without playing it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::base::error::Result;
use crate::base::limits;
use crate::format::wii::rseq::command::{Command, Instruction, Operand, op};

/// That one sound can reach. A long song has tens of thousands.
const COMMANDS: RangeInclusive<u64> = 0..=1_000_000;

/// A way from one command to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    /// Where the first one ends.
    pub from: usize,
    pub to: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Survey {
    /// Every loop of jumps has one. Not every jump back is one: sounds often share an ending that
    /// is stored before them. They are sorted.
    closing_links: Vec<Link>,
    selected_programs: BTreeSet<usize>,
    /// A program is chosen by a variable or by chance.
    selects_any_program: bool,
    /// Programs that some path plays a note on. There may be more.
    pub played_programs: BTreeSet<usize>,
    /// The first offset beyond the commands that one of them names.
    pub stray_target: Option<usize>,
    /// Its commands may repeat, or stand still, for ever.
    pub may_not_end: bool,
    pub has_notes: bool,
    /// A note may have no end of its own.
    pub holds_notes: bool,
    /// How many it can reach.
    pub commands: u64,
}

/// How far the search has come with a command.
#[derive(Clone, Copy)]
enum Mark {
    Unseen,
    OnPath,
    Done,
}

/// The tip of a path.
#[derive(Clone, Copy)]
struct Tip {
    link: Link,
    /// A return ends a path only within a call; elsewhere play goes on.
    is_in_call: bool,
    /// The track's, where it is known.
    program: Option<usize>,
}

enum Step {
    Enter(Tip),
    Leave(Tip),
}

impl Survey {
    /// A depth-first search, in which a path that meets itself has found a loop.
    pub(super) fn of(bytes: &[u8], start: usize, track_mask: u16) -> Result<Self> {
        let mut survey = Self { selected_programs: [0].into(), ..Self::default() };
        let mut marks = vec![[Mark::Unseen; 2]; bytes.len()];
        let link = Link { from: start, to: start };
        // A subroutine is searched apart, since one that calls itself is no loop: the stack fills.
        let mut roots = vec![Tip { link, is_in_call: false, program: Some(0) }];
        let mut steps = Vec::new();
        while let Some(step) = steps.pop().or_else(|| roots.pop().map(Step::Enter)) {
            let (Step::Enter(tip) | Step::Leave(tip)) = step;
            let Link { from, to } = tip.link;
            let Some(marks) = marks.get_mut(to) else {
                survey.stray_target = survey.stray_target.or((from != to).then_some(to));
                continue;
            };
            let mark = &mut marks[usize::from(tip.is_in_call)];
            match (step, *mark) {
                (Step::Leave(_), _) | (_, Mark::Done) => *mark = Mark::Done,
                (_, Mark::OnPath) => {
                    survey.closing_links.push(tip.link);
                    survey.may_not_end = true;
                }
                (_, Mark::Unseen) => {
                    let Ok(instruction) = Instruction::read(bytes, to) else { continue };
                    *mark = Mark::OnPath;
                    survey.note(instruction.command, tip.program)?;
                    roots.extend(tip.called(instruction));
                    steps.push(Step::Leave(tip));
                    steps.extend(tip.branch(instruction, track_mask).map(Step::Enter));
                    steps.extend(tip.onward(instruction).map(Step::Enter));
                }
            }
        }
        survey.closing_links.sort_unstable();
        Ok(survey)
    }

    fn note(&mut self, command: Command, program: Option<usize>) -> Result<()> {
        match command {
            Command::Program(Operand::Fixed(number)) => {
                self.selected_programs.extend(usize::try_from(number))
            }
            Command::Program(_) => self.selects_any_program = true,
            Command::Note { length, .. } => {
                self.has_notes = true;
                self.holds_notes |= length.least() <= 0;
                self.played_programs.extend(program);
            }
            Command::Wait(ticks) => self.may_not_end |= ticks.least() < 0,
            Command::Set { opcode: op::LOOP_START | op::TEMPO | op::TIMEBASE, value, .. } => {
                self.may_not_end |= value.least() <= 0
            }
            _ => {}
        }
        self.commands += 1;
        limits::require("the number of commands in this sequence", self.commands, COMMANDS)
    }

    pub(crate) fn closes_loop(&self, link: Link) -> bool {
        self.closing_links.binary_search(&link).is_ok()
    }

    pub(super) fn may_select(&self, program: usize) -> bool {
        self.selects_any_program || self.selected_programs.contains(&program)
    }
}

impl Tip {
    fn called(self, instruction: Instruction) -> Option<Self> {
        let Command::Call(to) = instruction.command else { return None };
        Some(Self { link: Link { from: instruction.next, to }, is_in_call: true, ..self })
    }

    /// Where it jumps to, or starts another track.
    fn branch(self, instruction: Instruction, track_mask: u16) -> Option<Self> {
        let link = |to| Link { from: instruction.next, to };
        match instruction.command {
            Command::Jump(to) => Some(Self { link: link(to), ..self }),
            Command::OpenTrack { track, at } if track_mask.unbounded_shr(track.into()) & 1 != 0 => {
                Some(Self { link: link(at), is_in_call: false, program: None })
            }
            _ => None,
        }
    }

    /// The command behind it, if play can come to that.
    fn onward(self, instruction: Instruction) -> Option<Self> {
        let Instruction { command, is_conditional, next } = instruction;
        let (goes_on, program) = match command {
            Command::Jump(_) | Command::End => (false, self.program),
            Command::Return => (!self.is_in_call, None),
            Command::Program(Operand::Fixed(number @ 0..=0xFFFF)) => (true, Some(number as usize)),
            // A subroutine may choose another, and behind an endless loop lies another track.
            Command::Program(_) | Command::Call(_) | Command::LoopEnd => (true, None),
            _ => (true, self.program),
        };
        let link = Link { from: next, to: next };
        (goes_on || is_conditional).then_some(Self { link, program, ..self })
    }
}
