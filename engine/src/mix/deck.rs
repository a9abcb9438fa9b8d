//! Plays a voice's spliced stream at the output's rate.
//!
//! The stream is read onto a *tape*, which holds the resampler's history, the block being played
//! and its look-ahead. The history is kept while the resampler is bypassed, so it can come in at any time.

use super::BLOCK_FRAMES;
use super::resample::{Filter, PITCH, Phase, Step, Tuning};
use crate::stream::{Mark, Planes, Splicer};

pub(crate) struct Deck {
    pub(super) splicer: Splicer,
    pub(super) step: Step,
    pub(super) filter: Filter,
    /// The last samples read were not there yet.
    is_starved: bool,
    tape: Box<[f32]>,
    /// Samples on the tape for each channel. All the places below count along it.
    length: usize,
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

/// When a [`Mark`] falls: on the first output frame at or after its sample.
#[derive(Debug, Clone, Copy)]
pub(super) struct Moment {
    /// From the first frame of this advance.
    pub frames: usize,
    /// How far that frame is beyond the sample.
    pub samples_past: f64,
}

/// Output frames of each of a voice's channels.
pub(super) struct Played<'a> {
    pub samples: Planes<'a>,
    pub is_starved: bool,
}

impl Deck {
    pub(crate) fn new(splicer: Splicer, channels: usize, tuning: Tuning, pitch: f32) -> Self {
        let history = tuning.max_reach();
        let longest_step = tuning.ratio(*PITCH.end()).ceil() as usize;
        let length = 2 * (history + BLOCK_FRAMES + longest_step + 1);
        Self {
            splicer,
            step: tuning.step(pitch),
            filter: tuning.filter(pitch),
            is_starved: false,
            tape: vec![0.0; channels * length].into(),
            length,
            history,
            phase: Phase { index: history, fraction: 0 },
            played: history,
            filled: history,
            end: None,
        }
    }

