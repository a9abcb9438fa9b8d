//! The receiver of the interpreter's notes: the voice pool, a MIDI file or a dry run.

use crate::base::error::Error;
use crate::format::wii::rbnk::NoteSelector;
use crate::format::wii::rseq::Commands;
use crate::format::wii::rseq::command::Unreadable;
use crate::sequence::controls::Controls;
use crate::sequence::{LONGEST_PASS_HOURS, MAX_DRY_RUN_STEPS};

/// A note after transposition and the velocity scale.
#[derive(Debug, Clone, Copy)]
pub(super) struct Note {
    pub track: usize,
    pub key: u8,
    pub velocity: u16,
    /// The note's length, or `None` if it plays until it is stopped.
    pub ticks: Option<u32>,
}

impl Note {
    pub(super) fn selector(self, controls: &Controls) -> NoteSelector {
        let velocity = u8::try_from(self.velocity).unwrap_or(u8::MAX);
        NoteSelector { program: controls.program, key: self.key, velocity }
    }
}

/// How a track's notes are stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum StopMode {
    /// The notes are released, and keep following the track's controls.
    Release,
    /// The notes are released, and keep the controls that the track has now.
    Detach,
    Cut,
}

/// Why a sequence cannot continue. It holds no text, so the audio thread can create it without
/// allocating.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    Unreadable(Unreadable),
    /// A track ran too many commands in one frame without waiting.
    NoWait {
        track: usize,
        at: usize,
    },
    BrokenInstrument(NoteSelector),
    BrokenWave(usize),
    /// A pass does not end within the limit.
    TooLong,
    /// A dry run reached its step limit while a counter was still making progress.
    TooManySteps,
}

pub(super) trait NoteSink {
    /// In a MIDI export a track ends at its first backward jump, and muted notes are written too.
    /// No track waits for a note to finish, since that depends on the instrument.
    const IS_MIDI_EXPORT: bool;

    /// Called when `track` runs the command at offset `at`.
    fn on_command(&mut self, _track: usize, _at: usize) {}
    /// Called when the command at `at` has compared two values `distance` apart, with the result
    /// `flag`.
    fn compare(&mut self, _track: usize, _at: usize, _distance: u32, _flag: bool) {}
    /// A tick has passed for the notes of `track`.
    fn tick(&mut self, track: usize, controls: &Controls);
    fn is_sounding(&self, track: usize) -> bool;
    fn play(&mut self, note: Note, controls: &Controls) -> Result<(), Fault>;
    fn stop(&mut self, track: usize, how: StopMode, controls: &Controls);
}

impl Fault {
    pub(super) fn error(self, commands: &Commands) -> Error {
        commands.corrupt(match self {
            Self::Unreadable(unreadable) => return unreadable.error(commands),
            Self::NoWait { track, at } => {
                format!("its track {track} loops without waiting, near offset {at}")
            }
            Self::BrokenInstrument(selector) => {
                format!("its program {} cannot be read", selector.program)
            }
            Self::BrokenWave(index) => format!("its wave {index} cannot be read"),
            Self::TooLong => {
                return Error::unsupported(format!(
                    "one pass of the sequence is longer than the limit of {LONGEST_PASS_HOURS} hours"
                ));
            }
            Self::TooManySteps => {
                return Error::unsupported(format!(
                    "the sequence's end is not found within the limit of {MAX_DRY_RUN_STEPS} steps"
                ));
            }
        })
    }
}
