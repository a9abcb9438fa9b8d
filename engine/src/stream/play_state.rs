//! A transport with its jumps: the one that is waiting, and the crossfades of those already made.
//! Like the transport it is plain data, so a copy of it can read ahead of what is playing.

use std::f32::consts::FRAC_PI_2;

use crate::base::planes::Planes;
use crate::stream::transport::{LoopRegion, Run, Transport};

/// The playhead that is heard, and two that fade out. A third jump during one crossfade cuts the
/// quietest.
const PLAYHEADS: usize = 3;
/// One cursor for each playhead, and one for the waiting jump.
pub(super) const CURSORS: usize = PLAYHEADS + 1;

/// What makes a waiting jump happen. Each also fires when the track ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trigger {
    TrackEnd,
    LoopEnd,
    NextStartpoint,
    /// This many samples have been played since the start or the last jump.
    Played(u64),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct WaitingJump {
    pub target: u64,
    pub crossfade_samples: u64,
    /// The index of the cursor that will read from `target`.
    pub cursor: usize,
    /// `None` if only [`PlayState::jump_now`] makes it.
    pub trigger: Option<Trigger>,
}

/// A playhead's progress through a crossfade, moving linearly between 0 (silent) and 1 (alone).
#[derive(Debug, Clone, Copy)]
pub(super) struct Crossfade {
    target: f32,
    per_sample: f32,
    samples_left: u64,
}

impl Crossfade {
    fn new(from: f32, target: f32, samples: u64) -> Self {
        Self { target, per_sample: (target - from) / samples.max(1) as f32, samples_left: samples }
    }

    pub(super) fn is_moving(self) -> bool {
        self.samples_left > 0
    }

    fn level(self, offset: usize) -> f32 {
        self.target - self.per_sample * self.samples_left.saturating_sub(offset as u64) as f32
    }

