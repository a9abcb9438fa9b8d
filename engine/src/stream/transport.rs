//! Where play is in a track, and where it goes next. A pure state machine, in samples.

use std::ops::Range;

use crate::format::info::LoopPoints;
use crate::stream::length::Length;

/// A track's length and the loop within it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct LoopRegion {
    pub length: Length,
    /// As asked for, before clamping, because the length may yet shrink.
    pub loop_points: LoopPoints,
    pub is_ping_pong: bool,
    /// After the last pass, play keeps looping for as long as the rest of the track would have
    /// lasted. FMOD does this with short tracks.
    pub never_leaves_loop: bool,
}

impl LoopRegion {
    /// The loop's samples. `None` for a track of unknown length, which does its own looping.
    pub(crate) fn range(&self) -> Option<Range<u64>> {
        let samples = self.length.known()?;
        let points = self.loop_points.clamped(samples);
        Some(points.start..(points.end + 1).min(samples))
    }
}

/// Consecutive samples to be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Run {
    /// The lowest sample, even when play goes backwards.
    pub start: u64,
    pub is_backwards: bool,
    /// The next wrap, or the end of the track or of a fade-out. A reader need not decode beyond it.
    pub until: u64,
    /// The loop's end, if play wrapped from there to sample 0.
    pub wrapped_from: Option<u64>,
    /// The samples played before these, since the start or the last jump.
    pub played: u64,
    /// The wraps before these samples.
    pub pass: u32,
}

impl Run {
    /// What is left of a forward run after its first `samples`.
    pub(crate) fn after(self, samples: u64) -> Self {
        Self { start: self.start + samples, played: self.played + samples, ..self }
    }
}

/// How play ends, for the cases in which FMOD streaming does not simply stop at the track's end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Ending {
    /// After the track's end come this many samples of silence, to make up for passes cut short.
    Silence(u64),
    /// Play keeps wrapping, and ends when this many samples have been played.
    InLoop { played: u64 },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Transport {
    /// A boundary between samples. The next sample played has this number, or one less in reverse.
    pub position: u64,
    pub is_backwards: bool,
    /// How many more times play wraps at the loop's end; `None` for ever.
    pub wraps_left: Option<u32>,
    pub wraps_done: u32,
    /// Samples played since the start or the last jump. Play that begins at the loop's end does
    /// not wrap, unlike play that arrives there.
    pub played: u64,
    wrapped_from: Option<u64>,
    /// The data has run out before the loop's end, and a wrap is due.
    is_cut_short: bool,
    ending: Ending,
}

impl Transport {
    pub(crate) fn new(position: u64, wraps_left: Option<u32>) -> Self {
        Self {
            position,
            is_backwards: false,
            wraps_left,
            wraps_done: 0,
            played: 0,
            wrapped_from: None,
            is_cut_short: false,
            ending: Ending::Silence(0),
        }
    }

    pub(super) fn moved_to(self, position: u64) -> Self {
        Self { wraps_done: self.wraps_done, ..Self::new(position, self.wraps_left) }
    }

    /// Moves to the `position` that another version of the track had reached. If that version
    /// `was_looping` and `position` is past this loop's end, it moves to the loop's start instead.
    pub(super) fn taking_over(self, position: u64, was_looping: bool, region: &LoopRegion) -> Self {
        let keeps_looping = was_looping && self.wraps_left != Some(0);
        self.moved_to(match region.range() {
            Some(range) if position >= range.end && keeps_looping => range.start,
            _ if region.length.ends_by(position) => 0,
            _ => position,
        })
    }

    pub(super) fn is_at_loop_end(&self, region: &LoopRegion) -> bool {
        (self.played > 0 || self.is_cut_short)
            && !self.is_backwards
            && region.range().is_some_and(|it| it.end == self.position)
    }

    pub(super) fn will_wrap(&self, region: &LoopRegion) -> bool {
        let is_before_end = region.range().is_none_or(|range| self.position < range.end);
        self.wraps_left != Some(0) && (is_before_end || self.is_at_loop_end(region))
    }

