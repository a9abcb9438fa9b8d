//! Where a voice will begin, how it will loop, and how long it will play.

use crate::base::error::Result;
use crate::dsp::resample::RateConversion;
use crate::sequence::sequencer::{Outcome, Sequencer};
use crate::sequence::settings::SequenceSettings;
use crate::sound::handle::{PLACE_ASKED_FOR, Sound};
use crate::stream::track::ReadOptions;
use crate::stream::transport::{LoopRegion, Transport};

/// A play's start, loop, pitch and duration, checked and resolved against its sound.
#[derive(Clone)]
pub(super) struct Playback {
    pub region: LoopRegion,
    /// The transport at the start of play.
    pub transport: Transport,
    pub options: ReadOptions,
    pub conversion: RateConversion,
    /// The pitch that was asked for, which may be 0.
    pub own_pitch: f32,
    /// The speed that the voice begins at when it moves.
    pub pitch: f32,
    /// The output frames after which the voice is cut off, if it has not ended.
    pub limit_frames: Option<u64>,
}

impl Playback {
    fn frames_for(&self, samples: u64) -> u64 {
        self.conversion.frames_for(samples, self.pitch)
    }

    /// The loop's start, if the voice will wrap to it and that would need a pre-roll.
    pub(super) fn pre_rolled_loop_start(&self, sound: &Sound) -> Option<u64> {
        let needs_pre_roll = sound.data.needs_pre_roll() && self.transport.wraps_left != Some(0);
        self.region.range().map(|range| range.start).filter(|&start| start > 0 && needs_pre_roll)
    }

    /// Fixes the voice's length, so that a fade can end there. With `in_loop`, the fade comes after
    /// the last pass, and the loop goes on during it.
    pub(super) fn place_end_fade(&mut self, sound: &Sound, fade_frames: u64, in_loop: bool) {
        match in_loop.then(|| self.samples_to_last_loop_end(sound)).flatten() {
            Some(samples) => {
                self.limit_frames = Some(self.frames_for(samples).saturating_add(fade_frames));
                (self.transport.wraps_left, self.options.sequence.passes) = (None, None);
            }
            None => self.limit_frames = self.frames_to_end(sound),
        }
    }

    /// Refuses a start past the end of a sequence. The end is found by running the sequence.
    pub(super) fn require_start(&self, sound: &Sound) -> Result<()> {
        let start = self.transport.position;
        let Some(song) = sound.sequence().filter(|_| start > 0) else { return Ok(()) };
        match Sequencer::measure(song, &self.options.sequence, None, start + 1) {
            (samples, Outcome::Ended) => Err(sound.past_the_end(PLACE_ASKED_FOR, start, samples)),
            _ => Ok(()),
        }
    }

    /// The samples until the last pass ends. `None` if play never reaches the loop's end.
    fn samples_to_last_loop_end(&self, sound: &Sound) -> Option<u64> {
        let Some(song) = sound.sequence() else {
            return self.transport.samples_to_last_loop_end(&self.region);
        };
        let passes = self.options.sequence.passes;
        let endless = SequenceSettings { passes: Some(u32::MAX), ..self.options.sequence.clone() };
        let (samples, outcome) = Sequencer::measure(song, &endless, passes, u64::MAX);
        samples.checked_sub(self.transport.position).filter(|_| outcome == Outcome::Looped)
    }

    pub(super) fn frames_to_end(&self, sound: &Sound) -> Option<u64> {
        if self.own_pitch == 0.0 {
            return None;
        }
        let samples = match sound.sequence() {
            None => self.transport.samples_to_end(&self.region),
            Some(song) => {
                let (start, settings) = (self.transport.position, &self.options.sequence);
                let ratio = self.conversion.ratio(self.pitch);
                let limit = self.limit_frames.map(|frames| (frames as f64 * ratio) as u64);
                // With no duration and no count of passes, a sequence that wraps once counts as
                // endless.
                let wraps = (limit.is_none() && settings.passes.is_none()).then_some(1);
                let max_samples = limit.map_or(u64::MAX, |limit| limit.saturating_add(start + 1));
                let (samples, outcome) = Sequencer::measure(song, settings, wraps, max_samples);
                // A start past a fault still reads a sample, so that the fault is reported.
                let least = u64::from(outcome == Outcome::Stuck);
                (outcome != Outcome::Looped).then_some(samples.saturating_sub(start).max(least))
            }
        };
        samples.map(|samples| self.frames_for(samples)).into_iter().chain(self.limit_frames).min()
    }
}
