//! Finds a hole in the sound at a seam.

use std::ops::Range;

use crate::check::seam::excerpt::Excerpt;
use crate::check::seam::power_ratio;

/// A hole is this far below the sound on each side of it.
const DEPTH_DB: f64 = 20.0;
const SIDE_MS: usize = 50;
const SHORTEST_MS: usize = 10;
/// The last moment of sound before a hole.
const EDGE_MS: usize = 5;
/// A sound has been fading if its last so many milliseconds are so many decibels below the so many
/// milliseconds before them. A single comparison is misled by the beating of a chord, or by a long
/// tail.
const FADES: [(usize, f64, usize); 4] =
    [(EDGE_MS, 11.5, 45), (10, 12.0, 200), (20, 9.0, 50), (50, 12.0, 200)];
/// Even a fading sound is cut off if its last millisecond is within this of its side, and
/// `CLIFF_DB` above the hole.
const CUT_DB: f64 = 16.0;
const CLIFF_DB: f64 = 30.0;
/// An edge less than this above the start of the hole is still decaying.
const DROP_DB: f64 = 15.0;
/// A hole that is too short for a gap is a dropout from this length on, if it is `CLIFF_DB` deep
/// and the `SHORTEST_MS` before it are within `HOLDING_DB` of their side.
const DROPOUT_MS: usize = 4;
const HOLDING_DB: f64 = 7.0;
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

    /// Whether the sound stops abruptly at `step`.
    fn stops_at(&self, step: usize) -> bool {
        let last = |steps: usize| self.power(step - steps, steps);
        // A codec smears the stop a little.
        let after_smear = self.power(step + 1, SHORTEST_MS - 1);
        let is_fading = FADES.iter().any(|&(steps, decibels, earlier)| {
            let start = step.saturating_sub(steps + earlier);
            last(steps) * power_ratio(decibels) < self.power(start, (step - steps - start).max(1))
        });
        let is_cut = last(1) * power_ratio(CUT_DB) >= last(SIDE_MS)
            && after_smear * power_ratio(CLIFF_DB) <= last(1);
        last(SIDE_MS) > power_ratio(AUDIBLE_DBFS)
            && self.power(step, SHORTEST_MS) * power_ratio(DEPTH_DB) <= last(SIDE_MS)
            && after_smear * power_ratio(DROP_DB) <= last(EDGE_MS)
            && (is_cut || !is_fading)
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

/// The samples in a hole at the seam that is too short for a gap, and is heard as a click.
pub(super) fn dropout(excerpt: &Excerpt) -> Option<usize> {
    let envelope = Envelope::of(excerpt);
    let length_at = |start: usize| {
        let before = envelope.power(start.checked_sub(SIDE_MS)?, SIDE_MS);
        let sides = before.min(envelope.power(start + SHORTEST_MS, SIDE_MS));
        let is_silent = |step: &usize| envelope.power(*step, 1) * power_ratio(CLIFF_DB) < sides;
        let steps = (start..envelope.steps()).take_while(is_silent).take(SHORTEST_MS + 1).count();
        let holds =
            envelope.power(start - SHORTEST_MS, SHORTEST_MS) * power_ratio(HOLDING_DB) >= before;
        let is_dropout = holds && !is_silent(&(start - 1)) && sides > power_ratio(AUDIBLE_DBFS);
        (is_dropout && (DROPOUT_MS..=SHORTEST_MS).contains(&steps)).then_some(steps)
    };
    let wrap = excerpt.wrap / envelope.step_samples;
    let latest_start = (excerpt.wrap + excerpt.decoder_lag) / envelope.step_samples + SLACK_MS;
    let at_seam = wrap.saturating_sub(SHORTEST_MS + SLACK_MS)..=latest_start;
    // In a pulsed or gated sound, such holes are the music.
    let reach = (excerpt.loop_samples / envelope.step_samples / 2).min(wrap);
    let mut elsewhere = (wrap - reach..wrap + reach).filter(|it| !at_seam.contains(it));
    let steps = at_seam.clone().find_map(length_at)?;
    elsewhere.all(|start| length_at(start).is_none()).then_some(steps * envelope.step_samples)
}