    /// Wraps or reverses if play is at an end of the loop, and returns whether a new pass began.
    /// This is put off until a sample is wanted, so that the loop can change up to the last moment.
    pub(super) fn wrap(&mut self, region: &LoopRegion) -> bool {
        let Some(range) = region.range() else { return false };
        if self.is_backwards {
            self.is_backwards = self.position > range.start;
            return false;
        }
        if !self.is_at_loop_end(region) {
            return false;
        }
        if self.wraps_left != Some(0) {
            self.wraps_left = self.wraps_left.map(|left| left - 1);
            self.ending = self.ending_so_far();
        } else if !self.stays_in_loop(region, &range) {
            return false;
        }
        self.is_cut_short = false;
        self.wraps_done = self.wraps_done.saturating_add(1);
        if region.is_ping_pong {
            self.is_backwards = true;
        } else {
            self.position = range.start;
            self.wrapped_from = (range.start == 0).then_some(range.end);
        }
        true
    }

    /// The ending after one more counted wrap, which cancels an ending inside the loop.
    fn ending_so_far(&self) -> Ending {
        if let Ending::InLoop { .. } = self.ending { Ending::Silence(0) } else { self.ending }
    }

    /// After the last pass, whether to wrap anyway because the region [never leaves its
    /// loop](LoopRegion::never_leaves_loop).
    fn stays_in_loop(&mut self, region: &LoopRegion, range: &Range<u64>) -> bool {
        if region.never_leaves_loop
            && self.wraps_done > 0
            && matches!(self.ending, Ending::Silence(_))
        {
            self.ending =
                Ending::InLoop { played: self.played + region.length.limit(range.end, u64::MAX) };
        }
        matches!(self.ending, Ending::InLoop { played } if self.played < played)
    }

    /// Ends this pass early because the data has run out, unless it is the last pass.
    pub(super) fn cut_pass_short(&mut self, region: &LoopRegion) {
        if let Some(range) =
            region.range().filter(|it| self.position < it.end && self.will_wrap(region))
        {
            self.add_end_silence(range.end - self.position);
            (self.position, self.is_cut_short) = (range.end, true);
        }
    }

    /// Leaves a loop that gives no samples. Silence fills the time of the remaining passes, and an
    /// endless loop ends at once.
    pub(super) fn abandon_loop(&mut self, region: &LoopRegion) {
        if let Some(length) = region.length.known().filter(|_| self.will_wrap(region)) {
            self.add_end_silence(self.samples_to_end(region).unwrap_or(0));
            (self.position, self.wraps_left) = (length, Some(0));
        }
    }

    /// Adds silence to the end, so that a fixed number of passes lasts as long as it would with all
    /// its data.
    fn add_end_silence(&mut self, samples: u64) {
        if let (Ending::Silence(silence), Some(_)) = (&mut self.ending, self.wraps_left) {
            *silence = silence.saturating_add(samples);
        }
    }

    /// How many of the `wanted` samples can be played before the next [`wrap`](Self::wrap). It is 0
    /// at the track's end.
    pub(super) fn samples_before_wrap(&self, wanted: u64, region: &LoopRegion) -> u64 {
        let (wanted, silence) = match self.ending {
            Ending::Silence(samples) => (wanted, samples),
            Ending::InLoop { played } if self.wraps_left == Some(0) => {
                (wanted.min(played.saturating_sub(self.played)), 0)
            }
            Ending::InLoop { .. } => (wanted, 0),
        };
        match (region.range(), region.length) {
            (Some(range), _) if self.is_backwards => {
                wanted.min(self.position.saturating_sub(range.start))
            }
            (Some(range), _) if self.position < range.end => wanted.min(range.end - self.position),
            (_, Length::Known(length)) => {
                wanted.min(length.saturating_add(silence).saturating_sub(self.position))
            }
            (_, Length::Unknown) => wanted,
        }
    }

    /// Plays `samples`, which must not cross a wrap.
    pub(super) fn advance(&mut self, samples: u64, region: &LoopRegion) -> Run {
        let from = self.position;
        let until = from.saturating_add(self.samples_before_wrap(u64::MAX, region));
        self.position = if self.is_backwards { from - samples } else { from + samples };
        let Self { is_backwards, wrapped_from, played, wraps_done: pass, .. } = *self;
        self.played += samples;
        Run { start: from.min(self.position), is_backwards, until, wrapped_from, played, pass }
    }

