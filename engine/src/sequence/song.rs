//! A sequence with the waves of its instruments in memory.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::format::wii::rbnk::{Instrument, NoteSelector};
use crate::format::wii::rseq::SequenceData;
use crate::format::wii::samples::Samples;
use crate::sequence::sink::Fault;

/// The limit on a song's coded waves: 1.5 times the console's total memory.
const WAVE_BYTES: RangeInclusive<u64> = 0..=132 << 20;

pub(crate) struct Song {
    pub(super) data: SequenceData,
    /// A broken wave fails the song only when a note uses it, because a bank of effects keeps many
    /// sounds' waves under one program.
    waves: BTreeMap<usize, Result<Arc<Samples>>>,
}

impl Song {
    /// Reads and decodes the waves of every program that the sequence may select. It blocks.
    pub(crate) fn load(data: &SequenceData) -> Result<Self> {
        let bytes = data.waves().flatten().map(|wave| wave.coded_bytes()).sum();
        limits::require("the size in bytes of this sequence's instruments", bytes, WAVE_BYTES)?;
        let waves = data.wave_indices().map(|(bank, index)| (index, bank.samples(index))).collect();
        Ok(Self { data: data.clone(), waves })
    }

    /// The instrument for a note, or `None` if the bank has none for it.
    pub(super) fn instrument(&self, selector: NoteSelector) -> Result<Option<Instrument>, Fault> {
        let found = self.data.instrument(selector).map(|found| found.as_ref().copied());
        found.transpose().map_err(|_| Fault::BrokenInstrument(selector))
    }

    pub(super) fn samples(&self, wave: usize) -> Result<Arc<Samples>, Fault> {
        let samples = self.waves.get(&wave).and_then(|samples| samples.as_ref().ok());
        samples.cloned().ok_or(Fault::BrokenWave(wave))
    }

    pub(super) fn explain(&self, fault: Fault) -> Error {
        let cause = match fault {
            Fault::BrokenInstrument(selector) => {
                self.data.instrument(selector).and_then(|it| it.as_ref().err())
            }
            Fault::BrokenWave(index) => self.waves.get(&index).and_then(|wave| wave.as_ref().err()),
            Fault::TooLong | Fault::TooManySteps => {
                let limit = fault.error(&self.data.score.commands);
                return Error::unsupported(format!("{limit}, so it plays only for a set duration"));
            }
            _ => None,
        };
        cause.cloned().unwrap_or_else(|| fault.error(&self.data.score.commands))
    }
}