    fn tape(&mut self) -> Planes<'_> {
        Planes::new(&mut self.tape, self.length)
    }

    /// Changes what comes after the samples that have been played, and drops the look-ahead.
    pub(super) fn splice<R>(&mut self, change: impl FnOnce(&mut Splicer) -> R) -> R {
        let result = change(&mut self.splicer);
        self.splicer.read_again();
        (self.filled, self.end) = (self.played, None);
        result
    }

    /// Puts the next output frame on the next sample. It is for cuts, which hide the shift.
    pub(super) fn snap_to_grid(&mut self) {
        self.phase = Phase { index: self.played, fraction: 0 };
    }

    pub(super) fn has_ended(&self) -> bool {
        self.end.is_some_and(|end| self.phase.index >= end)
    }

    /// Plays up to `max_frames`, and gives them either from the tape or, resampled, in `scratch`.
    /// It gives none only at the end. `next` is the deck that will follow this one with no gap.
    pub(super) fn advance<'a>(
        &'a mut self,
        max_frames: usize,
        scratch: &'a mut [f32],
        next: Option<&mut Self>,
        report: impl FnMut(Moment, Mark),
    ) -> Played<'a> {
        let is_bypassed = self.phase.is_on_grid(self.step);
        let reach = if is_bypassed { 0 } else { self.filter.reach() };
        let frames = self.make_room(max_frames, reach);
        // The frame after the last is read for too, so that the end is known as soon as it comes.
        self.fill(self.phase.after(frames, self.step).index + reach + 1);
        if let Some(next) = next.filter(|next| self.runs_into(next)) {
            self.read_into(next, reach);
        }
        let frames =
            self.end.map_or(frames, |end| frames.min(self.phase.frames_before(end, self.step)));

        let start = self.phase;
        if let Some(last) = frames.checked_sub(1) {
            self.play_until(start.after(last, self.step).index + 1, report);
        }
        self.phase = start.after(frames, self.step);
        if is_bypassed {
            let is_starved = self.is_starved;
            return Played {
                samples: self.tape().into_span(start.index..start.index + frames),
                is_starved,
            };
        }
        let scratch = &mut scratch[..self.tape.len() / self.length * BLOCK_FRAMES];
        let mut out = Planes::new(scratch, BLOCK_FRAMES).into_span(0..frames);
        self.filter.resample(&Planes::new(&mut self.tape, self.length), start, self.step, &mut out);
        Played { samples: out, is_starved: self.is_starved }
    }

    /// At the end, plays the samples that fall after the last frame.
    pub(super) fn finish(&mut self, report: impl FnMut(Moment, Mark)) {
        self.play_until(self.end.unwrap_or(self.played), report);
    }

    fn play_until(&mut self, until: usize, mut report: impl FnMut(Moment, Mark)) {
        let (phase, step, first) = (self.phase, self.step, self.played);
        self.played = until.max(first);
        self.splicer.play(self.played - first, |offset, mark| {
            let frames = phase.frames_before(first + offset, step);
            report(
                Moment {
                    frames,
                    samples_past: phase.after(frames, step).beyond(first + offset, step),
                },
                mark,
            );
        });
    }

    /// Winds the tape back if it must, and says how many of `frames` then fit.
    fn make_room(&mut self, frames: usize, reach: usize) -> usize {
        let limit = self.length - reach;
        if self.phase.after(frames, self.step).index < limit {
            return frames;
        }
        let shift = self.played.min(self.phase.index) - self.history;
        let kept = shift..self.filled;
        self.tape().each().for_each(|channel| channel.copy_within(kept.clone(), 0));
        for place in [&mut self.phase.index, &mut self.played, &mut self.filled]
            .into_iter()
            .chain(&mut self.end)
        {
            *place -= shift;
        }
        frames.min(self.phase.frames_before(limit, self.step).saturating_sub(1))
    }

    fn fill(&mut self, until: usize) {
        if until <= self.filled {
            return;
        }
        let mut tape = Planes::new(&mut self.tape, self.length);
        if self.end.is_none() {
            let reading = self.splicer.read(tape.span(self.filled..until));
            self.is_starved = reading.is_starved;
            self.filled += reading.samples;
            self.end = Some(self.filled).filter(|&filled| filled < until);
        }
        if self.filled < until {
            tape.span(self.filled..until).silence();
        }
        self.filled = until;
    }

    /// Whether the two can be resampled as one stream.
    fn runs_into(&self, next: &Self) -> bool {
        self.end.is_some()
            && self.step == next.step
            && self.tape.len() == next.tape.len()
            && self.length == next.length
    }

    /// Looks ahead into `next`, in place of the silence after the end.
    fn read_into(&mut self, next: &mut Self, reach: usize) {
        let end = self.end.unwrap_or(self.filled);
        let count = (self.filled - end).min(reach);
        next.fill(next.played + count);
        let first = next.played;
        for (ours, theirs) in self.tape().each().zip(next.tape().each()) {
            ours[end..end + count].copy_from_slice(&theirs[first..first + count]);
        }
    }

    /// Before it plays, moves to where `other` is, to a fraction of a sample.
    pub(super) fn take_over(&mut self, other: &Self, scale: f64) {
        self.splice(|splicer| splicer.take_over(&other.splicer, scale));
        if self.step == other.step {
            // The phase may lie before the first sample that is left to play.
            (self.played, self.filled) = (self.history + 1, self.history + 1);
            let index = (self.played + other.phase.index).saturating_sub(other.played);
            self.phase = Phase { index: index.max(self.history), ..other.phase };
        }
    }

    /// Takes over the history and the phase of a deck that has just played to its end.
    pub(super) fn continue_from(&mut self, previous: &mut Self) {
        let Some(end) = previous.end.filter(|_| previous.has_ended() && previous.runs_into(self))
        else {
            return;
        };
        let (history, first) = (self.history, self.played);
        for (ours, theirs) in self.tape().each().zip(previous.tape().each()) {
            ours[first - history..first].copy_from_slice(&theirs[end - history..end]);
        }
        self.phase = Phase { index: first + (previous.phase.index - end), ..previous.phase };
    }
}
