//! RBNK: the instruments that a sequence's notes are played on.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::base::error::Result;
use crate::base::limits;
use crate::dsp::envelope::EnvelopeShape;
use crate::format::wii::record::{Record, WiiBlock};
use crate::format::wii::samples::Samples;
use crate::format::wii::sections::{Part, Sections};
use crate::format::wii::wave::{Wave, WaveSet, WaveTable};
use crate::format::wii::{envelope_at, gain};

/// Far more than any real bank has. Lists can share their targets, so a small file could describe
/// billions.
const REGIONS: RangeInclusive<u64> = 0..=250_000;
const STEPS_PER_REGION: u64 = 4;
const EVERY_VALUE: RangeInclusive<u8> = 0..=u8::MAX;

/// How one wave is played as a note.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Instrument {
    pub wave: usize,
    pub envelope: EnvelopeShape,
    /// The note is not released when its length ends, as for a drum.
    pub ignores_note_end: bool,
    /// If not 0, a note releases the other notes of the same class on its track.
    pub exclusive_class: u8,
    pub root_key: u8,
    pub volume: f32,
    /// 64 is the centre.
    pub pan: u8,
    pub pitch_ratio: f32,
}

/// The values that select a note's instrument.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NoteSelector {
    pub program: u16,
    pub key: u8,
    pub velocity: u8,
}

/// A range of keys and velocities that one instrument plays.
struct Region {
    keys: RangeInclusive<u8>,
    velocities: RangeInclusive<u8>,
    /// A broken instrument fails only the notes that select it.
    instrument: Result<Instrument>,
}

pub(crate) struct InstrumentBank {
    /// The file's name in error messages.
    pub name: String,
    /// Each program's regions, in order of key.
    programs: Vec<Vec<Region>>,
    /// The number of regions, including those with no instrument.
    regions_read: u64,
    waves: WaveSet,
    located: Mutex<HashMap<usize, Wave>>,
    /// Shared by the songs that are alive, and freed with the last of them.
    decoded: Mutex<HashMap<usize, Weak<Samples>>>,
}

impl InstrumentBank {
    pub(super) fn open(main: Part, wave_data: Part) -> Result<Self> {
        let file = Sections::open(main, "RBNK")?;
        let (programs, regions_read) = programs(&file.block(0, "DATA")?, file.minor_version)?;
        Ok(Self {
            programs,
            regions_read,
            waves: WaveSet::open(&file, WaveTable::References, wave_data)?,
            located: Mutex::default(),
            decoded: Mutex::default(),
            name: file.part.name,
        })
    }

    pub(crate) fn programs(&self) -> usize {
        self.programs.len()
    }

    /// A program's instruments. Empty if the bank has no such program.
    pub(crate) fn instruments(&self, program: usize) -> impl Iterator<Item = &Result<Instrument>> {
        self.programs.get(program).into_iter().flatten().map(|region| &region.instrument)
    }

    pub(super) fn instrument(&self, selector: NoteSelector) -> Option<&Result<Instrument>> {
        let NoteSelector { program, key, velocity } = selector;
        let regions = self.programs.get(usize::from(program))?;
        let from_key = &regions[regions.partition_point(|region| *region.keys.end() < key)..];
        let mut of_key = from_key.iter().take_while(|region| region.keys.contains(&key));
        of_key.find(|region| region.velocities.contains(&velocity)).map(|region| &region.instrument)
    }

    /// The work of reading the bank, in [`WorkBudget`](super::WorkBudget) steps.
    pub(crate) fn steps_to_read(&self) -> u64 {
        STEPS_PER_REGION * self.regions_read
    }

    pub(crate) fn wave(&self, index: usize) -> Result<Wave> {
        let mut located = self.located.lock();
        if let Some(wave) = located.get(&index) {
            return Ok(wave.clone());
        }
        Ok(located.entry(index).insert_entry(self.waves.get(index)?).get().clone())
    }

