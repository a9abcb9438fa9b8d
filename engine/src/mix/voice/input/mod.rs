//! The resampler's input buffer.
//!
//! The buffer holds the resampler's history, the block being played and its look-ahead. The history
//! is kept while the resampler is bypassed, so that the pitch can change at any time with no click.

mod joining;
mod skipping;

pub(super) use self::skipping::CoastingPhase;
use self::skipping::Skipping;
use crate::base::limits::PITCH;
use crate::base::planes::Planes;
use crate::dsp::BLOCK_FRAMES;
use crate::dsp::resample::phase::{Phase, Step};
use crate::dsp::resample::{Filter, RateConversion};
use crate::stream::splicer::Splicer;
use crate::stream::splicer::events::StreamEvent;

pub(crate) struct InputBuffer {
    pub(super) splicer: Splicer,
    step: Step,
    /// The bytes of the last read were not loaded.
    is_starved: bool,
    samples: Box<[f32]>,
    /// Samples in the buffer for each channel. The fields below are offsets within that.
    capacity: usize,
    history: usize,
    /// Where the next output frame falls.
    phase: Phase,
    /// The first sample that no output frame has reached.
    played: usize,
    /// The first sample that has not been read.
    filled: usize,
    /// One past the sound's last sample, once that has been read. Silence follows.
    end: Option<usize>,
    /// Set while samples are played without being read. The offsets may then pass the capacity.
    skipping: Option<Skipping>,
}

/// When a [`StreamEvent`] is heard: on the first output frame at or after its sample.
#[derive(Debug, Clone, Copy)]
pub(super) struct EventTime {
    /// Counted from the first frame being resampled.
    pub frames: usize,
    /// How far that frame is beyond the event's sample.
    pub samples_past: f64,
}

impl InputBuffer {
    pub(crate) fn new(
        splicer: Splicer,
        channels: usize,
        conversion: RateConversion,
        pitch: f32,
    ) -> Self {
        let history = conversion.max_reach();
        let longest_step = conversion.ratio(*PITCH.end()).ceil() as usize;
        let capacity = 3 * history + BLOCK_FRAMES + 2 * (longest_step + 1);
        Self {
            splicer,
            step: conversion.step(pitch),
            is_starved: false,
            samples: vec![0.0; channels * capacity].into(),
            capacity,
            history,
            phase: Phase { index: history, fraction: 0 },
            played: history,
            filled: history,
            end: None,
            skipping: None,
        }
    }

