//! RSEQ: a sequence's commands, and all else that it takes to play them.

mod command;
mod survey;

use std::sync::Arc;

pub(crate) use command::{Command, Instruction, Operand, Unreadable, op};
pub(crate) use survey::{Body, Survey};

use super::container::{Container, Part};
use super::rbnk::{InstrumentBank, Region};
use super::record::BLOCK_HEADER_BYTES;
use super::sound::VoicePriority;
use super::wave::Wave;
use crate::format::WiiPan;
use crate::{Error, Result};

/// The command bytes of one RSEQ, which many sounds may share.
pub(crate) struct Commands {
    /// What messages call the file.
    name: String,
    pub bytes: Vec<u8>,
}

impl Commands {
    pub(crate) fn corrupt(&self, problem: String) -> Error {
        Error::corrupt(format!("the sequence in {}", self.name), problem)
    }

    pub(super) fn read(part: Part) -> Result<Self> {
        let file = Container::open(part, "RSEQ")?;
        let mut data = file.block(0, "DATA")?;
        let first = data.at(0).usize(0)?.wrapping_sub(BLOCK_HEADER_BYTES);
        data.at(first).u8(0)?;
        Ok(Self { name: file.part.name, bytes: data.body.split_off(first) })
    }
}

/// One sound's way through an RSEQ. It is enough for notes, but not for sound.
#[derive(Clone)]
pub(crate) struct Score {
    pub commands: Arc<Commands>,
    pub start: usize,
    /// Bit n lets track n be started.
    pub track_mask: u16,
    pub survey: Arc<Survey>,
}

impl Score {
    pub(super) fn new(commands: Arc<Commands>, start: usize, track_mask: u16) -> Result<Self> {
        if let Err(unreadable) = Instruction::read(&commands.bytes, start) {
            return Err(unreadable.error(&commands));
        }
        let survey = Arc::new(Survey::of(&commands.bytes, start)?);
        Ok(Self { commands, start, track_mask, survey })
    }

    /// A loose file lists its tracks in its first command, if it has more than one.
    pub(super) fn loose(commands: Commands) -> Result<Self> {
        let track_mask = match Instruction::read(&commands.bytes, 0).map(|first| first.command) {
            Ok(Command::TrackMask(mask)) => mask,
            _ => 1,
        };
        Self::new(Arc::new(commands), 0, track_mask)
    }
}

/// A sequence with its instruments, of which no sample has been read yet.
#[derive(Clone)]
pub(crate) struct SequenceData {
    pub score: Score,
    pub bank: Arc<InstrumentBank>,
    pub volume: f32,
    pub pan: WiiPan,
    pub priority: VoicePriority,
}

impl SequenceData {
    /// The regions of every program that the sequence may select.
    pub(crate) fn regions(&self) -> impl Iterator<Item = &Region> {
        let programs = self.bank.programs().iter().enumerate();
        let selected = programs.filter(|&(number, _)| self.score.survey.may_select(number));
        selected.flat_map(|(_, regions)| regions).flatten()
    }

    pub(crate) fn waves(&self) -> impl Iterator<Item = Result<Wave>> {
        self.regions().map(|region| self.bank.wave(region.instrument.wave))
    }

    /// Refuses a sequence that has waves to play, of which none can be found.
    pub(super) fn require_a_wave(&self) -> Result<()> {
        let found = self.waves().find(Result::is_ok).or_else(|| self.waves().next());
        found.transpose().map(drop)
    }

    /// Whether it may go on for ever: by a loop of commands, or by holding a looping wave.
    pub(super) fn may_loop(&self) -> bool {
        let survey = &self.score.survey;
        survey.loops || survey.holds_notes && self.waves().flatten().any(|wave| wave.loops)
    }
}
