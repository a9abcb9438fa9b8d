//! What a sequence's commands act on: voices when it is played, and a MIDI file when it is exported.

use super::controls::Controls;
use crate::Error;
use crate::format::wii::rseq::{Commands, Unreadable};

/// A note after transposition and the velocity scale.
#[derive(Debug, Clone, Copy)]
pub(super) struct Note {
    pub track: usize,
    pub key: u8,
    pub velocity: u16,
    /// `None` for one with no end of its own.
    pub ticks: Option<u32>,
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
    BrokenProgram(usize),
    BrokenWave(usize),
}

pub(super) trait Stage {
    /// If not, a track ends where it would first go round its loop, and never waits for a note to
    /// die away, which would take an instrument.
    const IS_HEARD: bool;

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
            Self::BrokenProgram(number) => format!("its program {number} cannot be read"),
            Self::BrokenWave(index) => format!("its wave {index} cannot be read"),
        })
    }
}
