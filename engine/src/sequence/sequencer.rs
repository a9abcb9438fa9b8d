//! Plays a song one frame at a time, and detects where each pass ends.
//!
//! A sequence has no loop points: each track runs its own loop, or holds a note. So a pass ends
//! once every running track has completed an iteration of its final loop, or will never do anything
//! new. A [`DryRun`] predicts which loops a track will leave; their iterations do not count.

use std::sync::Arc;

use crate::base::error::Error;
use crate::sequence::clock::Clock;
use crate::sequence::dry_run::DryRun;
use crate::sequence::interpreter::{COMMANDS_PER_FRAME, Interpreter};
use crate::sequence::settings::SequenceSettings;
use crate::sequence::sink::Fault;
use crate::sequence::song::Song;
use crate::sequence::track::{LoopBody, SequenceTrack, State, Wait};
use crate::sequence::voices::VoicePool;
use crate::sequence::{FRAME_MS, FRAME_SAMPLES, LONGEST_PASS_MS, PROGRESS_TIMEOUT_MS, StereoFrame};

/// The minimum length of a pass that repeats no notes, so that a held note can be heard.
const SHORTEST_IDLE_PASS_MS: u32 = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Playing,
    /// This frame is the first of a new pass. Every endless sequence reaches one, unless it is
    /// timed.
    Looped,
    /// The sequence has ended. No samples were written.
    Ended,
    /// The sequence has failed, for the reason that [`Sequencer::fault`] gives. No samples were
    /// written.
    Stuck,
}

pub(crate) struct Sequencer {
    interpreter: Interpreter,
    voices: VoicePool,
    clock: Clock,
    passes: Option<u32>,
    is_timed: bool,
    passes_done: u32,
    pass_ms: u32,
    /// The time in a pass by which the dry run's predictions should have come true.
    prediction_deadline_ms: u32,
    fault: Option<Fault>,
}

impl Sequencer {
    /// Does a dry run of the song first, so never call it on the audio thread.
    pub(crate) fn new(song: Arc<Song>, settings: &SequenceSettings) -> Self {
        let mut interpreter = Interpreter::new(song.data.score.clone(), settings);
        let dry_run = DryRun::run(&song.data.score, settings, |_| ());
        for (track, prediction) in interpreter.tracks.iter_mut().zip(dry_run.predictions) {
            track.prediction = prediction;
        }
        Self {
            interpreter,
            voices: VoicePool::new(song),
            clock: Clock::new(),
            passes: settings.passes,
            is_timed: settings.is_timed,
            passes_done: 0,
            pass_ms: 0,
            prediction_deadline_ms: dry_run.progress_ms.saturating_add(PROGRESS_TIMEOUT_MS),
            fault: dry_run.limit.filter(|_| settings.passes.is_some() && !settings.is_timed),
        }
    }

    /// Runs a song without output until it ends, has looped `wraps` times or has lasted
    /// `max_samples`. Returns its length in samples and the outcome that stopped it (`Playing` for
    /// `max_samples`).
    pub(crate) fn measure(
        song: Arc<Song>,
        settings: &SequenceSettings,
        wraps: Option<u32>,
        max_samples: u64,
    ) -> (u64, Outcome) {
        let mut sequencer = Self::new(song, settings);
        let (mut samples, mut wrapped) = (0, 0);
        while samples < max_samples {
            match sequencer.frame(None) {
                Outcome::Ended => return (samples, Outcome::Ended),
                // The frame that fails counts, or a fade that ends here would hide the failure.
                Outcome::Stuck => return (samples + FRAME_SAMPLES as u64, Outcome::Stuck),
                Outcome::Looped => wrapped += 1,
                Outcome::Playing => {}
            }
            if wraps == Some(wrapped) {
                return (samples, Outcome::Looped);
            }
            samples += FRAME_SAMPLES as u64;
        }
        (samples, Outcome::Playing)
    }

    /// Overwrites `out` with the next frame. With `None` it only advances, to exactly the same
    /// state. It never allocates, locks or reads.
    pub(crate) fn frame(&mut self, mut out: Option<&mut StereoFrame>) -> Outcome {
        let passes_before = self.passes_done;
        self.fault = self.fault.or_else(|| self.run_ticks().err());
        if self.fault.is_some() {
            return Outcome::Stuck;
        }
        if !self.interpreter.is_running() && self.voices.is_empty() {
            return Outcome::Ended;
        }
        if let Some(out) = &mut out {
            out.as_flattened_mut().fill(0.0);
        }
        self.voices.frame(|track| &self.interpreter.tracks[track].controls, out);
        self.pass_ms = self.pass_ms.saturating_add(FRAME_MS);
        if self.passes_done == passes_before { Outcome::Playing } else { Outcome::Looped }
    }

