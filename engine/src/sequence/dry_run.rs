//! Runs a sequence's commands ahead of playback, with no voices, to find which loops are endless.
//!
//! Static analysis cannot tell whether a counter or another track will end a loop. Running the
//! commands can, and without voices it takes milliseconds. A sequence is taken to be endless once
//! it stops making *progress*: no track runs a command for the first time, and no counter gets
//! closer to the value that it is compared with.

use std::collections::HashMap;

use crate::base::error::Error;
use crate::format::wii::rbnk::NoteSelector;
use crate::format::wii::rseq::Score;
use crate::sequence::controls::Controls;
use crate::sequence::interpreter::{COMMANDS_PER_FRAME, Interpreter};
use crate::sequence::settings::SequenceSettings;
use crate::sequence::sink::{Fault, Note, NoteSink, StopMode};
use crate::sequence::track::Prediction;
use crate::sequence::{LONGEST_PASS_MS, MAX_DRY_RUN_STEPS, PROGRESS_TIMEOUT_MS, TRACKS};

const STEPS_PER_TICK: u64 = 3;

pub(crate) struct DryRun {
    pub(super) predictions: [Prediction; TRACKS],
    /// The time of the last progress.
    pub(super) progress_ms: u32,
    /// Whether every track came to its end.
    pub(super) has_ended: bool,
    /// The limit that was reached before the first pass ended, if any.
    pub(super) limit: Option<Fault>,
    fault: Option<Fault>,
    /// The work done, in steps.
    pub steps: u64,
}

/// A time in a dry run, and each track's count of loop iterations at that time.
#[derive(Clone, Copy)]
struct Checkpoint {
    ms: f64,
    iterations: [u32; TRACKS],
}

impl Checkpoint {
    fn new(interpreter: &Interpreter, ms: f64) -> Self {
        Self { ms, iterations: interpreter.tracks.each_ref().map(|track| track.iterations) }
    }

    /// Whether [`PROGRESS_TIMEOUT_MS`] has passed since this checkpoint, and every active track has
    /// also completed a whole loop iteration, however long that takes.
    fn has_timed_out(&self, interpreter: &Interpreter, now_ms: f64) -> bool {
        let mut tracks = interpreter.tracks.iter().zip(self.iterations);
        now_ms - self.ms >= f64::from(PROGRESS_TIMEOUT_MS)
            && tracks
                .all(|(track, iterations)| !track.can_go_on() || track.iterations - iterations >= 2)
    }
}

impl DryRun {
    /// Runs until the sequence ends or stops making progress. Calls `on_note` for every note.
    pub(crate) fn run(
        score: &Score,
        settings: &SequenceSettings,
        on_note: impl FnMut(NoteSelector),
    ) -> Self {
        let mut interpreter = Interpreter::new(score.clone(), settings);
        let mut sink = DryRunSink::new(score, on_note);
        let mut predictions = [Prediction::default(); TRACKS];
        let (mut steps, mut ms) = (0, 0.0);
        let (mut progress, mut counting) = (Checkpoint::new(&interpreter, ms), None);
        let (fault, limit) = loop {
            let before = Checkpoint::new(&interpreter, ms);
            interpreter.commands_left = COMMANDS_PER_FRAME;
            let fault = interpreter.tick(&mut sink).err();
            steps += STEPS_PER_TICK + u64::from(COMMANDS_PER_FRAME - interpreter.commands_left);
            for (index, prediction) in predictions.iter_mut().enumerate() {
                if let Some(at) = sink.new_commands[index].take() {
                    prediction.last_new_command = Some(at);
                    prediction.iterations = interpreter.tracks[index].iterations;
                    progress = before;
                }
            }
            if std::mem::take(&mut sink.has_counter_advanced) {
                (progress, counting) = (before, Some(before));
            }
            if fault.is_some() || !interpreter.can_go_on() || interpreter.is_frozen() {
                break (fault, None);
            }
            ms += (1.0 + f64::from(interpreter.skip_waiting())) * interpreter.tick_ms();

            // With nested counters, the outer one may advance only once in the time that the inner
            // one has taken so far, so the timeout is extended by that time.
            let counted_ms = counting.map_or(0.0, |counting| counting.ms);
            if progress.has_timed_out(&interpreter, ms - counted_ms) {
                break (None, None);
            }
            let is_counting = || counting.is_some_and(|it| !it.has_timed_out(&interpreter, ms));
            if ms > f64::from(LONGEST_PASS_MS) {
                let mut tracks = interpreter.tracks.iter();
                let is_in_first_iteration =
                    tracks.any(|track| track.can_go_on() && track.iterations == 0);
                break (None, (is_in_first_iteration || is_counting()).then_some(Fault::TooLong));
            }
            if steps >= MAX_DRY_RUN_STEPS {
                break (None, is_counting().then_some(Fault::TooManySteps));
            }
        };
        for (prediction, track) in predictions.iter_mut().zip(&interpreter.tracks) {
            prediction.body = track.completed_loop;
        }
        let (progress_ms, has_ended) = (progress.ms as u32, !interpreter.is_running());
        Self { predictions, progress_ms, has_ended, limit, fault, steps }
    }

