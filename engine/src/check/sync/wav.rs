//! The audio files that a bank's stems were made from.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use crate::base::error::{Error, InvalidKind, Result};
use crate::check::sync::fold::Fold;
use crate::check::sync::signal::Signal;
use crate::control::offline::Offline;
use crate::control::play::Play;
use crate::sound::bank::Bank;
use crate::sound::handle::Sound;
use crate::sound::looping::Looping;

/// The blocks in which the level is measured, unless that would make more than `MOST_BLOCKS`.
const BLOCK_FRAMES: u64 = 256;
const MOST_BLOCKS: u64 = 1 << 16;
/// A block sounds if it has this share of the loudest one's energy: -40 dB.
const SOUNDING: f64 = 1e-4;

/// The file that a stem was made from, or with more than two channels, a stem for each pair.
#[derive(Clone)]
pub struct SourceWav {
    name: String,
    pub(in crate::check) stems: Vec<SourceStem>,
}

impl SourceWav {
    /// Opens a WAV or any other [loose audio](crate::Format::is_loose_audio), at any rate and of any
    /// length. A long one is read again for each check, and must not be rewritten until then.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is no such file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(path.to_string_lossy().into(), Bank::open(path))
    }

    /// As [`Self::open`], for a `file` in memory. Findings call it by `name`.
    ///
    /// # Errors
    ///
    /// If it is no such file.
    pub fn from_bytes(name: impl Into<String>, file: &[u8]) -> Result<Self> {
        Self::new(name.into(), Bank::from_bytes(file.to_vec()))
    }

    fn new(name: String, opened: Result<Bank>) -> Result<Self> {
        let sound = match opened {
            Ok(bank) if bank.format().is_loose_audio() => bank.sound(0)?,
            Ok(_) | Err(Error::NotABank { .. } | Error::NeedsKey) => {
                let problem = "this is not a WAV, AIFF, FLAC, Ogg Vorbis or MP3 file";
                return Err(Error::invalid(InvalidKind::Sources, problem));
            }
            Err(cause) => return Err(cause),
        };
        sound.scan()?;
        let block_frames = sound.samples().unwrap_or(0).div_ceil(MOST_BLOCKS).max(BLOCK_FRAMES);
        let energies = energies(&sound, block_frames)?;
        let (channels, sound) = (sound.channels(), Arc::new(AssertUnwindSafe(sound)));
        let stems = energies.iter().enumerate().map(|(stem, energies)| {
            let fold = Fold::suiting(energies);
            let folded = || energies.iter().map(|both| both[fold as usize]);
            let least = SOUNDING * folded().fold(0.0, f64::max);
            SourceStem {
                name: if channels > 2 { format!("stem {stem} of {name}") } else { name.clone() },
                fold,
                sound: Arc::clone(&sound),
                channels: (2 * stem..channels.min(2 * stem + 2)).collect(),
                block_frames,
                is_sounding: folded().map(|energy| energy > least).collect(),
            }
        });
        Ok(Self { stems: stems.collect(), name })
    }
}

impl fmt::Debug for SourceWav {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SourceWav").field("name", &self.name).finish_non_exhaustive()
    }
}

/// For each pair of channels, the [energies](Fold::energies) of each block.
fn energies(sound: &Sound, block_frames: u64) -> Result<Vec<Vec<[f64; 2]>>> {
    let blocks = sound.samples().unwrap_or(0).div_ceil(block_frames) as usize;
    let mut stems = vec![vec![[0.0; 2]; blocks]; sound.channels().div_ceil(2)];
    let mut offline = Offline::raw(sound, Play::new().looping(Looping::Off))?;
    let mut frame_numbers = 0u64..;
    while let Some(samples) = offline.next_block()? {
        for (frame, number) in samples.chunks_exact(sound.channels()).zip(&mut frame_numbers) {
            let block = (number / block_frames) as usize;
            for (pair, stem) in frame.chunks(2).zip(&mut stems) {
                let [sum, difference] = Fold::energies((pair[0], pair.get(1).copied()));
                stem[block] = [stem[block][0] + sum, stem[block][1] + difference];
            }
        }
    }
    Ok(stems)
}

/// The source of one stem.
#[derive(Clone)]
pub(in crate::check) struct SourceStem {
    pub(super) name: String,
    pub(super) fold: Fold,
    /// Only ever read, so a panic leaves it whole.
    sound: Arc<AssertUnwindSafe<Sound>>,
    /// One or two of the sound's.
    channels: Vec<usize>,
    block_frames: u64,
    is_sounding: Arc<[bool]>,
}

impl SourceStem {
    pub(super) fn signal(&self, rate: u32) -> Signal<'_> {
        Signal::new(&self.sound, &self.channels, self.fold, rate)
    }

    /// Where the first block that sounds begins, at or after `frame`.
    pub(super) fn next_sound(&self, frame: u64) -> Option<u64> {
        let first = frame.div_ceil(self.block_frames) as usize;
        let block = first + self.is_sounding.get(first..)?.iter().position(|&it| it)?;
        Some(block as u64 * self.block_frames)
    }

    /// Its frames and its rate.
    pub(super) fn length(&self) -> (u64, u32) {
        (self.sound.samples().unwrap_or(0), self.sound.rate())
    }
}