    /// From a fresh start, the samples until the loop's end is reached for the last time.
    pub(crate) fn samples_to_last_loop_end(&self, region: &LoopRegion) -> Option<u64> {
        let range = region.range()?;
        let pass = (range.end - range.start) * if region.is_ping_pong { 2 } else { 1 };
        let first = range.end.checked_sub(self.position).filter(|&samples| samples > 0)?;
        Some(pass.saturating_mul(self.wraps_left?.into()).saturating_add(first))
    }

    /// From a fresh start, the samples that will be played; `None` if no end is known.
    pub(crate) fn samples_to_end(&self, region: &LoopRegion) -> Option<u64> {
        let (samples, range) = (region.length.known()?, region.range()?);
        if !self.will_wrap(region) {
            return Some(samples.saturating_sub(self.position));
        }
        Some(self.samples_to_last_loop_end(region)?.saturating_add(samples - range.end))
    }

    /// Where play will be after `samples` more, going forwards through every wrap.
    pub(crate) fn position_after(&self, samples: u64, region: &LoopRegion) -> u64 {
        let straight = self.position.saturating_add(samples);
        match region.range().filter(|range| self.position < range.end && straight >= range.end) {
            None => straight,
            Some(range) => {
                let pass = range.end - range.start;
                let wraps = (straight - range.start) / pass;
                straight - pass * self.wraps_left.map_or(wraps, |left| wraps.min(left.into()))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn region(start: u64, end: u64, is_ping_pong: bool) -> LoopRegion {
        let loop_points = LoopPoints::new(start, end);
        LoopRegion { length: Length::Known(6), loop_points, is_ping_pong, never_leaves_loop: false }
    }

    /// Every sample played, one step at a time, after checking their count against the forecast.
    fn played(mut transport: Transport, region: LoopRegion) -> Vec<u64> {
        let forecast = transport.samples_to_end(&region);
        let step = || {
            transport.wrap(&region);
            let has_sample = transport.samples_before_wrap(1, &region) > 0;
            has_sample.then(|| transport.advance(1, &region).start)
        };
        let samples: Vec<u64> = std::iter::from_fn(step).collect();
        assert_eq!(forecast, Some(samples.len() as u64));
        samples
    }

    #[test]
    fn after_its_last_pass_a_loop_runs_on_to_the_end() {
        let (transport, region) = (Transport::new(1, Some(2)), region(2, 3, false));
        let expected = [1, 2, 3, 2, 3, 2, 3, 4, 5];
        assert_eq!(played(transport, region), expected);
        assert_eq!(
            Vec::from_iter((0..9).map(|it| transport.position_after(it, &region))),
            expected
        );
    }

    #[test]
    fn a_loop_that_is_never_left_lasts_as_long_as_one_that_is() {
        let region = LoopRegion { never_leaves_loop: true, ..region(1, 2, false) };
        assert_eq!(played(Transport::new(0, Some(1)), region), [0, 1, 2, 1, 2, 1, 2, 1]);
        assert_eq!(played(Transport::new(0, Some(0)), region), [0, 1, 2, 3, 4, 5]);
    }

    #[test]
    fn beginning_just_past_the_loop_does_not_wrap() {
        assert_eq!(played(Transport::new(4, None), region(2, 3, false)), [4, 5]);
    }

    #[test]
    fn ping_pong_plays_each_end_twice() {
        let expected = [0, 1, 2, 3, 3, 2, 1, 1, 2, 3, 4, 5];
        assert_eq!(played(Transport::new(0, Some(1)), region(1, 3, true)), expected);
    }

    #[test]
    fn a_start_that_is_not_before_the_end_loops_the_whole_track() {
        let expected = [4, 5, 0, 1, 2, 3, 4, 5];
        assert_eq!(played(Transport::new(4, Some(1)), region(9, 2, false)), expected);
    }

    #[test]
    fn an_empty_track_ends_even_when_it_loops() {
        let empty = LoopRegion { length: Length::Known(0), ..region(0, 0, false) };
        assert_eq!(played(Transport::new(0, None), empty), []);
    }
}
