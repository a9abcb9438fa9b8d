//! A sequence with the waves of its instruments in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::stage::{Fault, Note};
use crate::format::limits;
use crate::format::wii::rseq::SequenceData;
use crate::format::wii::{Instrument, Region, Samples};
use crate::{Error, Result};

/// Half as much again as all of the console's memory.
const WAVE_BYTES: RangeInclusive<u64> = 0..=132 << 20;

pub(crate) struct Song {
    pub(super) data: SequenceData,
    /// A broken one fails the song only if a note comes to it: a bank of effects keeps many
    /// sounds' waves under one program.
    waves: BTreeMap<usize, Result<Arc<Samples>>>,
}

impl Song {
    /// Reads and decodes the waves of every program that the sequence may select. It blocks.
    pub(crate) fn load(data: &SequenceData) -> Result<Self> {
        let indices: BTreeSet<usize> =
            data.regions().map(|region| region.instrument.wave).collect();
        let found = indices.iter().flat_map(|&index| data.bank.wave(index));
        let bytes = found.map(|wave| wave.coded_bytes()).sum();
        limits::require("the size in bytes of this sequence's instruments", bytes, WAVE_BYTES)?;
        let waves = indices.into_iter().map(|index| (index, data.bank.samples(index))).collect();
        Ok(Self { data: data.clone(), waves })
    }

    /// A program beyond the bank's has no regions.
    pub(super) fn program(&self, number: u16) -> Result<&[Region], Fault> {
        match self.data.bank.programs().get(usize::from(number)) {
            Some(Ok(regions)) => Ok(regions),
            Some(Err(_)) => Err(Fault::BrokenProgram(number.into())),
            None => Ok(&[]),
        }
    }

    pub(super) fn samples(&self, wave: usize) -> Result<Arc<Samples>, Fault> {
        let samples = self.waves.get(&wave).and_then(|samples| samples.as_ref().ok());
        samples.cloned().ok_or(Fault::BrokenWave(wave))
    }

    pub(super) fn explain(&self, fault: Fault) -> Error {
        let cause = match fault {
            Fault::BrokenProgram(number) => self.data.bank.programs()[number].as_ref().err(),
            Fault::BrokenWave(index) => self.waves.get(&index).and_then(|wave| wave.as_ref().err()),
            _ => None,
        };
        cause.cloned().unwrap_or_else(|| fault.error(&self.data.score.commands))
    }
}

pub(super) fn instrument_for(regions: &[Region], note: Note) -> Option<Instrument> {
    let velocity = u8::try_from(note.velocity).unwrap_or(u8::MAX);
    let from_key = &regions[regions.partition_point(|region| *region.keys.end() < note.key)..];
    let mut of_key = from_key.iter().take_while(|region| region.keys.contains(&note.key));
    of_key.find(|region| region.velocities.contains(&velocity)).map(|region| region.instrument)
}
