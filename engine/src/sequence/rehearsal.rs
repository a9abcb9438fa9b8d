//! Runs a sequence's commands ahead of time, with no voices, to learn where its tracks are going.
//!
//! No rule about a loop's commands can tell whether a counter or another track will end it.
//! Running them can, and without voices it takes milliseconds. A sequence is taken to be endless
//! once it makes no progress: it runs no new command, and no counter nears the value that it is
//! compared with.

use std::collections::HashMap;

use crate::base::error::Error;
use crate::format::wii::rbnk::Strike;
use crate::format::wii::rseq::Score;
use crate::sequence::conductor::{COMMANDS_PER_FRAME, Conductor};
use crate::sequence::controls::Controls;
use crate::sequence::settings::SequenceSettings;
use crate::sequence::stage::{Fault, Note, Stage, Stop};
use crate::sequence::track::Forecast;
use crate::sequence::{LONGEST_PASS_MS, MOST_REHEARSAL_STEPS, PATIENCE_MS, TRACKS};

const STEPS_PER_TICK: u64 = 3;

pub(crate) struct Rehearsal {
    pub(super) forecasts: [Forecast; TRACKS],
    /// When it last made progress.
    pub(super) progress_ms: u32,
    /// Whether every track came to its end.
    pub(super) has_ended: bool,
    /// The limit that it met before a first pass was over.
    pub(super) limit: Option<Fault>,
    fault: Option<Fault>,
    /// The work that it took.
    pub steps: u64,
}

/// A time in a rehearsal, and how often each track had gone round a loop by then.
#[derive(Clone, Copy)]
struct Checkpoint {
    ms: f64,
    rounds: [u32; TRACKS],
}

impl Checkpoint {
    fn of(conductor: &Conductor, ms: f64) -> Self {
        Self { ms, rounds: conductor.tracks.each_ref().map(|track| track.rounds) }
    }

    /// Whether every track has since had time to come back: the patience has run out, and each has
    /// made a whole lap, however long that takes.
    fn is_long_past(&self, conductor: &Conductor, now_ms: f64) -> bool {
        let mut tracks = conductor.tracks.iter().zip(self.rounds);
        now_ms - self.ms >= f64::from(PATIENCE_MS)
            && tracks.all(|(track, rounds)| !track.can_go_on() || track.rounds - rounds >= 2)
    }
}

impl Rehearsal {
    /// Goes on until the sequence ends, or has long made no progress. `hear` is given every note.
    pub(crate) fn of(score: &Score, settings: &SequenceSettings, hear: impl FnMut(Strike)) -> Self {
        let mut conductor = Conductor::new(score.clone(), settings);
        let mut stage = EmptyStage::new(score, hear);
        let mut forecasts = [Forecast::default(); TRACKS];
        let (mut steps, mut ms) = (0, 0.0);
        let (mut progress, mut counting) = (Checkpoint::of(&conductor, ms), None);
        let (fault, limit) = loop {
            let before = Checkpoint::of(&conductor, ms);
            conductor.commands_left = COMMANDS_PER_FRAME;
            let fault = conductor.tick(&mut stage).err();
            steps += STEPS_PER_TICK + u64::from(COMMANDS_PER_FRAME - conductor.commands_left);
            for (index, forecast) in forecasts.iter_mut().enumerate() {
                if let Some(at) = stage.new_commands[index].take() {
                    forecast.last_new_command = Some(at);
                    forecast.rounds = conductor.tracks[index].rounds;
                    progress = before;
                }
            }
            if std::mem::take(&mut stage.has_counted) {
                (progress, counting) = (before, Some(before));
            }
            if fault.is_some() || !conductor.can_go_on() || conductor.is_frozen() {
                break (fault, None);
            }
            ms += (1.0 + f64::from(conductor.skip_waiting())) * conductor.tick_ms();

            // An outer counter may move only once in all the time that an inner one has taken.
            let counted_ms = counting.map_or(0.0, |counting| counting.ms);
            if progress.is_long_past(&conductor, ms - counted_ms) {
                break (None, None);
            }
            let is_counting = || counting.is_some_and(|it| !it.is_long_past(&conductor, ms));
            if ms > f64::from(LONGEST_PASS_MS) {
                let mut tracks = conductor.tracks.iter();
                let is_in_first_lap = tracks.any(|track| track.can_go_on() && track.rounds == 0);
                break (None, (is_in_first_lap || is_counting()).then_some(Fault::TooLong));
            }
            if steps >= MOST_REHEARSAL_STEPS {
                break (None, is_counting().then_some(Fault::TooManySteps));
            }
        };
        for (forecast, track) in forecasts.iter_mut().zip(&conductor.tracks) {
            forecast.body = track.lap;
        }
        let (progress_ms, has_ended) = (progress.ms as u32, !conductor.is_running());
        Self { forecasts, progress_ms, has_ended, limit, fault, steps }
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
    /// The last command that each track has run for the first time in this tick.
    new_commands: [Option<usize>; TRACKS],
    /// By track and offset.
    comparisons: HashMap<(usize, usize), Comparison>,
    /// Whether a comparison has come nearer to a new result in this tick.
    has_counted: bool,
}

struct Comparison {
    first_flag: bool,
    /// The least distance between its values so far. It is 0 once both results have been seen.
    closest: u32,
}

impl<F> EmptyStage<F> {
    fn new(score: &Score, hear: F) -> Self {
        Self {
            hear,
            run_by: vec![0; score.commands.bytes.len()],
            new_commands: [None; TRACKS],
            comparisons: HashMap::new(),
            has_counted: false,
        }
    }
}

impl<F: FnMut(Strike)> Stage for EmptyStage<F> {
    const IS_TRANSCRIPT: bool = false;

    fn witness(&mut self, track: usize, at: usize) {
        if self.run_by[at] >> track & 1 == 0 {
            self.run_by[at] |= 1 << track;
            self.new_commands[track] = Some(at);
        }
    }

    fn compare(&mut self, track: usize, at: usize, distance: u32, flag: bool) {
        let first = Comparison { first_flag: flag, closest: distance };
        let seen = self.comparisons.entry((track, at)).or_insert(first);
        if flag != seen.first_flag {
            seen.closest = 0;
        } else if distance < seen.closest {
            (seen.closest, self.has_counted) = (distance, true);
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