    /// Multiplies `samples`, which begin `offset` samples on, by the gain. It is equal-power, since
    /// two places in a piece of music are seldom in phase.
    pub(super) fn apply(self, offset: usize, samples: &mut Planes) {
        for at in 0..samples.len() {
            let gain = libm::sinf(self.level(offset + at) * FRAC_PI_2);
            samples.each().for_each(|channel| channel[at] *= gain);
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Playhead {
    pub transport: Transport,
    /// The index of its cursor.
    pub cursor: usize,
    fade: Crossfade,
}

/// What one playhead reads in a [`Segment`].
#[derive(Debug, Clone, Copy)]
pub(super) struct PlayheadRun {
    pub run: Run,
    pub cursor: usize,
    pub fade: Crossfade,
}

impl Playhead {
    /// How many of the `wanted` samples come before its next wrap and the end of its crossfade.
    fn limit(&self, wanted: u64, region: &LoopRegion) -> u64 {
        let wanted =
            if self.fade.is_moving() { wanted.min(self.fade.samples_left) } else { wanted };
        self.transport.samples_before_wrap(wanted, region)
    }

    fn advance(&mut self, samples: u64, region: &LoopRegion) -> PlayheadRun {
        let Self { cursor, fade, .. } = *self;
        self.fade.samples_left = fade.samples_left.saturating_sub(samples);
        let mut run = self.transport.advance(samples, region);
        if fade.target == 0.0 {
            run.until = run.until.min(run.start.saturating_add(fade.samples_left));
        }
        PlayheadRun { run, cursor, fade }
    }
}

/// How play came to a segment's first sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    Straight,
    Started,
    Wrapped,
    /// At the start of a ping-pong loop.
    Reversed,
    Jumped,
}

/// Samples during which no playhead wraps, jumps or ends.
pub(super) struct Segment {
    pub samples: usize,
    pub arrival: Arrival,
    pub main: PlayheadRun,
    pub outgoing: [Option<PlayheadRun>; PLAYHEADS - 1],
}

#[derive(Debug, Clone, Copy)]
pub(super) struct PlayState {
    pub main: Playhead,
    /// The playheads that are fading out.
    pub outgoing: [Option<Playhead>; PLAYHEADS - 1],
    pub jump: Option<WaitingJump>,
    arrival: Arrival,
}

impl PlayState {
    /// Play from `transport`, through cursor 0.
    pub(super) fn new(transport: Transport) -> Self {
        let main = Playhead { transport, cursor: 0, fade: Crossfade::new(1.0, 1.0, 0) };
        Self { main, outgoing: [None; _], jump: None, arrival: Arrival::Started }
    }

    pub(super) fn playheads(&self) -> impl Iterator<Item = &Playhead> {
        [&self.main].into_iter().chain(self.outgoing.iter().flatten())
    }

    pub(super) fn spare_cursor(&self) -> usize {
        (0..CURSORS).find(|&cursor| self.playheads().all(|it| it.cursor != cursor)).unwrap_or(0)
    }

    /// Makes the waiting jump, if there is one.
    pub(super) fn jump_now(&mut self) {
        let Some(jump) = self.jump.take() else { return };
        let old = self.main;
        let level = |slot: &Option<Playhead>| slot.map_or(-1.0, |playhead| playhead.fade.level(0));
        if let Some(quietest) =
            self.outgoing.iter_mut().min_by(|a, b| level(a).total_cmp(&level(b)))
            && jump.crossfade_samples > 0
        {
            let fade = Crossfade::new(old.fade.level(0), 0.0, jump.crossfade_samples);
            *quietest = Some(Playhead { fade, ..old });
        }
        self.main = Playhead {
            transport: old.transport.moved_to(jump.target),
            cursor: jump.cursor,
            fade: Crossfade::new(0.0, 1.0, jump.crossfade_samples),
        };
        self.arrival = Arrival::Jumped;
    }

    /// Steps over the next segment, of at most `max_samples`. `None` at the end of the track.
    /// `data_end` tells where a cursor's data runs out in a pass, if that is before the track's
    /// end.
    pub(super) fn next(
        &mut self,
        max_samples: usize,
        region: &LoopRegion,
        startpoints: &[u64],
        data_end: impl Fn(usize, u32) -> Option<u64>,
    ) -> Option<Segment> {
        let samples_of_data = |main: &Playhead| {
            let end = data_end(main.cursor, main.transport.wraps_done)?;
            main.transport.will_wrap(region).then(|| end.saturating_sub(main.transport.position))
        };
        if samples_of_data(&self.main) == Some(0) {
            self.main.transport.cut_pass_short(region);
        }
        self.jump_if_due(region, startpoints);
        let was_backwards = self.main.transport.is_backwards;
        if self.main.transport.wrap(region) {
            self.arrival = Arrival::Wrapped;
            if samples_of_data(&self.main) == Some(0) {
                self.main.transport.abandon_loop(region);
                self.arrival = Arrival::Straight;
            }
            self.jump_if_due(region, startpoints);
        } else if was_backwards && !self.main.transport.is_backwards {
            self.arrival = Arrival::Reversed;
        }
        for slot in &mut self.outgoing {
            slot.take_if(|playhead| {
                playhead.transport.wrap(region);
                !playhead.fade.is_moving() || playhead.limit(1, region) == 0
            });
        }

        // A jump to a place with no data plays one silent sample, and the next call wraps.
        let limits =
            [self.samples_to_trigger(startpoints), samples_of_data(&self.main).map(|it| it.max(1))];
        let wanted = limits.into_iter().flatten().fold(max_samples as u64, u64::min);
        let samples = self.playheads().fold(wanted, |wanted, it| it.limit(wanted, region));
        (samples > 0).then(|| Segment {
            samples: samples as usize,
            arrival: std::mem::replace(&mut self.arrival, Arrival::Straight),
            main: self.main.advance(samples, region),
            outgoing: self
                .outgoing
                .each_mut()
                .map(|it| Some(it.as_mut()?.advance(samples, region))),
        })
    }

    fn jump_if_due(&mut self, region: &LoopRegion, startpoints: &[u64]) {
        let Some(trigger) = self.jump.and_then(|jump| jump.trigger) else { return };
        let transport = &self.main.transport;
        let is_due = match trigger {
            Trigger::TrackEnd => false,
            Trigger::LoopEnd => transport.is_at_loop_end(region),
            Trigger::Played(samples) => transport.played >= samples,
            Trigger::NextStartpoint => {
                let below = |sample| startpoints.partition_point(|&point| point < sample);
                // A loop without a startpoint would keep the jump waiting for ever.
                let loop_has_none =
                    region.range().is_some_and(|it| below(it.start) == below(it.end));
                transport.played > 0 && startpoints.binary_search(&transport.position).is_ok()
                    || loop_has_none
                        && transport.will_wrap(region)
                        && transport.is_at_loop_end(region)
            }
        };
        let has_ended = region.length.ends_by(transport.position) && !transport.is_backwards;
        if is_due || has_ended && !transport.will_wrap(region) {
            self.jump_now();
        }
    }

    /// How far it is to the waiting jump's trigger, if that is not a wrap or the track's end.
    fn samples_to_trigger(&self, startpoints: &[u64]) -> Option<u64> {
        let Transport { position, is_backwards, played, .. } = self.main.transport;
        let next = match self.jump?.trigger? {
            Trigger::TrackEnd | Trigger::LoopEnd => None,
            Trigger::Played(samples) => return samples.checked_sub(played),
            Trigger::NextStartpoint if is_backwards => {
                startpoints[..startpoints.partition_point(|&point| point < position)].last()
            }
            Trigger::NextStartpoint => {
                startpoints.get(startpoints.partition_point(|&point| point <= position))
            }
        };
        Some(next?.abs_diff(position))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::info::LoopPoints;
    use crate::stream::length::Length;

    /// Ten samples, with a loop of 2 to 5.
    fn region() -> LoopRegion {
        LoopRegion {
            length: Length::Known(10),
            loop_points: LoopPoints::new(2, 5),
            is_ping_pong: false,
            never_leaves_loop: false,
        }
    }

    /// The first 7 samples played from `start`, with a jump to 7 waiting.
    fn played(start: u64, trigger: Trigger, startpoints: &[u64]) -> Vec<u64> {
        let mut state = PlayState::new(Transport::new(start, None));
        state.jump = Some(WaitingJump {
            target: 7,
            crossfade_samples: 0,
            cursor: 1,
            trigger: Some(trigger),
        });
        let runs = std::iter::from_fn(|| state.next(100, &region(), startpoints, |_, _| None));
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
    fn samples_played_are_counted_across_a_wrap() {
        assert_eq!(played(4, Trigger::Played(4), &[]), [4, 5, 2, 3, 7, 8, 9]);
    }

    #[test]
    fn a_reader_that_fades_out_is_told_where_it_will_stop() {
        let mut state = PlayState::new(Transport::new(1, None));
        state.jump =
            Some(WaitingJump { target: 6, crossfade_samples: 3, cursor: 1, trigger: None });
        state.jump_now();
        let segment = state.next(2, &region(), &[], |_, _| None).unwrap();
        assert_eq!(segment.outgoing[0].unwrap().run.until, 4);
        assert_eq!(segment.main.run.until, 10);
    }

    #[test]
    fn a_jump_never_waits_for_what_cannot_come() {
        assert_eq!(played(4, Trigger::NextStartpoint, &[0]), [4, 5, 7, 8, 9]);
        assert_eq!(played(8, Trigger::LoopEnd, &[]), [8, 9, 7, 8, 9]);
    }
}
