//! The resampler's input buffer.
//!
//! The buffer holds the resampler's history, the block being played and its look-ahead. The history
//! is kept while the resampler is bypassed, so that the pitch can change at any time with no click.

use crate::base::limits::PITCH;
use crate::base::planes::Planes;
use crate::dsp::BLOCK_FRAMES;
use crate::dsp::resample::phase::{Phase, Step};
use crate::dsp::resample::{Filter, RateConversion};
use crate::stream::splicer::{Splicer, StreamEvent};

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
        let capacity = 2 * (history + BLOCK_FRAMES + longest_step + 1);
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
        }
    }

    fn planes(&mut self) -> Planes<'_> {
        Planes::new(&mut self.samples, self.capacity)
    }

    pub(super) fn step(&self) -> Step {
        self.step
    }

    pub(super) fn is_starved(&self) -> bool {
        self.is_starved
    }

    pub(super) fn has_ended(&self) -> bool {
        self.end.is_some_and(|end| self.phase.index >= end)
    }

    /// Changes what comes after the samples that have been played, and drops the look-ahead.
    pub(super) fn splice<R>(&mut self, change: impl FnOnce(&mut Splicer) -> R) -> R {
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
        let reach = if self.phase.is_on_grid(step) { 0 } else { filter.reach() };
        let frames = self.make_room(max_frames, reach);
        // Reads for one frame more than needed, so that the end is known as soon as it is reached.
        self.fill(self.phase.after(frames, step).index + reach + 1);
        if let Some(next) = next.filter(|next| self.runs_into(next)) {
            self.look_ahead_into(next, reach);
        }
        self.end.map_or(frames, |end| frames.min(self.phase.frames_before(end, step)))
    }

    /// Resamples the `frames` that were just read, and passes their events to `report`. The result
    /// is in `scratch`, or in the buffer itself if the resampler is bypassed.
    pub(super) fn resample<'a>(
        &'a mut self,
        frames: usize,
        filter: Filter,
        scratch: &'a mut [f32],
        report: impl FnMut(EventTime, StreamEvent),
    ) -> Planes<'a> {
        let (start, step) = (self.phase, self.step);
        if let Some(last) = frames.checked_sub(1) {
            self.play_until(start.after(last, step).index + 1, report);
        }
        self.phase = start.after(frames, step);
        if start.is_on_grid(step) {
            return self.planes().into_span(start.index..start.index + frames);
        }
        let scratch = &mut scratch[..self.samples.len() / self.capacity * BLOCK_FRAMES];
        let mut out = Planes::new(scratch, BLOCK_FRAMES).into_span(0..frames);
        filter.resample(&self.planes(), start, step, &mut out);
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
    }

    /// Moves the samples to the front of the buffer if need be, and returns how many of `frames`
    /// fit.
    fn make_room(&mut self, frames: usize, reach: usize) -> usize {
        let limit = self.capacity - reach;
        if self.phase.after(frames, self.step).index < limit {
            return frames;
        }
        let shift = self.played.min(self.phase.index) - self.history;
        let kept = shift..self.filled;
        self.planes().each().for_each(|channel| channel.copy_within(kept.clone(), 0));
        let offsets = [&mut self.phase.index, &mut self.played, &mut self.filled];
        offsets.into_iter().chain(&mut self.end).for_each(|offset| *offset -= shift);
        frames.min(self.phase.frames_before(limit, self.step).saturating_sub(1))
    }

    fn fill(&mut self, until: usize) {
        if until <= self.filled {
            return;
        }
        let mut planes = Planes::new(&mut self.samples, self.capacity);
        if self.end.is_none() {
            let outcome = self.splicer.read(planes.span(self.filled..until));
            self.is_starved = outcome.is_starved;
            self.filled += outcome.samples;
            self.end = Some(self.filled).filter(|&filled| filled < until);
        }
        if self.filled < until {
            planes.span(self.filled..until).silence();
        }
        self.filled = until;
    }

    /// Whether this input has been read to its end, and can be resampled as one stream with `next`.
    fn runs_into(&self, next: &Self) -> bool {
        self.end.is_some()
            && self.step == next.step
            && self.samples.len() == next.samples.len()
            && self.capacity == next.capacity
    }

    /// Puts the first samples of `next` in place of the silence after the end.
    fn look_ahead_into(&mut self, next: &mut Self, reach: usize) {
        let end = self.end.unwrap_or(self.filled);
        let count = (self.filled - end).min(reach);
        next.fill(next.played + count);
        let first = next.played;
        for (ours, theirs) in self.planes().each().zip(next.planes().each()) {
            ours[end..end + count].copy_from_slice(&theirs[first..first + count]);
        }
    }

    /// Before play begins, moves to the position of `other`, to a fraction of a sample. `scale` is
    /// the ratio of this track's rate to the other's.
    pub(super) fn take_over(&mut self, other: &Self, scale: f64) {
        self.splice(|splicer| splicer.take_over(&other.splicer, scale));
        if self.step == other.step {
            // The phase may lie before the first sample that is left to play.
            (self.played, self.filled) = (self.history + 1, self.history + 1);
            let index = (self.played + other.phase.index).saturating_sub(other.played);
            self.phase = Phase { index: index.max(self.history), ..other.phase };
        }
    }

    /// Takes over the history and the phase of an input that has just played to its end.
    pub(super) fn continue_from(&mut self, previous: &mut Self) {
        let is_gapless = previous.has_ended() && previous.runs_into(self);
        let Some(end) = previous.end.filter(|_| is_gapless) else { return };
        let (history, first) = (self.history, self.played);
        for (ours, theirs) in self.planes().each().zip(previous.planes().each()) {
            ours[first - history..first].copy_from_slice(&theirs[end - history..end]);
        }
        self.phase = Phase { index: first + (previous.phase.index - end), ..previous.phase };
    }
}
