//! Control-flow analysis of a sequence: follows every path through its commands without playing it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::base::error::Result;
use crate::base::limits;
use crate::format::wii::rseq::command::{Instruction, Operand, SequenceCommand, op};

/// The limit on the commands that one sound can reach. A long song has tens of thousands.
const COMMANDS: RangeInclusive<u64> = 0..=1_000_000;

/// A control-flow edge from one command to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CommandEdge {
    /// The end offset of the source command.
    pub from: usize,
    pub to: usize,
}

#[derive(Debug, Default)]
pub(crate) struct FlowAnalysis {
    /// The edges that close a loop, sorted. Not every backward jump is one: sounds often share an
    /// ending that is stored before them.
    back_edges: Vec<CommandEdge>,
    selected_programs: BTreeSet<usize>,
    /// A program is chosen by a variable or by chance.
    selects_any_program: bool,
    /// Programs that some path plays a note on. There may be more.
    pub played_programs: BTreeSet<usize>,
    /// The first jump, call or track target found that lies outside the commands.
    pub stray_target: Option<usize>,
    /// Whether the commands may loop or wait for ever.
    pub may_not_end: bool,
    pub has_notes: bool,
    /// Whether a note may have no length, and so play until it is stopped.
    pub holds_notes: bool,
    /// The number of reachable commands.
    pub commands: u64,
}

/// A command's state in the depth-first search.
#[derive(Clone, Copy)]
enum Mark {
    Unseen,
    OnPath,
    Done,
}

/// The end of the path that is being searched.
#[derive(Clone, Copy)]
struct PathHead {
    edge: CommandEdge,
    /// A return ends a path only within a call; elsewhere play goes on.
    is_in_call: bool,
    /// The track's current program, if known.
    program: Option<usize>,
}

enum SearchStep {
    Enter(PathHead),
    Leave(PathHead),
}

impl FlowAnalysis {
    /// A depth-first search, in which a path that meets itself has found a loop.
    pub(super) fn analyse(bytes: &[u8], start: usize, track_mask: u16) -> Result<Self> {
        let mut flow = Self { selected_programs: [0].into(), ..Self::default() };
        let mut marks = vec![[Mark::Unseen; 2]; bytes.len()];
        let edge = CommandEdge { from: start, to: start };
        // Each subroutine is a separate root, because recursion is not an endless loop: the call
        // stack fills up.
        let mut roots = vec![PathHead { edge, is_in_call: false, program: Some(0) }];
        let mut steps = Vec::new();
        while let Some(step) = steps.pop().or_else(|| roots.pop().map(SearchStep::Enter)) {
            let (SearchStep::Enter(tip) | SearchStep::Leave(tip)) = step;
            let CommandEdge { from, to } = tip.edge;
            let Some(marks) = marks.get_mut(to) else {
                flow.stray_target = flow.stray_target.or((from != to).then_some(to));
                continue;
            };
            let mark = &mut marks[usize::from(tip.is_in_call)];
            match (step, *mark) {
                (SearchStep::Leave(_), _) | (_, Mark::Done) => *mark = Mark::Done,
                (_, Mark::OnPath) => {
                    flow.back_edges.push(tip.edge);
                    flow.may_not_end = true;
                }
                (_, Mark::Unseen) => {
                    let Ok(instruction) = Instruction::read(bytes, to) else { continue };
                    *mark = Mark::OnPath;
                    flow.note(instruction.command, tip.program)?;
                    roots.extend(tip.called(instruction));
                    steps.push(SearchStep::Leave(tip));
                    steps.extend(tip.branch(instruction, track_mask).map(SearchStep::Enter));
                    steps.extend(tip.onward(instruction).map(SearchStep::Enter));
                }
            }
        }
        flow.back_edges.sort_unstable();
        Ok(flow)
    }

    fn note(&mut self, command: SequenceCommand, program: Option<usize>) -> Result<()> {
        match command {
            SequenceCommand::Program(Operand::Fixed(number)) => {
                self.selected_programs.extend(usize::try_from(number))
            }
            SequenceCommand::Program(_) => self.selects_any_program = true,
            SequenceCommand::Note { length, .. } => {
                self.has_notes = true;
                self.holds_notes |= length.least() <= 0;
                self.played_programs.extend(program);
            }
            SequenceCommand::Wait(ticks) => self.may_not_end |= ticks.least() < 0,
            SequenceCommand::Set {
                opcode: op::LOOP_START | op::TEMPO | op::TIMEBASE,
                value,
                ..
            } => self.may_not_end |= value.least() <= 0,
            _ => {}
        }
        self.commands += 1;
        limits::require("the number of commands in this sequence", self.commands, COMMANDS)
    }

    pub(crate) fn closes_loop(&self, edge: CommandEdge) -> bool {
        self.back_edges.binary_search(&edge).is_ok()
    }

    pub(super) fn may_select(&self, program: usize) -> bool {
        self.selects_any_program || self.selected_programs.contains(&program)
    }
}

impl PathHead {
    fn called(self, instruction: Instruction) -> Option<Self> {
        let SequenceCommand::Call(to) = instruction.command else { return None };
        Some(Self { edge: CommandEdge { from: instruction.next, to }, is_in_call: true, ..self })
    }

    /// The path to the target of a jump, or to the start of a track that the command opens.
    fn branch(self, instruction: Instruction, track_mask: u16) -> Option<Self> {
        let edge = |to| CommandEdge { from: instruction.next, to };
        match instruction.command {
            SequenceCommand::Jump(to) => Some(Self { edge: edge(to), ..self }),
            SequenceCommand::OpenTrack { track, at }
                if track_mask.unbounded_shr(track.into()) & 1 != 0 =>
            {
                Some(Self { edge: edge(at), is_in_call: false, program: None })
            }
            _ => None,
        }
    }

    /// The path to the next command, if execution can fall through to it.
    fn onward(self, instruction: Instruction) -> Option<Self> {
        let Instruction { command, is_conditional, next } = instruction;
        let (goes_on, program) = match command {
            SequenceCommand::Jump(_) | SequenceCommand::End => (false, self.program),
            SequenceCommand::Return => (!self.is_in_call, None),
            SequenceCommand::Program(Operand::Fixed(number @ 0..=0xFFFF)) => {
                (true, Some(number as usize))
            }
            // The program becomes unknown: a subroutine may change it, and the commands after an
            // endless loop belong to another track.
            SequenceCommand::Program(_) | SequenceCommand::Call(_) | SequenceCommand::LoopEnd => {
                (true, None)
            }
            _ => (true, self.program),
        };
        let edge = CommandEdge { from: next, to: next };
        (goes_on || is_conditional).then_some(Self { edge, program, ..self })
    }
}
