//! A transport with its jumps: the one that is waiting, and the crossfades of those that happened.
//! Like the transport it is plain data, so a copy of it can read ahead of what is playing.

use std::f32::consts::FRAC_PI_2;

use super::transport::{Course, Run, Transport};

/// The strand that plays, and two that fade out. A third jump within one crossfade cuts the quietest.
const STRANDS: usize = 3;
/// One cursor for each strand, and one for the waiting jump.
pub(super) const CURSORS: usize = STRANDS + 1;

/// What sets off a waiting jump. Each also goes off when the track ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trigger {
    TrackEnd,
    LoopEnd,
    NextStartpoint,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Jump {
    pub target: u64,
    pub crossfade_samples: u64,
    pub cursor: usize,
    /// `None` if only [`Plan::jump_now`] sets it off.
    pub trigger: Option<Trigger>,
}

/// A strand's place in a crossfade, moving in a line from 0 (silent) to 1 (alone) or back.
#[derive(Debug, Clone, Copy)]
pub(super) struct Fade {
    target: f32,
    per_sample: f32,
    samples_left: u64,
}

impl Fade {
    fn new(from: f32, target: f32, samples: u64) -> Self {
        Self { target, per_sample: (target - from) / samples.max(1) as f32, samples_left: samples }
    }

    pub(super) fn is_moving(self) -> bool {
        self.samples_left > 0
    }

    fn level(self, offset: usize) -> f32 {
        self.target - self.per_sample * self.samples_left.saturating_sub(offset as u64) as f32
    }

    /// Equal power, since two places in a piece of music are seldom in phase.
    pub(super) fn gain(self, offset: usize) -> f32 {
        (self.level(offset) * FRAC_PI_2).sin()
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Strand {
    pub transport: Transport,
    pub cursor: usize,
    fade: Fade,
}

/// What one strand plays in a [`Segment`].
#[derive(Debug, Clone, Copy)]
pub(super) struct Part {
    pub run: Run,
    pub cursor: usize,
    pub fade: Fade,
}

impl Strand {
    fn clear_samples(&self, course: &Course) -> u64 {
        let clear = self.transport.clear_samples(course);
        if self.fade.is_moving() { clear.min(self.fade.samples_left) } else { clear }
    }

    fn advance(&mut self, samples: u64, course: &Course) -> Part {
        let part = Part {
            run: self.transport.advance(samples, course),
            cursor: self.cursor,
            fade: self.fade,
        };
        self.fade.samples_left = self.fade.samples_left.saturating_sub(samples);
        part
    }
}

/// How play came to a segment's first sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    Straight,
    Started,
    Wrapped,
    /// At the start of a ping-pong loop.
    Turned,
    Jumped,
}

/// Samples in which no strand wraps, jumps or ends.
pub(super) struct Segment {
    pub samples: usize,
    pub arrival: Arrival,
    pub main: Part,
    pub outgoing: [Option<Part>; STRANDS - 1],
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Plan {
    pub main: Strand,
    pub outgoing: [Option<Strand>; STRANDS - 1],
    pub jump: Option<Jump>,
    arrival: Arrival,
}

impl Plan {
    /// Play from `transport`, through cursor 0.
    pub(super) fn new(transport: Transport) -> Self {
        let main = Strand { transport, cursor: 0, fade: Fade::new(1.0, 1.0, 0) };
        Self { main, outgoing: [None; STRANDS - 1], jump: None, arrival: Arrival::Started }
    }

    pub(super) fn strands(&self) -> impl Iterator<Item = &Strand> {
        [&self.main].into_iter().chain(self.outgoing.iter().flatten())
    }

    pub(super) fn spare_cursor(&self) -> usize {
        (0..CURSORS)
            .find(|&cursor| self.strands().all(|strand| strand.cursor != cursor))
            .unwrap_or(0)
    }

    /// Makes the waiting jump, if there is one.
    pub(super) fn jump_now(&mut self) {
        let Some(jump) = self.jump.take() else { return };
        let old = self.main;
        let level = |strand: &Option<Strand>| strand.map_or(-1.0, |strand| strand.fade.level(0));
        if let Some(quietest) =
            self.outgoing.iter_mut().min_by(|a, b| level(a).total_cmp(&level(b)))
            && jump.crossfade_samples > 0
        {
            *quietest = Some(Strand {
                fade: Fade::new(old.fade.level(0), 0.0, jump.crossfade_samples),
                ..old
            });
        }
        self.main = Strand {
            transport: old.transport.moved_to(jump.target),
            cursor: jump.cursor,
            fade: Fade::new(0.0, 1.0, jump.crossfade_samples),
        };
        self.arrival = Arrival::Jumped;
    }

