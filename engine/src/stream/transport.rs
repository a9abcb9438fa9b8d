//! Where play is in a track, and where it goes next. A pure state machine, in samples.

use std::ops::Range;

use crate::LoopPoints;

/// The track as the transport sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Course {
    pub samples: u64,
    /// As asked for, before clamping: the length may yet shrink.
    pub loop_points: LoopPoints,
    pub is_ping_pong: bool,
}

impl Course {
    /// The loop's samples.
    pub(crate) fn loop_range(&self) -> Range<u64> {
        let points = self.loop_points.clamped(self.samples);
        points.start..(points.end + 1).min(self.samples)
    }
}

/// Samples that are played one after the other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Run {
    /// The lowest of them, in whichever direction they are played.
    pub start: u64,
    pub is_backwards: bool,
    /// Play goes straight on to here, unless it is told otherwise.
    pub until: u64,
    /// The loop's end, if play came from there to sample 0.
    pub wrapped_from: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Transport {
    /// Between two samples: the next one played is this, or going backwards the one before.
    pub position: u64,
    pub is_backwards: bool,
    /// How many more times the loop's end sends play back; `None` for ever.
    pub wraps_left: Option<u32>,
    pub wraps_done: u32,
    /// Tells having played up to the loop's end, which wraps, from beginning there, which does not.
    has_played: bool,
    wrapped_from: Option<u64>,
}

impl Transport {
    pub(crate) fn new(position: u64, wraps_left: Option<u32>) -> Self {
        Self {
            position,
            is_backwards: false,
            wraps_left,
            wraps_done: 0,
            has_played: false,
            wrapped_from: None,
        }
    }

    pub(super) fn moved_to(self, position: u64) -> Self {
        Self { wraps_done: self.wraps_done, ..Self::new(position, self.wraps_left) }
    }

    /// Moves to `position`, where another version of the track was. One that `was_looping` must not
    /// run out because this loop is shorter.
    pub(super) fn taking_over(self, position: u64, was_looping: bool, course: &Course) -> Self {
        let range = course.loop_range();
        self.moved_to(match position {
            _ if position >= range.end && was_looping && self.wraps_left != Some(0) => range.start,
            _ if position >= course.samples => 0,
            _ => position,
        })
    }

    pub(super) fn has_played(&self) -> bool {
        self.has_played
    }

    pub(super) fn is_at_loop_end(&self, course: &Course) -> bool {
        self.has_played && !self.is_backwards && self.position == course.loop_range().end
    }

    pub(super) fn will_wrap(&self, course: &Course) -> bool {
        self.wraps_left != Some(0)
            && (self.position < course.loop_range().end || self.is_at_loop_end(course))
    }

    /// Wraps or turns if play is at an end of the loop, and says whether a new pass began. This is
    /// left until a sample is wanted, so that the loop can be changed up to the last moment.
    pub(super) fn turn(&mut self, course: &Course) -> bool {
        let range = course.loop_range();
        if self.is_backwards {
            self.is_backwards = self.position > range.start;
            return false;
        }
        if !self.is_at_loop_end(course) || self.wraps_left == Some(0) {
            return false;
        }
        self.wraps_left = self.wraps_left.map(|left| left - 1);
        self.wraps_done = self.wraps_done.saturating_add(1);
        if course.is_ping_pong {
            self.is_backwards = true;
        } else {
            self.position = range.start;
            self.wrapped_from = (range.start == 0).then_some(range.end);
        }
        true
    }

    /// How many samples can be played before the next [`turn`](Self::turn); 0 at the track's end.
    pub(super) fn clear_samples(&self, course: &Course) -> u64 {
        let range = course.loop_range();
        match self.position {
            position if self.is_backwards => position.saturating_sub(range.start),
            position if position < range.end => range.end - position,
            position => course.samples.saturating_sub(position),
        }
    }

    /// Plays `samples`, which must be clear.
    pub(super) fn advance(&mut self, samples: u64, course: &Course) -> Run {
        let (from, until) = (self.position, self.position + self.clear_samples(course));
        self.position = if self.is_backwards { from - samples } else { from + samples };
        self.has_played = true;
        Run {
            start: from.min(self.position),
            is_backwards: self.is_backwards,
            until,
            wrapped_from: self.wrapped_from,
        }
    }

    /// From a fresh start, the samples until the loop's end is reached for the last time.
    pub(crate) fn samples_to_last_loop_end(&self, course: &Course) -> Option<u64> {
        let range = course.loop_range();
        let pass = (range.end - range.start) * if course.is_ping_pong { 2 } else { 1 };
        let first = range.end.checked_sub(self.position).filter(|&samples| samples > 0)?;
        Some(pass.saturating_mul(self.wraps_left?.into()).saturating_add(first))
    }

    /// From a fresh start, the samples that will be played; `None` if there is no end.
    pub(crate) fn samples_to_end(&self, course: &Course) -> Option<u64> {
        if !self.will_wrap(course) {
            return Some(course.samples.saturating_sub(self.position));
        }
        Some(
            self.samples_to_last_loop_end(course)?
                .saturating_add(course.samples - course.loop_range().end),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn course(start: u64, end: u64, is_ping_pong: bool) -> Course {
        Course { samples: 6, loop_points: LoopPoints::new(start, end), is_ping_pong }
    }

    /// Every sample played, one step at a time, after checking the count against the forecast.
    fn played(mut transport: Transport, course: Course) -> Vec<u64> {
        let forecast = transport.samples_to_end(&course);
        let step = || {
            transport.turn(&course);
            (transport.clear_samples(&course) > 0).then(|| transport.advance(1, &course).start)
        };
        let samples: Vec<u64> = std::iter::from_fn(step).collect();
        assert_eq!(forecast, Some(samples.len() as u64));
        samples
    }

    #[test]
    fn after_its_last_pass_a_loop_runs_on_to_the_end() {
        assert_eq!(
            played(Transport::new(1, Some(2)), course(2, 3, false)),
            [1, 2, 3, 2, 3, 2, 3, 4, 5]
        );
    }

    #[test]
    fn beginning_just_past_the_loop_does_not_wrap() {
        assert_eq!(played(Transport::new(4, None), course(2, 3, false)), [4, 5]);
    }

    #[test]
    fn ping_pong_plays_each_end_twice() {
        assert_eq!(
            played(Transport::new(0, Some(1)), course(1, 3, true)),
            [0, 1, 2, 3, 3, 2, 1, 1, 2, 3, 4, 5]
        );
    }

    #[test]
    fn a_start_that_is_not_before_the_end_loops_the_whole_track() {
        assert_eq!(
            played(Transport::new(4, Some(1)), course(9, 2, false)),
            [4, 5, 0, 1, 2, 3, 4, 5]
        );
    }

    #[test]
    fn an_empty_track_ends_even_when_it_loops() {
        assert_eq!(
            played(Transport::new(0, None), Course { samples: 0, ..course(0, 0, false) }),
            []
        );
    }
}
