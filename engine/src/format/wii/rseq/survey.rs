//! What a sequence may do, found by following every path through its commands without playing it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;

use super::command::{Command, Instruction, Operand, op};
use crate::Result;
use crate::format::limits;

/// That one sound can reach. A long song has tens of thousands.
const COMMANDS: RangeInclusive<u64> = 0..=1_000_000;

/// What a loop repeats.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Body {
    Notes,
    /// No notes: it keeps its track alive, or watches a variable.
    Idle,
}

#[derive(Debug, Default)]
pub(crate) struct Survey {
    /// The offsets of the jumps that close a loop. Not every jump back does: sounds often share an
    /// ending that is stored before them.
    loop_jumps: BTreeMap<usize, Body>,
    programs: BTreeSet<usize>,
    /// A program is chosen by a variable or by chance.
    selects_any_program: bool,
    /// Its commands may repeat for ever.
    pub loops: bool,
    /// A note may have no end of its own.
    pub holds_notes: bool,
}

/// A place in the commands. A return ends a path only within a call; elsewhere play goes on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    at: usize,
    is_in_call: bool,
}

/// What a path has passed on its way.
#[derive(Clone, Copy, Default)]
struct Trail {
    latest_jump_back: Option<usize>,
    /// Notes, and commands that may lead to notes elsewhere.
    notes: usize,
}

enum Step {
    Enter(Place, Trail),
    Leave(Place),
}

impl Survey {
    /// A depth-first search, in which a path that meets itself has found a loop.
    pub(super) fn of(bytes: &[u8], start: usize) -> Result<Self> {
        let mut survey = Self { programs: [0].into(), ..Self::default() };
        // Every place seen, with its trail for as long as it is on the current path.
        let mut seen: HashMap<Place, Option<Trail>> = HashMap::new();
        let mut roots = vec![Place { at: start, is_in_call: false }];
        let mut steps = Vec::new();
        let begin = |root| Step::Enter(root, Trail::default());
        while let Some(step) = steps.pop().or_else(|| roots.pop().map(begin)) {
            match step {
                Step::Leave(place) => _ = seen.insert(place, None),
                Step::Enter(place, trail) => match seen.get(&place) {
                    Some(Some(before)) => survey.note_loop(*before, trail),
                    Some(None) => {}
                    None => {
                        let Ok(instruction) = Instruction::read(bytes, place.at) else { continue };
                        survey.note(instruction.command);
                        roots.extend(entered_by(instruction.command));
                        seen.insert(place, Some(trail));
                        steps.push(Step::Leave(place));
                        steps.extend(steps_from(place, instruction, trail));
                    }
                },
            }
            limits::require(
                "the number of commands in this sequence",
                seen.len() as u64,
                COMMANDS,
            )?;
        }
        Ok(survey)
    }

    fn note_loop(&mut self, before: Trail, after: Trail) {
        let body = if after.notes > before.notes { Body::Notes } else { Body::Idle };
        self.loop_jumps.extend(after.latest_jump_back.map(|jump| (jump, body)));
        self.loops = true;
    }

    fn note(&mut self, command: Command) {
        let may_be_zero =
            |operand| !matches!(operand, Operand::Fixed(1..) | Operand::Random { low: 1.., .. });
        match command {
            Command::Program(Operand::Fixed(number)) => {
                self.programs.extend(usize::try_from(number))
            }
            Command::Program(_) => self.selects_any_program = true,
            Command::Note { length, .. } => self.holds_notes |= may_be_zero(length),
            Command::Set { opcode: op::LOOP_START, value, .. } => self.loops |= may_be_zero(value),
            _ => {}
        }
    }

    pub(crate) fn loop_closed_by(&self, jump_at: usize) -> Option<Body> {
        self.loop_jumps.get(&jump_at).copied()
    }

    pub(super) fn may_select(&self, program: usize) -> bool {
        self.selects_any_program || self.programs.contains(&program)
    }
}

/// The start of a path of its own: another track, or a subroutine.
fn entered_by(command: Command) -> Option<Place> {
    match command {
        Command::OpenTrack { at, .. } => Some(Place { at, is_in_call: false }),
        Command::Call(at) => Some(Place { at, is_in_call: true }),
        _ => None,
    }
}

fn steps_from(place: Place, instruction: Instruction, trail: Trail) -> impl Iterator<Item = Step> {
    let (target, goes_on) = match instruction.command {
        Command::Jump(target) => (Some(target), false),
        Command::End => (None, false),
        Command::Return => (None, !place.is_in_call),
        _ => (None, true),
    };
    let next = (goes_on || instruction.is_conditional).then_some(instruction.next);
    let may_sound = matches!(
        instruction.command,
        Command::Note { .. } | Command::Call(_) | Command::OpenTrack { .. }
    );
    target.into_iter().chain(next).map(move |at| {
        let latest_jump_back = (at <= place.at).then_some(place.at).or(trail.latest_jump_back);
        let notes = trail.notes + usize::from(may_sound);
        Step::Enter(Place { at, ..place }, Trail { latest_jump_back, notes })
    })
}
