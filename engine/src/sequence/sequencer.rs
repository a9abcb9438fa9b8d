//! Plays a song a frame at a time, and tells where each pass of it ends.
//!
//! A sequence has no loop points: each track goes round a loop of its own, or holds a note. So a
//! pass is over once every running track has made a lap, or will never do anything new. A
//! [`Rehearsal`] tells which loops a track will leave, and those make no laps.

use std::sync::Arc;

use crate::base::error::Error;
use crate::sequence::clock::Clock;
use crate::sequence::conductor::{COMMANDS_PER_FRAME, Conductor};
use crate::sequence::rehearsal::Rehearsal;
use crate::sequence::settings::SequenceSettings;
use crate::sequence::song::Song;
use crate::sequence::stage::Fault;
use crate::sequence::track::{Body, State, Track, Wait};
use crate::sequence::voices::Voices;
use crate::sequence::{FRAME_MS, FRAME_SAMPLES, Frame, LONGEST_PASS_MS, PATIENCE_MS};

/// The least that a pass lasts when it repeats no notes, so that a held one can be heard.
const SHORTEST_IDLE_PASS_MS: u32 = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Playing,
    /// This frame is the first of a new pass. An untimed sequence that does not end always comes to one.
    Looped,
    /// Nothing was written, and nothing will be.
    Ended,
    /// Likewise, for the reason that [`Sequencer::fault`] gives.
    Stuck,
}

pub(crate) struct Sequencer {
    conductor: Conductor,
    voices: Voices,
    clock: Clock,
    passes: Option<u32>,
    is_timed: bool,
    passes_done: u32,
    pass_ms: u32,
    /// By this time in a pass, the rehearsal's forecasts should have come true.
    forecast_deadline_ms: u32,
    fault: Option<Fault>,
}

impl Sequencer {
    /// It rehearses the song first, so this is not for the audio thread.
    pub(crate) fn new(song: Arc<Song>, settings: &SequenceSettings) -> Self {
        let mut conductor = Conductor::new(song.data.score.clone(), settings);
        let rehearsal = Rehearsal::of(&song.data.score, settings, |_| ());
        for (track, forecast) in conductor.tracks.iter_mut().zip(rehearsal.forecasts) {
            track.forecast = forecast;
        }
        Self {
            conductor,
            voices: Voices::new(song),
            clock: Clock::new(),
            passes: settings.passes,
            is_timed: settings.is_timed,
            passes_done: 0,
            pass_ms: 0,
            forecast_deadline_ms: rehearsal.progress_ms.saturating_add(PATIENCE_MS),
            fault: rehearsal.limit.filter(|_| settings.passes.is_some() && !settings.is_timed),
        }
    }

    /// Runs a song in silence until it ends, has wrapped `wraps` times or has made `max_samples`. Gives
    /// the samples made, and the outcome that stopped it, which is `Playing` for the last of those.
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

    /// Overwrites `out` with the next frame. With `None` it only advances, to exactly the same state.
    /// It never allocates, locks or reads.
    pub(crate) fn frame(&mut self, mut out: Option<&mut Frame>) -> Outcome {
        let passes_before = self.passes_done;
        self.fault = self.fault.or_else(|| self.run_ticks().err());
        if self.fault.is_some() {
            return Outcome::Stuck;
        }
        if !self.conductor.is_running() && self.voices.is_empty() {
            return Outcome::Ended;
        }
        if let Some(out) = &mut out {
            out.as_flattened_mut().fill(0.0);
        }
        self.voices.frame(|track| &self.conductor.tracks[track].controls, out);
        self.pass_ms = self.pass_ms.saturating_add(FRAME_MS);
        if self.passes_done == passes_before { Outcome::Playing } else { Outcome::Looped }
    }

