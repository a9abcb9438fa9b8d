//! Finds a hole in the sound at a seam.

use std::ops::Range;

use super::{Excerpt, power_ratio};

/// A hole is this far below the sound on each side of it.
const DEPTH_DB: f64 = 20.0;
const SIDE_MS: usize = 50;
const SHORTEST_MS: usize = 10;
/// The last moment of sound before a hole.
const EDGE_MS: usize = 5;
/// An edge further than this below the side that it ends has been fading.
const FADED_DB: f64 = 11.0;
/// A longer look at the same, which the beating of a chord does not fool: the last `TAIL_MS` are
/// further than `SINKING_DB` below the side before them.
const TAIL_MS: usize = 20;
const SINKING_DB: f64 = 9.0;
/// An edge less than this above the start of the hole is still decaying.
const DROP_DB: f64 = 15.0;
/// How far from the wrap a hole may begin or end and still be the seam's.
const SLACK_MS: usize = 3;
/// Below this, nobody hears a sound stop.
const AUDIBLE_DBFS: f64 = -70.0;

/// What the level does across a seam.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Hole {
    None,
    /// The sound stops abruptly and is away for these samples of the excerpt.
    Found(Range<usize>),
    /// It is silent up to an end of the excerpt, so only a longer one can tell.
    Open,
}

/// The excerpt's power, in steps of about a millisecond.
struct Envelope {
    step_samples: usize,
    running_sum: Vec<f64>,
}

impl Envelope {
    fn of(excerpt: &Excerpt) -> Self {
        let step_samples = excerpt.samples_in_ms(1.0);
        let mut running_sum = vec![0.0];
        for step in 0..excerpt.len() / step_samples {
            let power = excerpt.power(step * step_samples..(step + 1) * step_samples);
            running_sum.push(running_sum[step] + power);
        }
        Self { step_samples, running_sum }
    }

    fn steps(&self) -> usize {
        self.running_sum.len() - 1
    }

    fn power(&self, from: usize, steps: usize) -> f64 {
        let sum_to = |step: usize| self.running_sum[step.min(self.steps())];
        (sum_to(from + steps) - sum_to(from)) / steps as f64
    }

    /// Whether sound that was holding its level stops at `step`.
    fn stops_at(&self, step: usize) -> bool {
        let side = self.power(step - SIDE_MS, SIDE_MS);
        let edge = self.power(step - EDGE_MS, EDGE_MS);
        let hole = self.power(step, SHORTEST_MS);
        let tail = self.power(step - TAIL_MS, TAIL_MS);
        let before_tail = self.power(step.saturating_sub(TAIL_MS + SIDE_MS), SIDE_MS);
        side > power_ratio(AUDIBLE_DBFS)
            && hole * power_ratio(DEPTH_DB) <= side
            && edge * power_ratio(FADED_DB) >= side
            && tail * power_ratio(SINKING_DB) >= before_tail
            // A codec smears the stop a little.
            && self.power(step + 1, SHORTEST_MS - 1) * power_ratio(DROP_DB) <= edge
    }

    /// Where the sound that stopped at `start` comes back, if it does in time to be measured.
    fn resumes_after(&self, start: usize) -> Option<usize> {
        let ceiling = self.power(start - SIDE_MS, SIDE_MS) / power_ratio(DEPTH_DB);
        let hole = self.power(start, SHORTEST_MS);
        // What follows may be much quieter than what stopped, and still far above the hole.
        let audible_return = (hole * power_ratio(DEPTH_DB)).max(power_ratio(AUDIBLE_DBFS));
        let limit = ceiling.min(audible_return.max(ceiling / power_ratio(DEPTH_DB / 2.0)));
        let last = self.steps().checked_sub(SIDE_MS)?;
        let first_sound = (start + SHORTEST_MS..last).find(|&at| self.power(at, 2) > limit)?;
        // A codec's pre-echo runs ahead of the sound, and belongs to the hole.
        let ceiling = ceiling.min(self.power(first_sound, SIDE_MS) / power_ratio(DEPTH_DB));
        (first_sound..last).find(|&at| self.power(at, 1) > ceiling * power_ratio(DEPTH_DB / 2.0))
    }
}

/// Looks for a stretch at the seam that is entered abruptly and lies far below both its sides.
pub(super) fn find(excerpt: &Excerpt) -> Hole {
    let envelope = Envelope::of(excerpt);
    let wrap = excerpt.wrap / envelope.step_samples;
    let latest_start = (excerpt.wrap + excerpt.decoder_lag) / envelope.step_samples + SLACK_MS;
    let mut start = SIDE_MS;
    while start <= latest_start && start + SHORTEST_MS <= envelope.steps() {
        if !envelope.stops_at(start) {
            start += 1;
            continue;
        }
        let Some(end) = envelope.resumes_after(start) else { return Hole::Open };
        let sides = envelope.power(start - SIDE_MS, SIDE_MS).min(envelope.power(end, SIDE_MS));
        let deep = |end: usize| envelope.power(start, end - start) * power_ratio(DEPTH_DB) <= sides;
        if end + SLACK_MS >= wrap && (start + SHORTEST_MS..=end).any(deep) {
            return Hole::Found(start * envelope.step_samples..end * envelope.step_samples);
        }
        start = end;
    }
    let before_wrap = envelope.power(SIDE_MS, wrap.saturating_sub(SIDE_MS).max(1));
    if before_wrap < power_ratio(AUDIBLE_DBFS) { Hole::Open } else { Hole::None }
}