    fn planes(&mut self) -> Planes<'_> {
        Planes::new(&mut self.samples, self.capacity)
    }

    pub(super) fn step(&self) -> Step {
        self.step
    }

    #[inline]
    pub(super) fn set_step(&mut self, step: Step) {
        self.step = step;
    }

    pub(super) fn is_starved(&self) -> bool {
        self.is_starved
    }

    pub(super) fn has_ended(&self) -> bool {
        self.end.is_some_and(|end| self.phase.index >= end)
    }

    /// Changes what comes after the samples that have been played, and drops the look-ahead.
    pub(super) fn splice<R>(&mut self, change: impl FnOnce(&mut Splicer) -> R) -> R {
        self.restore_history();
        let result = change(&mut self.splicer);
        self.splicer.read_again();
        (self.filled, self.end) = (self.played, None);
        result
    }

    /// Moves the phase onto the next sample. The shift would be audible anywhere but at a cut.
    pub(super) fn snap_to_sample(&mut self) {
        self.phase = Phase { index: self.played, fraction: 0 };
    }

    /// Reads the samples for up to `max_frames`, and returns how many output frames they make. That
    /// is 0 only at the end. `next` is the input of the voice that will follow with no gap.
    pub(super) fn read(
        &mut self,
        max_frames: usize,
        step: Step,
        filter: Filter,
        next: Option<&mut Self>,
    ) -> usize {
        self.step = step;
        self.resume_reading();
        let reach = if self.phase.is_on_grid(step) { 0 } else { filter.reach() };
        let frames = self.make_room(max_frames, reach);
        // Reads for one frame more than needed, so that the end is known as soon as it is reached.
        self.fill(self.phase.after(frames, step).index + reach + 1);
        if let Some(next) = next.filter(|next| self.runs_into(next)) {
            self.look_ahead_into(next, reach);
        }
        self.end.map_or(frames, |end| frames.min(self.phase.frames_before(end, step)))
    }

    /// Counts the `frames` that were just read or skipped as played, and passes their events to
    /// `report`. Returns the phase of the first.
    pub(super) fn advance(
        &mut self,
        frames: usize,
        report: impl FnMut(EventTime, StreamEvent),
    ) -> Phase {
        let start = self.phase;
        if let Some(last) = frames.checked_sub(1) {
            self.play_until(start.after(last, self.step).index + 1, report);
        }
        self.phase = start.after(frames, self.step);
        start
    }

    /// Resamples the unmuted channels of the `frames` that were read from `start`. The result is in
    /// `scratch`, or else in the buffer itself, if the resampler is bypassed and no copy is needed.
    pub(super) fn resample<'a>(
        &'a mut self,
        start: Phase,
        frames: usize,
        filter: Filter,
        scratch: &'a mut [f32],
        needs_copy: bool,
    ) -> Planes<'a> {
        let (is_bypassed, on_grid) =
            (start.is_on_grid(self.step), start.index..start.index + frames);
        let mut input = Planes::new(&mut self.samples, self.capacity);
        if is_bypassed && !needs_copy {
            return input.into_span(on_grid);
        }
        let scratch = &mut scratch[..input.channel_count() * BLOCK_FRAMES];
        let mut out = Planes::new(scratch, BLOCK_FRAMES).into_span(0..frames);
        let mut first = 0;
        for alike in self.splicer.muted().chunk_by(|a, b| a == b) {
            let channels = first..first + alike.len();
            first = channels.end;
            let (mut input, mut out) = (input.channels(channels.clone()), out.channels(channels));
            match (alike[0], is_bypassed) {
                (true, _) => {}
                (false, false) => filter.resample(&input, start, self.step, &mut out),
                (false, true) => {
                    let pairs = out.each().zip(input.each());
                    pairs.for_each(|(out, input)| out.copy_from_slice(&input[on_grid.clone()]));
                }
            }
        }
        out
    }

    /// At the end, reports the events of the samples that fall after the last frame.
    pub(super) fn finish(&mut self, report: impl FnMut(EventTime, StreamEvent)) {
        self.play_until(self.end.unwrap_or(self.played), report);
    }

    fn play_until(&mut self, until: usize, mut report: impl FnMut(EventTime, StreamEvent)) {
        let (phase, step, first) = (self.phase, self.step, self.played);
        self.played = until.max(first);
        self.splicer.play(self.played - first, |offset, event| {
            let frames = phase.frames_before(first + offset, step);
            let samples_past = phase.after(frames, step).beyond(first + offset, step);
            report(EventTime { frames, samples_past }, event);
        });
        self.splicer.shorten_trail(self.history);
    }

    /// Moves the samples to the front of the buffer if need be, and returns how many of `frames`
    /// fit.
    fn make_room(&mut self, frames: usize, reach: usize) -> usize {
        let limit = self.capacity - reach;
        if self.phase.after(frames, self.step).index < limit {
            return frames;
        }
        self.move_to_front();
        frames.min(self.phase.frames_before(limit, self.step).saturating_sub(1))
    }

    /// Drops the samples before the history.
    fn move_to_front(&mut self) {
        let shift = self.played.min(self.phase.index) - self.history;
        let kept = shift..self.filled;
        if !kept.is_empty() {
            self.planes().each().for_each(|channel| channel.copy_within(kept.clone(), 0));
        }
        self.filled = kept.len();
        let offsets = [&mut self.phase.index, &mut self.played];
        offsets.into_iter().chain(&mut self.end).for_each(|offset| *offset -= shift);
    }

    fn fill(&mut self, until: usize) {
        if until <= self.filled {
            return;
        }
        let mut planes = Planes::new(&mut self.samples, self.capacity);
        let readable = self.end.map_or(until, |end| end.min(until));
        if self.filled < readable {
            let outcome = self.splicer.read(planes.span(self.filled..readable));
            self.is_starved = outcome.is_starved;
            self.filled += outcome.samples;
            self.end = Some(self.filled).filter(|&filled| filled < readable).or(self.end);
        }
        if self.filled < until {
            planes.span(self.filled..until).silence();
        }
        self.filled = until;
    }
}
