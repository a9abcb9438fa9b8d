//! Finds a discontinuity at a seam.
//!
//! A linear predictor learns the sound on both sides, and its error is the *residual*. A click is
//! one spike in the residual. A drum's noise keeps the residual high for many milliseconds, and a
//! sawtooth or a hard attack spikes elsewhere in the music too.

use std::f64::consts::PI;
use std::ops::Range;

use crate::check::seam::excerpt::Excerpt;
use crate::check::seam::onset::HIT_DB;
use crate::check::seam::{onset, power_ratio};

const ORDER: usize = 16;
/// The predictor ignores what is this far below the sound, as a listener does. Without a floor it
/// would magnify the empty band above an encoder's low-pass filter.
const FLOOR_DB: f64 = -30.0;
/// The sound on each side of a spike that the predictor learns and the spike is compared with.
const SIDE_MS: f64 = 25.0;
/// A spike's own width, to each side.
const SPIKE_MS: f64 = 1.0;
/// A spike is this many times any other residual within `SIDE_MS`.
const PROMINENCE: f32 = 2.5;
/// The least jump on the very sample of the wrap, as a share of the sound's RMS level. Two
/// encodings of the same sound differ by less.
const LEAST_JUMP: f32 = 0.12;
/// The least spike otherwise: a corner in the waveform, or a jump that a codec has smeared.
const LEAST_SPIKE: f32 = 0.25;
/// -60 dBFS.
const AUDIBLE: f32 = 0.001;

/// A discontinuity.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Click {
    /// The sample of the excerpt.
    pub at: usize,
    /// How far the waveform leaves its course; full scale is 1.
    pub size: f32,
}

/// The largest click in any channel.
pub(super) fn find(excerpt: &Excerpt) -> Option<Click> {
    let clicks = excerpt.channels.iter().filter_map(|samples| in_channel(excerpt, samples));
    clicks.max_by(|a, b| a.size.total_cmp(&b.size)).filter(|&click| !onset::is_at(excerpt, click))
}

fn in_channel(excerpt: &Excerpt, samples: &[f32]) -> Option<Click> {
    let Excerpt { wrap, decoder_lag, loop_samples, .. } = *excerpt;
    let width = excerpt.samples_in_ms(SPIKE_MS).max(ORDER + 2).min(loop_samples / 3);
    // A short loop's other seams must stay out of the comparison.
    let reach = loop_samples - width - 1;
    let side = excerpt.samples_in_ms(SIDE_MS).max(4 * width).min(reach);
    let residual = Residual { samples, filter: whitening_filter(samples, wrap, side), width, side };

    let zone = wrap.saturating_sub(width / 2)..wrap + width / 2 + 1 + decoder_lag.min(reach / 2);
    let spike = residual.largest(zone).filter(|&spike| residual.stands_alone(spike))?;
    let level = excerpt.power(wrap.saturating_sub(side)..wrap + side).sqrt() as f32;
    let is_large = residual.at(wrap) >= LEAST_JUMP * level || spike.size >= LEAST_SPIKE * level;
    if !is_large || spike.size < AUDIBLE {
        return None;
    }

    let before = spike.at.saturating_sub(reach)..spike.at.saturating_sub(side);
    let after = spike.at + side..(spike.at + reach).min(samples.len());
    // Spikes at hits elsewhere do not explain a spike that has no hit.
    let rise = |Click { at, .. }| {
        excerpt.power(at..at + side)
            / (excerpt.power(at.saturating_sub(side)..at) + f64::MIN_POSITIVE)
    };
    let recurs = [before, after].into_iter().any(|stretch| {
        let starts = stretch.clone().step_by(side);
        starts
            .filter_map(|start| residual.largest(start..(start + side).min(stretch.end)))
            .filter(|other| other.size >= spike.size / 2.0 && residual.stands_alone(*other))
            .any(|other| rise(other) <= rise(spike) * power_ratio(HIT_DB))
    });
    (!recurs).then_some(spike)
}

struct Residual<'a> {
    samples: &'a [f32],
    filter: [f32; ORDER + 1],
    width: usize,
    side: usize,
}

impl Residual<'_> {
    fn at(&self, n: usize) -> f32 {
        let past = n.checked_sub(ORDER).and_then(|first| self.samples.get(first..=n));
        let terms = past.unwrap_or_default().iter().rev().zip(self.filter);
        terms.map(|(sample, tap)| sample * tap).sum::<f32>().abs()
    }

    fn largest(&self, within: Range<usize>) -> Option<Click> {
        within.map(|at| Click { at, size: self.at(at) }).max_by(|a, b| a.size.total_cmp(&b.size))
    }

    fn stands_alone(&self, Click { at, size }: Click) -> bool {
        let before = at.saturating_sub(self.side)..at.saturating_sub(self.width);
        before.chain(at + self.width..at + self.side).all(|n| self.at(n) * PROMINENCE < size)
    }
}

/// The filter that leaves what cannot be predicted of the `side` samples on each side of `wrap`.
fn whitening_filter(samples: &[f32], wrap: usize, side: usize) -> [f32; ORDER + 1] {
    // Each side is tapered alone, so that the seam does not affect the predictor.
    let (before, after) = samples.split_at(wrap);
    let mut correlation = [0.0; ORDER + 1];
    for part in [&before[wrap.saturating_sub(side)..], &after[..side.min(after.len())]] {
        let taper = |n: usize| libm::sin(PI * (n as f64 + 0.5) / part.len() as f64).powi(2);
        let tapered: Vec<_> =
            part.iter().enumerate().map(|(n, &sample)| f64::from(sample) * taper(n)).collect();
        for (lag, sum) in correlation.iter_mut().enumerate() {
            *sum += tapered.iter().zip(tapered.iter().skip(lag)).map(|(a, b)| a * b).sum::<f64>();
        }
    }

    // The Levinson-Durbin recursion.
    let mut error = correlation[0] * (1.0 + power_ratio(FLOOR_DB)) + f64::MIN_POSITIVE;
    let mut filter = [0.0; ORDER + 1];
    filter[0] = 1.0;
    for order in 1..=ORDER {
        let missed: f64 = (0..order).map(|n| filter[n] * correlation[order - n]).sum();
        let reflection = -missed / error;
        let shorter = filter;
        for n in 1..=order {
            filter[n] += reflection * shorter[order - n];
        }
        error *= 1.0 - reflection * reflection;
    }
    filter.map(|tap| tap as f32)
}