    /// The error that stopped the run, if any.
    pub(crate) fn fault(&self, score: &Score) -> Option<Error> {
        self.fault.map(|fault| fault.error(&score.commands))
    }

    /// Whether the run stopped in a loop that never waits, which would hang a console.
    pub(crate) fn hangs(&self) -> bool {
        matches!(self.fault, Some(Fault::NoWait { .. }))
    }
}

/// Records progress and plays nothing. Notes end at once, so a track that waits for its notes waits
/// only one tick.
struct DryRunSink<F> {
    on_note: F,
    /// For each offset, a bit for each track that has run the command there.
    run_by: Vec<u16>,
    /// The last command that each track has run for the first time in this tick.
    new_commands: [Option<usize>; TRACKS],
    /// Keyed by track and command offset.
    comparisons: HashMap<(usize, usize), ComparisonHistory>,
    /// Whether a comparison has come closer to changing its result in this tick.
    has_counter_advanced: bool,
}

struct ComparisonHistory {
    first_flag: bool,
    /// The smallest difference between the compared values so far. Set to 0 once both results have
    /// been seen.
    closest: u32,
}

impl<F> DryRunSink<F> {
    fn new(score: &Score, on_note: F) -> Self {
        Self {
            on_note,
            run_by: vec![0; score.commands.bytes.len()],
            new_commands: [None; TRACKS],
            comparisons: HashMap::new(),
            has_counter_advanced: false,
        }
    }
}

impl<F: FnMut(NoteSelector)> NoteSink for DryRunSink<F> {
    const IS_MIDI_EXPORT: bool = false;

    fn on_command(&mut self, track: usize, at: usize) {
        if self.run_by[at] >> track & 1 == 0 {
            self.run_by[at] |= 1 << track;
            self.new_commands[track] = Some(at);
        }
    }

    fn compare(&mut self, track: usize, at: usize, distance: u32, flag: bool) {
        let first = ComparisonHistory { first_flag: flag, closest: distance };
        let seen = self.comparisons.entry((track, at)).or_insert(first);
        if flag != seen.first_flag {
            seen.closest = 0;
        } else if distance < seen.closest {
            (seen.closest, self.has_counter_advanced) = (distance, true);
        }
    }

    fn tick(&mut self, _: usize, _: &Controls) {}

    fn is_sounding(&self, _: usize) -> bool {
        false
    }

    fn play(&mut self, note: Note, controls: &Controls) -> Result<(), Fault> {
        (self.on_note)(note.selector(controls));
        Ok(())
    }

    fn stop(&mut self, _: usize, _: StopMode, _: &Controls) {}
}
