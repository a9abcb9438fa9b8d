//! Joins one voice's input to another's, so that the resampler sees one stream.

use crate::dsp::resample::phase::Phase;
use crate::mix::voice::input::InputBuffer;

impl InputBuffer {
    /// Whether this input has been read to its end, and can be resampled as one stream with `next`.
    pub(super) fn runs_into(&self, next: &Self) -> bool {
        self.end.is_some()
            && self.step == next.step
            && self.samples.len() == next.samples.len()
            && self.capacity == next.capacity
    }

    /// Puts the first samples of `next` in place of the silence after the end.
    pub(super) fn look_ahead_into(&mut self, next: &mut Self, reach: usize) {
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
    pub(in crate::mix::voice) fn take_over(&mut self, other: &Self, scale: f64) {
        self.splice(|splicer| splicer.take_over(&other.splicer, scale));
        if self.step == other.step {
            // The phase may lie before the first sample that is left to play.
            (self.played, self.filled) = (self.history + 1, self.history + 1);
            let index = (self.played + other.phase.index).saturating_sub(other.played);
            self.phase = Phase { index: index.max(self.history), ..other.phase };
        }
    }

    /// Takes over the history and the phase of an input that has just played to its end.
    pub(in crate::mix::voice) fn continue_from(&mut self, previous: &mut Self) {
        let is_gapless = previous.has_ended() && previous.runs_into(self);
        if !is_gapless {
            return;
        }
        previous.restore_history();
        let end = previous.end.unwrap_or(previous.played);
        let (history, first) = (self.history, self.played);
        for (ours, theirs) in self.planes().each().zip(previous.planes().each()) {
            ours[first - history..first].copy_from_slice(&theirs[end - history..end]);
        }
        self.phase = Phase { index: first + (previous.phase.index - end), ..previous.phase };
    }
}