    /// Reads and decodes a wave, unless a song holds it already.
    pub(crate) fn samples(&self, index: usize) -> Result<Arc<Samples>> {
        let mut decoded = self.decoded.lock();
        if let Some(samples) = decoded.get(&index).and_then(Weak::upgrade) {
            return Ok(samples);
        }
        let samples = Arc::new(Samples::decode(&self.wave(index)?)?);
        decoded.insert(index, Arc::downgrade(&samples));
        Ok(samples)
    }
}

/// Returns each program's regions, and the number of regions that were read.
fn programs(data: &WiiBlock, minor_version: u8) -> Result<(Vec<Vec<Region>>, u64)> {
    let mut visited = 0;
    let mut programs = Vec::new();
    for program in data.at(0).references("program")?.iter().take(1 << 16) {
        programs.push(regions(program, minor_version, &mut visited));
        limits::require(&format!("the number of regions in {}", data.place), visited, REGIONS)?;
    }
    Ok((programs, visited))
}

/// The first list splits a program by key, and a second splits those keys by velocity.
fn regions(program: Record<'_>, minor_version: u8, visited: &mut u64) -> Vec<Region> {
    let mut regions = Vec::new();
    for (keys, by_key) in branches(Ok(program)) {
        for (velocities, reference) in branches(by_key) {
            *visited += 1;
            let found = reference.and_then(|reference| instrument(reference, minor_version));
            if let Some(instrument) = found.transpose() {
                regions.push(Region { keys: keys.clone(), velocities, instrument });
            }
        }
    }
    regions
}

/// Like [`splits`], but a broken list becomes one range that covers every value and holds the
/// error.
fn branches(reference: Result<Record<'_>>) -> Vec<(RangeInclusive<u8>, Result<Record<'_>>)> {
    match reference.and_then(splits) {
        Ok(splits) => splits.into_iter().map(|(values, target)| (values, Ok(target))).collect(),
        Err(error) => vec![(EVERY_VALUE, Err(error))],
    }
}

/// Splits a key or velocity list into ranges, each with its target. A reference that is not a list
/// becomes one range that covers every value.
fn splits(reference: Record<'_>) -> Result<Vec<(RangeInclusive<u8>, Record<'_>)>> {
    let mut splits = Vec::new();
    match reference.subtype(0)? {
        2 => {
            let list = reference.follow(0, "a list of ranges")?;
            let count = usize::from(list.u8(0)?);
            let targets =
                list.at((1 + count).next_multiple_of(4)).reference_array(count, "range")?;
            let mut next = Some(0);
            for (index, target) in targets.iter().enumerate() {
                let bound = list.u8(1 + index)?;
                if let Some(low) = next.filter(|&low| low <= bound) {
                    splits.push((low..=bound, target));
                    next = bound.checked_add(1);
                }
            }
        }
        3 => {
            let list = reference.follow(0, "a list of keys")?;
            let [low, high] = list.bytes(0)?;
            let targets = list.at(4).reference_array((low..=high).len(), "key")?;
            splits.extend((low..=high).map(|value| value..=value).zip(targets.iter()));
        }
        _ => splits.push((EVERY_VALUE, reference)),
    }
    Ok(splits)
}

fn instrument(reference: Record<'_>, minor_version: u8) -> Result<Option<Instrument>> {
    if reference.subtype(0)? != 1 {
        return Ok(None);
    }
    let record = reference.follow(0, "an instrument")?;
    let Some(wave) = record.id(0)? else { return Ok(None) };
    let [ignores_note_end, exclusive_class, root_key, volume, pan] = record.bytes(0x0A)?;
    let (volume, pitch_ratio) =
        if minor_version == 0 { (1.0, 1.0) } else { (gain(volume), record.pitch_ratio(0x10)?) };
    Ok(Some(Instrument {
        wave,
        envelope: envelope_at(record.at(4))?,
        ignores_note_end: ignores_note_end == 1,
        exclusive_class,
        root_key,
        volume,
        pan,
        pitch_ratio,
    }))
}
