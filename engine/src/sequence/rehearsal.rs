//! Runs a sequence's commands ahead of time, with no voices, to learn where its tracks are going.
//!
//! No rule about a loop's commands can tell whether a counter or another track will end it.
//! Running them can, and without voices it takes milliseconds.

use super::conductor::{COMMANDS_PER_FRAME, Conductor};
use super::controls::Controls;
use super::stage::{Fault, Note, Stage, Stop};
use super::track::Forecast;
use super::{PATIENCE_MS, SequenceSettings, TRACKS};
use crate::Error;
use crate::format::wii::Strike;
use crate::format::wii::rseq::Score;

/// A command is one step. A busy song takes a few hundred thousand.
const MOST_STEPS: u64 = 4_000_000;
const STEPS_PER_TICK: u64 = 3;

pub(crate) struct Rehearsal {
    pub(super) forecasts: [Forecast; TRACKS],
    fault: Option<Fault>,
    /// The work that it took.
    pub steps: u64,
}

impl Rehearsal {
    /// Goes on until the sequence ends, or has long done nothing new. `hear` is given every note.
    pub(crate) fn of(score: &Score, settings: &SequenceSettings, hear: impl FnMut(Strike)) -> Self {
        let mut conductor = Conductor::new(score.clone(), settings);
        let mut stage = EmptyStage {
            hear,
            run_by: vec![0; score.commands.bytes.len()],
            last_new: [None; TRACKS],
            ms_since_new: 0.0,
        };
        let (mut steps, mut fault) = (0, None);
        while fault.is_none()
            && conductor.can_go_on()
            && stage.ms_since_new < f64::from(PATIENCE_MS)
            && steps < MOST_STEPS
        {
            conductor.commands_left = COMMANDS_PER_FRAME;
            fault = conductor.tick(&mut stage).err();
            steps += STEPS_PER_TICK + u64::from(COMMANDS_PER_FRAME - conductor.commands_left);
            stage.ms_since_new += conductor.tick_ms();
        }
        let forecasts = std::array::from_fn(|index| Forecast {
            last_new_command: stage.last_new[index],
            body: conductor.tracks[index].lap,
        });
        Self { forecasts, fault, steps }
    }

    /// Why it could not go on.
    pub(crate) fn fault(&self, score: &Score) -> Option<Error> {
        self.fault.map(|fault| fault.error(&score.commands))
    }

    /// Whether that was a loop that never waits, which would hang a console.
    pub(crate) fn hangs(&self) -> bool {
        matches!(self.fault, Some(Fault::NoWait { .. }))
    }
}

/// Its notes die away at once, so a track that waits for them loses only a tick.
struct EmptyStage<F> {
    hear: F,
    /// For each offset, a bit for each track that has run the command there.
    run_by: Vec<u16>,
    last_new: [Option<usize>; TRACKS],
    ms_since_new: f64,
}

impl<F: FnMut(Strike)> Stage for EmptyStage<F> {
    const IS_TRANSCRIPT: bool = false;

    fn witness(&mut self, track: usize, at: usize) {
        if self.run_by[at] >> track & 1 == 0 {
            self.run_by[at] |= 1 << track;
            (self.last_new[track], self.ms_since_new) = (Some(at), 0.0);
        }
    }

    fn tick(&mut self, _: usize, _: &Controls) {}

    fn is_sounding(&self, _: usize) -> bool {
        false
    }

    fn play(&mut self, note: Note, controls: &Controls) -> Result<(), Fault> {
        (self.hear)(note.strike(controls));
        Ok(())
    }

    fn stop(&mut self, _: usize, _: Stop, _: &Controls) {}
}
