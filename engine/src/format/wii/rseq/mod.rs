//! RSEQ: a sequence's commands, and all else that it takes to play them.

pub(crate) mod command;
pub(crate) mod flow;
pub(crate) mod labels;

use std::collections::BTreeSet;
use std::sync::Arc;

use self::command::{Instruction, SequenceCommand};
use self::flow::FlowAnalysis;
use self::labels::Label;
use crate::base::error::{Error, Result};
use crate::dsp::pan::WiiPan;
use crate::format::wii::rbnk::{Instrument, InstrumentBank, NoteSelector};
use crate::format::wii::record::BLOCK_HEADER_BYTES;
use crate::format::wii::sections::{Part, Sections};
use crate::format::wii::sound::VoicePriority;
use crate::format::wii::wave::Wave;

/// The command bytes of one RSEQ, which many sounds may share.
pub(crate) struct Commands {
    file: Sections,
    pub bytes: Vec<u8>,
}

impl Commands {
    pub(crate) fn corrupt(&self, problem: String) -> Error {
        Error::corrupt(format!("the sequence in {}", self.file.part.name), problem)
    }

    pub(super) fn read(part: Part) -> Result<Self> {
        let file = Sections::open(part, "RSEQ")?;
        let mut data = file.block(0, "DATA")?;
        let first = data.at(0).usize(0)?.wrapping_sub(BLOCK_HEADER_BYTES);
        data.at(first).u8(0)?;
        Ok(Self { file, bytes: data.body.split_off(first) })
    }

    /// Read only when asked for, since a sequence plays without them.
    pub(crate) fn labels(&self) -> Result<Vec<Label>> {
        self.file.optional_block(1, "LABL")?.as_ref().map_or(Ok(Vec::new()), labels::parse)
    }

    /// The mask of a `TrackMask` command at `offset`.
    fn track_mask_at(&self, offset: usize) -> Option<u16> {
        match Instruction::read(&self.bytes, offset).ok()?.command {
            SequenceCommand::TrackMask(mask) => Some(mask),
            _ => None,
        }
    }
}

/// One sound's entry point into an RSEQ. This gives the notes; playing them also needs instruments.
#[derive(Clone)]
pub(crate) struct Score {
    pub commands: Arc<Commands>,
    pub start: usize,
    /// Bit n lets track n be started.
    pub track_mask: u16,
    pub flow: Arc<FlowAnalysis>,
}

impl Score {
    pub(super) fn new(commands: Arc<Commands>, start: usize, track_mask: u16) -> Result<Self> {
        if let Err(unreadable) = Instruction::read(&commands.bytes, start) {
            return Err(unreadable.error(&commands));
        }
        let flow = Arc::new(FlowAnalysis::analyse(&commands.bytes, start, track_mask)?);
        Ok(Self { commands, start, track_mask, flow })
    }

    /// A loose file lists its tracks in its first command, if it has more than one.
    pub(super) fn loose(commands: Commands) -> Result<Self> {
        let track_mask = commands.track_mask_at(0).unwrap_or(1);
        Self::new(Arc::new(commands), 0, track_mask)
    }

    /// The same commands, entered at a label. A song has one label on the command that lists its
    /// tracks and another just behind it, and both must start those tracks.
    pub(crate) fn starting_at(&self, label: &Label) -> Result<Self> {
        const TRACK_MASK_BYTES: usize = 3;
        let places = [Some(label.offset), label.offset.checked_sub(TRACK_MASK_BYTES)];
        let listed = places.into_iter().find_map(|place| self.commands.track_mask_at(place?));
        Self::new(Arc::clone(&self.commands), label.offset, listed.unwrap_or(self.track_mask))
    }
}

/// A sequence with its instruments, of which no sample has been read yet.
#[derive(Clone)]
pub(crate) struct SequenceData {
    pub score: Score,
    /// `None` for a sequence with no notes.
    pub bank: Option<Arc<InstrumentBank>>,
    pub volume: f32,
    pub pan: WiiPan,
    pub priority: VoicePriority,
}

impl SequenceData {
    /// The instrument for a note, or `None` if the bank has none for it.
    pub(crate) fn instrument(&self, selector: NoteSelector) -> Option<&Result<Instrument>> {
        self.bank.as_ref()?.instrument(selector)
    }

    /// The waves of every program that the sequence may select, each once.
    pub(crate) fn wave_indices(&self) -> impl Iterator<Item = (&InstrumentBank, usize)> {
        self.bank.as_deref().into_iter().flat_map(|bank| {
            let selected = (0..bank.programs()).filter(|&it| self.score.flow.may_select(it));
            let instruments = selected.flat_map(|program| bank.instruments(program)).flatten();
            let indices = BTreeSet::from_iter(instruments.map(|instrument| instrument.wave));
            indices.into_iter().map(move |index| (bank, index))
        })
    }

    pub(crate) fn waves(&self) -> impl Iterator<Item = Result<Wave>> {
        self.wave_indices().map(|(bank, index)| bank.wave(index))
    }

    /// Fails if the sequence plays waves and none of them can be found.
    pub(super) fn require_a_wave(&self) -> Result<()> {
        let Some(bank) = self.bank.as_ref().filter(|_| !self.waves().any(|wave| wave.is_ok()))
        else {
            return Ok(());
        };
        let played = self.score.flow.played_programs.iter();
        played
            .flat_map(|&program| bank.instruments(program))
            .try_for_each(|instrument| bank.wave(instrument.clone()?.wave).map(drop))
    }

    /// The work of reading the sequence, in [`WorkBudget`](super::WorkBudget) steps.
    pub(super) fn steps_to_read(&self) -> u64 {
        // The flow analysis clears a mark for every byte, which is much cheaper than a step.
        let marks = self.score.commands.bytes.len() as u64 / 64;
        self.score.flow.commands + marks + self.bank.as_ref().map_or(0, |bank| bank.steps_to_read())
    }

    /// Whether it may go on for ever: by its commands, or by holding a looping wave.
    pub(super) fn may_loop(&self) -> bool {
        let flow = &self.score.flow;
        flow.may_not_end || flow.holds_notes && self.waves().flatten().any(|wave| wave.loops)
    }
}