    /// Steps over the next segment, of at most `max_samples`. `None` at the end of the track.
    pub(super) fn next(
        &mut self,
        max_samples: usize,
        course: &Course,
        startpoints: &[u64],
    ) -> Option<Segment> {
        self.jump_if_due(course, startpoints);
        let was_backwards = self.main.transport.is_backwards;
        if self.main.transport.turn(course) {
            self.arrival = Arrival::Wrapped;
            self.jump_if_due(course, startpoints);
        } else if was_backwards && !self.main.transport.is_backwards {
            self.arrival = Arrival::Turned;
        }
        for slot in &mut self.outgoing {
            slot.take_if(|strand| {
                strand.transport.turn(course);
                !strand.fade.is_moving() || strand.clear_samples(course) == 0
            });
        }

        let clear = self.strands().map(|strand| strand.clear_samples(course));
        let samples =
            clear.chain(self.samples_to_startpoint(startpoints)).fold(max_samples as u64, u64::min);
        (samples > 0).then(|| Segment {
            samples: samples as usize,
            arrival: std::mem::replace(&mut self.arrival, Arrival::Straight),
            main: self.main.advance(samples, course),
            outgoing: self
                .outgoing
                .each_mut()
                .map(|slot| Some(slot.as_mut()?.advance(samples, course))),
        })
    }

    fn jump_if_due(&mut self, course: &Course, startpoints: &[u64]) {
        let Some(trigger) = self.jump.and_then(|jump| jump.trigger) else { return };
        let transport = &self.main.transport;
        let is_due = match trigger {
            Trigger::TrackEnd => false,
            Trigger::LoopEnd => transport.is_at_loop_end(course),
            Trigger::NextStartpoint => {
                let range = course.loop_range();
                let below = |sample| startpoints.partition_point(|&point| point < sample);
                // A loop without a startpoint would keep the jump waiting for ever.
                let is_trapped =
                    below(range.start) == below(range.end) && transport.will_wrap(course);
                transport.has_played() && startpoints.binary_search(&transport.position).is_ok()
                    || is_trapped && transport.is_at_loop_end(course)
            }
        };
        let has_ended = transport.position >= course.samples && !transport.is_backwards;
        if is_due || has_ended && !transport.will_wrap(course) {
            self.jump_now();
        }
    }

    /// How far it is to the next startpoint, if a jump waits for that.
    fn samples_to_startpoint(&self, startpoints: &[u64]) -> Option<u64> {
        self.jump.filter(|jump| jump.trigger == Some(Trigger::NextStartpoint))?;
        let Transport { position, is_backwards, .. } = self.main.transport;
        let next = match is_backwards {
            false => startpoints.get(startpoints.partition_point(|&point| point <= position)),
            true => startpoints[..startpoints.partition_point(|&point| point < position)].last(),
        };
        Some(next?.abs_diff(position))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LoopPoints;

    const COURSE: Course =
        Course { samples: 10, loop_points: LoopPoints { start: 2, end: 5 }, is_ping_pong: false };

    /// The first 7 samples played from `start`, with a jump to sample 7 waiting.
    fn played(start: u64, trigger: Trigger, startpoints: &[u64]) -> Vec<u64> {
        let mut plan = Plan::new(Transport::new(start, None));
        plan.jump =
            Some(Jump { target: 7, crossfade_samples: 0, cursor: 1, trigger: Some(trigger) });
        let runs = std::iter::from_fn(|| plan.next(100, &COURSE, startpoints));
        runs.flat_map(|segment| (segment.main.run.start..).take(segment.samples)).take(7).collect()
    }

    #[test]
    fn the_startpoint_that_play_begins_on_is_not_the_next() {
        assert_eq!(played(1, Trigger::NextStartpoint, &[1, 4]), [1, 2, 3, 7, 8, 9]);
    }

    #[test]
    fn the_next_startpoint_may_be_after_a_wrap() {
        assert_eq!(played(4, Trigger::NextStartpoint, &[3]), [4, 5, 2, 7, 8, 9]);
        assert_eq!(played(4, Trigger::NextStartpoint, &[2]), [4, 5, 7, 8, 9]);
    }

    #[test]
    fn a_jump_never_waits_for_what_cannot_come() {
        assert_eq!(played(4, Trigger::NextStartpoint, &[0]), [4, 5, 7, 8, 9]);
        assert_eq!(played(8, Trigger::LoopEnd, &[]), [8, 9, 7, 8, 9]);
    }
}
