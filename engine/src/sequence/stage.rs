//! What a sequence's commands act on: voices, a MIDI file, or nothing in a rehearsal.

use crate::base::error::Error;
use crate::format::wii::rbnk::Strike;
use crate::format::wii::rseq::Commands;
use crate::format::wii::rseq::command::Unreadable;
use crate::sequence::controls::Controls;
use crate::sequence::{LONGEST_PASS_HOURS, MOST_REHEARSAL_STEPS};

/// A note after transposition and the velocity scale.
#[derive(Debug, Clone, Copy)]
pub(super) struct Note {
    pub track: usize,
    pub key: u8,
    pub velocity: u16,
    /// `None` for one with no end of its own.
    pub ticks: Option<u32>,
}

impl Note {
    pub(super) fn strike(self, controls: &Controls) -> Strike {
        let velocity = u8::try_from(self.velocity).unwrap_or(u8::MAX);
        Strike { program: controls.program, key: self.key, velocity }
    }
}

/// How a track's notes are stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    /// They fade, and still follow the track.
    Release,
    /// They fade with the controls that the track has now.
    LetGo,
    Cut,
}

/// Why a sequence cannot go on. It is put into words off the audio thread.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    Unreadable(Unreadable),
    /// Commands run on and on within one frame.
    NoWait {
        track: usize,
        at: usize,
    },
    BrokenInstrument(Strike),
    BrokenWave(usize),
    /// A pass does not end within the limit.
    TooLong,
    /// A rehearsal ran out of steps while a counter was still leading somewhere.
    TooManySteps,
}

pub(super) trait Stage {
    /// In a transcript a track ends at its first jump back, muted notes are written too, and no
    /// track waits for a note to die away, which would take an instrument.
    const IS_TRANSCRIPT: bool;

    /// `track` runs the command at offset `at`.
    fn witness(&mut self, _track: usize, _at: usize) {}
    /// That command compared two values that are `distance` apart, and gave `flag`.
    fn compare(&mut self, _track: usize, _at: usize, _distance: u32, _flag: bool) {}
    /// A tick has passed for the notes of `track`.
    fn tick(&mut self, track: usize, controls: &Controls);
    fn is_sounding(&self, track: usize) -> bool;
    fn play(&mut self, note: Note, controls: &Controls) -> Result<(), Fault>;
    fn stop(&mut self, track: usize, how: Stop, controls: &Controls);
}

impl Fault {
    pub(super) fn error(self, commands: &Commands) -> Error {
        commands.corrupt(match self {
            Self::Unreadable(unreadable) => return unreadable.error(commands),
            Self::NoWait { track, at } => {
                format!("its track {track} loops without waiting, near offset {at}")
            }
            Self::BrokenInstrument(strike) => {
                format!("its program {} cannot be read", strike.program)
            }
            Self::BrokenWave(index) => format!("its wave {index} cannot be read"),
            Self::TooLong => {
                return Error::unsupported(format!(
                    "one pass of the sequence is longer than the limit of {LONGEST_PASS_HOURS} hours"
                ));
            }
            Self::TooManySteps => {
                return Error::unsupported(format!(
                    "the sequence's end is not found within the limit of {MOST_REHEARSAL_STEPS} steps"
                ));
            }
        })
    }
}
