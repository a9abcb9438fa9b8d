//! Playing samples without reading them: all of a virtual voice's, or a muted stem's.
//!
//! The resampler's history then has a hole. The splicer keeps a trail to where that hole begins, so
//! that it can be filled before the samples are heard again.

use crate::dsp::resample::phase::{Phase, Step};
use crate::mix::voice::input::InputBuffer;

#[derive(Clone, Copy)]
pub(super) struct Skipping {
    /// Without this, a seek decodes nothing at the old position. It is for a voice that will ramp in.
    needs_history: bool,
}

/// All of a buffer that moves while its voice coasts.
#[derive(Clone, Copy)]
pub(in crate::mix::voice) struct CoastingPhase {
    pub step: Step,
    phase: Phase,
    /// One past the last sample that has been played, which the splicer has yet to count.
    reached: usize,
    /// The index that the phase must stay below, so that no event is missed.
    limit: usize,
}

impl CoastingPhase {
    /// The number of frames that fall before the limit.
    #[inline]
    pub(in crate::mix::voice) fn frames_left(&self) -> usize {
        self.phase.frames_before(self.limit, self.step)
    }

    #[inline]
    pub(in crate::mix::voice) fn advance(&mut self, frames: usize) {
        if let Some(last) = frames.checked_sub(1) {
            self.reached = self.phase.after(last, self.step).index + 1;
            self.phase = self.phase.after(frames, self.step);
        }
    }
}

impl InputBuffer {
    pub(in crate::mix::voice) fn is_skipping(&self) -> bool {
        self.skipping.is_some()
    }

    /// Like [`read`](Self::read), but decodes nothing.
    pub(in crate::mix::voice) fn skip(
        &mut self,
        max_frames: usize,
        step: Step,
        needs_history: bool,
    ) -> usize {
        (self.step, self.is_starved) = (step, false);
        self.splicer.keep_trail();
        self.skipping = Some(Skipping { needs_history });
        self.forget_unread();
        let wanted = (self.phase.after(max_frames, step).index + 1).saturating_sub(self.played);
        let left = self.splicer.samples_left(wanted);
        self.end = (left < wanted).then_some(self.played + left);
        self.end.map_or(max_frames, |end| max_frames.min(self.phase.frames_before(end, step)))
    }

    /// Says which channels are to be left unread, and fills the history of any that no longer is.
    pub(in crate::mix::voice) fn set_muted(
        &mut self,
        channels: impl Iterator<Item = (usize, bool)>,
    ) {
        let mut is_any_unmuted = false;
        for (channel, is_muted) in channels {
            is_any_unmuted |=
                std::mem::replace(&mut self.splicer.muted_mut()[channel], is_muted) && !is_muted;
        }
        if is_any_unmuted {
            self.read_history();
        }
    }

    /// Ends any skipping, and keeps a trail for as long as some channel is muted.
    pub(super) fn resume_reading(&mut self) {
        if self.is_skipping() {
            self.read_history();
        }
        match self.splicer.muted().contains(&true) {
            true => self.splicer.keep_trail(),
            false => self.splicer.drop_trail(),
        }
    }

    /// Fills the history of every channel, before a change that the trail could not follow.
    pub(super) fn restore_history(&mut self) {
        self.splicer.muted_mut().fill(false);
        if self.skipping.is_some_and(|it| !it.needs_history) {
            self.forget_unread();
            self.samples.fill(0.0);
            (self.filled, self.skipping) = (self.played, None);
            self.splicer.read_again();
        } else {
            self.read_history();
        }
        self.splicer.drop_trail();
    }

    /// Reads the unmuted channels from the trail up to the playing position.
    fn read_history(&mut self) {
        if self.splicer.trail_samples().is_some() {
            self.forget_unread();
            self.splicer.read_from_trail();
            self.fill(self.played);
        }
        self.skipping = None;
    }

    /// Keeps only the history from before the trail, where every channel was read.
    fn forget_unread(&mut self) {
        let trail = self.played - self.splicer.trail_samples().unwrap_or(0);
        // A trail as long as the history leaves nothing to keep, and may lie beyond the buffer.
        self.filled = if trail + self.history > self.played { trail } else { 0 };
        let played = self.played;
        self.move_to_front();
        self.filled = trail - (played - self.played);
    }

    /// A phase that may coast up to the next event, or for at most `max_samples`.
    pub(in crate::mix::voice) fn begin_coasting(&self, max_samples: usize) -> CoastingPhase {
        let limit = self.played + self.splicer.samples_to_event(max_samples);
        CoastingPhase { step: self.step, phase: self.phase, reached: 0, limit }
    }

    /// Takes the phase back, and brings the splicer up to it.
    pub(in crate::mix::voice) fn finish_coasting(&mut self, coasted: CoastingPhase) {
        (self.phase, self.step) = (coasted.phase, coasted.step);
        self.play_until(coasted.reached, |_, _| {});
    }
}