    fn run_ticks(&mut self) -> Result<(), Fault> {
        if !self.conductor.is_running() {
            return Ok(());
        }
        let is_at_rest = self.pass_ms >= SHORTEST_IDLE_PASS_MS
            && self.running().all(|(n, track)| self.is_held(n, track));
        let is_too_long = self.pass_ms > LONGEST_PASS_MS;
        if !self.is_timed && (is_at_rest || is_too_long) {
            // While it plays for ever, the end of a pass is only reported, and cuts nothing.
            if is_too_long && self.passes.is_some() {
                return Err(Fault::TooLong);
            }
            self.end_pass();
        }
        self.conductor.commands_left = COMMANDS_PER_FRAME;
        if self.pass_ms >= self.forecast_deadline_ms {
            self.drop_wrong_forecasts();
        }
        while self.clock.is_tick_due() {
            self.voices.now += 1;
            self.conductor.tick(&mut self.voices)?;
            self.clock.schedule_tick(self.conductor.ticks_per_minute());
            if self.conductor.has_lapped && self.have_all_lapped() {
                self.end_pass();
            }
        }
        self.clock.end_frame();
        Ok(())
    }

    /// The game's variables, or a note that never dies away, can make the forecasts wrong. A track
    /// that waits for its notes is only late, since they take no time in a rehearsal.
    fn drop_wrong_forecasts(&mut self) {
        if !self.running().any(|(n, track)| track.is_on_forecast() && !self.is_held(n, track)) {
            let tracks = self.conductor.tracks.iter_mut();
            tracks.for_each(|track| track.forecast.last_new_command = None);
            self.forecast_deadline_ms = u32::MAX;
        }
    }

    fn running(&self) -> impl Iterator<Item = (usize, &Track)> {
        self.conductor.tracks.iter().enumerate().filter(|(_, track)| track.is_running())
    }

    fn has_only_drones(&self, index: usize) -> bool {
        self.voices.of_track(index).all(|voice| voice.is_droning(self.clock.is_frozen()))
    }

    /// Whether a track will never run another command, and its notes have settled.
    fn is_held(&self, index: usize, track: &Track) -> bool {
        let is_stalled = match track.wait {
            Wait::Ticks(_) => false,
            Wait::Silence => self.voices.of_track(index).next().is_some(),
            Wait::ForEver => true,
        };
        (is_stalled || self.clock.is_frozen()) && self.has_only_drones(index)
    }

    fn have_all_lapped(&self) -> bool {
        let repeats_notes = self.running().any(|(_, track)| track.lap == Some(Body::Notes));
        let is_through = |(index, track): (usize, &Track)| match track.lap {
            Some(Body::Notes) => true,
            Some(Body::Idle) => repeats_notes || self.has_only_drones(index),
            None => self.is_held(index, track),
        };
        let is_long_enough =
            repeats_notes || !self.is_timed && self.pass_ms >= SHORTEST_IDLE_PASS_MS;
        // A pass is at least a frame, since a frame can report only one.
        self.pass_ms > 0
            && is_long_enough
            && self.conductor.is_running()
            && self.running().all(is_through)
    }

    fn end_pass(&mut self) {
        let tracks = self.conductor.tracks.iter_mut();
        if self.passes.is_some_and(|passes| self.passes_done >= passes.saturating_sub(1)) {
            tracks.for_each(|track| track.state = State::Ended);
            self.voices.finish();
        } else {
            tracks.for_each(|track| track.lap = None);
            self.voices.begin_pass();
            (self.passes_done, self.pass_ms) = (self.passes_done.wrapping_add(1), 0);
        }
    }

    /// Why it is stuck, if it is. This allocates.
    pub(crate) fn fault(&self) -> Option<Error> {
        self.fault.map(|fault| self.voices.song.explain(fault))
    }

    /// A number from [`VARIABLES`](super::VARIABLES) up is ignored.
    pub(crate) fn set_variable(&mut self, number: u8, value: i16) {
        self.conductor.variables.set_by_game(number, value);
    }

    /// The passes count from the start. If that many are over, the one that is playing is the last.
    pub(crate) fn set_passes(&mut self, passes: Option<u32>) {
        self.passes = passes;
    }
}