    fn run_ticks(&mut self) -> Result<(), Fault> {
        if !self.interpreter.is_running() {
            return Ok(());
        }
        let is_at_rest = self.pass_ms >= SHORTEST_IDLE_PASS_MS
            && self.running().all(|(n, track)| self.is_held(n, track));
        let is_too_long = self.pass_ms > LONGEST_PASS_MS;
        if !self.is_timed && (is_at_rest || is_too_long) {
            // With unlimited passes an overlong pass is no error: its end is only reported, and
            // cuts no sound.
            if is_too_long && self.passes.is_some() {
                return Err(Fault::TooLong);
            }
            self.end_pass();
        }
        self.interpreter.commands_left = COMMANDS_PER_FRAME;
        if self.pass_ms >= self.prediction_deadline_ms {
            self.drop_wrong_predictions();
        }
        while self.clock.is_tick_due() {
            self.voices.now += 1;
            self.interpreter.tick(&mut self.voices)?;
            self.clock.schedule_tick(self.interpreter.ticks_per_minute());
            if self.interpreter.has_looped && self.have_all_looped() {
                self.end_pass();
            }
        }
        self.clock.end_frame();
        Ok(())
    }

    /// Variables that the game sets, or a note that never ends, can make the predictions wrong.
    /// They are kept while a track may only be late, since waiting for notes takes no time in a dry
    /// run.
    fn drop_wrong_predictions(&mut self) {
        if !self.running().any(|(n, track)| track.is_as_predicted() && !self.is_held(n, track)) {
            let tracks = self.interpreter.tracks.iter_mut();
            tracks.for_each(|track| track.prediction.last_new_command = None);
            self.prediction_deadline_ms = u32::MAX;
        }
    }

    fn running(&self) -> impl Iterator<Item = (usize, &SequenceTrack)> {
        self.interpreter.tracks.iter().enumerate().filter(|(_, track)| track.is_running())
    }

    fn has_only_steady_notes(&self, index: usize) -> bool {
        self.voices.of_track(index).all(|voice| voice.is_steady(self.clock.is_frozen()))
    }

    /// Whether a track will never run another command, and its notes have settled.
    fn is_held(&self, index: usize, track: &SequenceTrack) -> bool {
        let is_stalled = match track.wait {
            Wait::Ticks(_) => false,
            Wait::Silence => self.voices.of_track(index).next().is_some(),
            Wait::ForEver => true,
        };
        (is_stalled || self.clock.is_frozen()) && self.has_only_steady_notes(index)
    }

    fn have_all_looped(&self) -> bool {
        let repeats_notes =
            self.running().any(|(_, track)| track.completed_loop == Some(LoopBody::Notes));
        let is_through = |(index, track): (usize, &SequenceTrack)| match track.completed_loop {
            Some(LoopBody::Notes) => true,
            Some(LoopBody::Idle) => repeats_notes || self.has_only_steady_notes(index),
            None => self.is_held(index, track),
        };
        let is_long_enough =
            repeats_notes || !self.is_timed && self.pass_ms >= SHORTEST_IDLE_PASS_MS;
        // A pass lasts at least one frame, since a frame can report only one loop.
        self.pass_ms > 0
            && is_long_enough
            && self.interpreter.is_running()
            && self.running().all(is_through)
    }

    fn end_pass(&mut self) {
        let tracks = self.interpreter.tracks.iter_mut();
        if self.passes.is_some_and(|passes| self.passes_done >= passes.saturating_sub(1)) {
            tracks.for_each(|track| track.state = State::Ended);
            self.voices.finish();
        } else {
            tracks.for_each(|track| track.completed_loop = None);
            self.voices.begin_pass();
            (self.passes_done, self.pass_ms) = (self.passes_done.wrapping_add(1), 0);
        }
    }

    /// The error that stopped the sequence, if any. Allocates.
    pub(crate) fn fault(&self) -> Option<Error> {
        self.fault.map(|fault| self.voices.song.explain(fault))
    }

    /// A number from [`VARIABLES`](super::VARIABLES) up is ignored.
    pub(crate) fn set_variable(&mut self, number: u8, value: i16) {
        self.interpreter.variables.set_by_game(number, value);
    }

    /// Sets the total passes, counted from the start. If that many have been played, the current
    /// pass is the last.
    pub(crate) fn set_passes(&mut self, passes: Option<u32>) {
        self.passes = passes;
    }
}
