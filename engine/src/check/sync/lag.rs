//! Finds by cross-correlation how far one signal lags another, or that it cannot be told.

use crate::base::error::Result;
use crate::check::SILENCE;
use crate::check::sync::correlate;
use crate::check::sync::correlate::{Meter, energy};
use crate::check::sync::signal::Signal;

/// The largest lag that is looked for, to either side: 11.9 s at 44.1 kHz.
pub(super) const REACH_SAMPLES: usize = 1 << 19;
/// A source explains at least this share of its stem's energy, where the two overlap.
const LEAST_LIKENESS: f64 = 0.5;
/// A lag is a candidate if it explains this share of what the best one does.
const SHORTLIST: f64 = 0.8;
/// One lag beats another if the other leaves this many times as much unexplained.
const MARGIN: f64 = 1.5;
/// What lies outside the overlap counts a little, or a lag of one bar would win by leaving out
/// the bar that was encoded worst.
const OUTSIDE_WEIGHT: f64 = 0.01;
/// What rounding alone may leave unexplained.
const ROUNDING: f64 = 2e-6;
/// Equal fits closer than this may be cycles of a tone. Further apart they are repeats of a bar.
const CYCLE_SECONDS: f64 = 0.2;
/// A tone resembles itself at least this often: 20 Hz. A run of hits does not.
const PITCH_SECONDS: f64 = 0.05;
/// A repeat that leaves this much more unexplained than the best lag still sounds the same.
const REPEAT_SLACK: f64 = 0.02;

/// How a stem lies against its source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lag {
    /// The stem is this many of its samples behind its source; ahead of it if negative.
    Samples(i64),
    /// The source is other audio.
    NoMatch,
    /// The sound is so steady that several lags fit equally well.
    Ambiguous,
    /// Both are silent.
    Silent,
}

/// The shares of energy that one lag leaves unexplained.
#[derive(Debug, Clone, Copy)]
struct Fit {
    lag: i64,
    /// Where the signals overlap.
    in_overlap: f64,
    /// Counting what the shorter signal has outside the overlap.
    in_all: f64,
    /// Counting what either has outside it.
    in_both: f64,
}

impl Fit {
    fn misfit(&self) -> f64 {
        self.in_overlap + OUTSIDE_WEIGHT * (self.in_all - self.in_overlap)
    }
}

/// How well a stem fits its source, and where.
pub(super) struct Comparison {
    /// Otherwise, why there is none.
    pub lags: Result<Lags, Lag>,
    /// The share of energy that the best lag leaves unexplained.
    unexplained: f64,
}

/// Each list is in order, and has several lags if the music repeats.
pub(super) struct Lags {
    pub best: Vec<i64>,
    /// The best, and the repeats that fit nearly as well.
    pub possible: Vec<i64>,
}

impl Comparison {
    fn failed(reason: Lag) -> Self {
        Self { lags: Err(reason), unexplained: f64::INFINITY }
    }

    /// Whether `other` leaves more than `margin` times as much unexplained.
    pub(super) fn beats(&self, other: &Self, margin: f64) -> bool {
        self.unexplained.max(0.0) * margin + ROUNDING < other.unexplained
    }
}

/// The stem's first `unsettled` samples need not match, unless they are most of its sound.
pub(super) fn measure(
    stem: &Signal,
    unsettled: u64,
    source: &Signal,
    rate: u32,
) -> Result<Comparison> {
    let reach = stem.len().max(source.len()).next_power_of_two().min(REACH_SAMPLES as u64);
    let unsettled = unsettled.min(reach);
    let skipped = if can_spare(stem, unsettled as usize)? { unsettled } else { 0 };
    let near_end = |other: &Signal| other.len().saturating_sub(reach)..other.len() + reach + 1;
    let mut of_stem = Meter::new(stem, skipped, [0..reach + 1, near_end(source)])?;
    let mut of_source = Meter::new(source, 0, [0..reach + skipped + 1, near_end(stem)])?;
    let correlation = correlate::of_signals(&mut of_stem, &mut of_source, reach as usize)?;
    Ok(match [&of_stem, &of_source].map(|meter| meter.reader.peak < SILENCE) {
        [true, true] => Comparison::failed(Lag::Silent),
        [false, false] => select(peaks(&correlation, &of_stem, skipped, &of_source), rate),
        _ => Comparison::failed(Lag::NoMatch),
    })
}

/// Whether the stem's first `samples` hold less than half of its energy.
fn can_spare(stem: &Signal, samples: usize) -> Result<bool> {
    if samples == 0 {
        return Ok(false);
    }
    let (mut reader, mut block) = (stem.reader(0)?, vec![0.0; samples]);
    reader.fill(&mut block)?;
    let mut excess = energy(&block);
    for _ in 1..stem.len().div_ceil(samples as u64) {
        reader.fill(&mut block)?;
        excess -= energy(&block);
        if excess < 0.0 {
            break;
        }
    }
    Ok(excess < 0.0)
}

/// The lags that fit, among the `fits` at every peak.
fn select(mut fits: Vec<Fit>, rate: u32) -> Comparison {
    let explained = 1.0 - least(&fits, |fit| fit.in_all);
    fits.retain(|fit| 1.0 - fit.in_all >= SHORTLIST * explained);
    if explained < LEAST_LIKENESS / 2.0 || least(&fits, |fit| fit.in_overlap) > 1.0 - LEAST_LIKENESS
    {
        return Comparison::failed(Lag::NoMatch);
    }
    let mut winners = fits.clone();
    for by in [Fit::misfit, |fit: &Fit| fit.in_all, |fit: &Fit| fit.in_both] {
        let limit = limit(&winners, by);
        winners.retain(|fit| by(fit) <= limit);
    }
    let winners = Vec::from_iter(winners.iter().map(|fit| fit.lag));
    let with_repeats = |slack| {
        let mut lags = Vec::from_iter(repeats(&fits, slack, rate).chain(winners.iter().copied()));
        lags.sort_unstable();
        lags.dedup();
        lags
    };
    let lags = match is_tone(&winners, &fits, rate) {
        true => Err(Lag::Ambiguous),
        false => Ok(Lags { best: with_repeats(0.0), possible: with_repeats(REPEAT_SLACK) }),
    };
    Comparison { lags, unexplained: least(&fits, Fit::misfit) }
}

fn least(fits: &[Fit], by: fn(&Fit) -> f64) -> f64 {
    fits.iter().map(by).fold(1.0, f64::min)
}

/// The most that a lag may leave unexplained, and not be beaten.
fn limit(fits: &[Fit], by: fn(&Fit) -> f64) -> f64 {
    least(fits, by).max(0.0) * MARGIN + ROUNDING
}

fn is_within(seconds: f64, rate: u32, a: i64, b: i64) -> bool {
    a.abs_diff(b) as f64 <= seconds * f64::from(rate)
}

/// Whether the winner nearest to 0 has a rival that is only some cycles away.
fn is_tone(winners: &[i64], fits: &[Fit], rate: u32) -> bool {
    let Some(&nearest) = winners.iter().min_by_key(|lag| lag.abs()) else { return false };
    winners.iter().filter(|&&lag| lag != nearest).any(|&rival| {
        let span = nearest.min(rival)..=nearest.max(rival);
        let mut steps = fits.windows(2).filter(|pair| pair.iter().all(|it| span.contains(&it.lag)));
        is_within(CYCLE_SECONDS, rate, nearest, rival)
            && steps.all(|pair| is_within(PITCH_SECONDS, rate, pair[0].lag, pair[1].lag))
    })
}

/// The lags that fit well either where the signals overlap or as a whole, and better than the
/// cycles next to them. The true lag may do only one: a tail that was folded onto the music spoils
/// the overlap, and a repeat that leaves the tail out does better there.
fn repeats(fits: &[Fit], slack: f64, rate: u32) -> impl Iterator<Item = i64> {
    let (in_overlap, in_all) = (limit(fits, |fit| fit.in_overlap), limit(fits, |fit| fit.in_all));
    fits.iter().enumerate().filter_map(move |(index, fit)| {
        let is_near = |other: &&Fit| is_within(PITCH_SECONDS, rate, other.lag, fit.lag);
        let is_no_better = |other: &Fit| other.in_all >= fit.in_all;
        let is_repeat = (fit.in_overlap <= in_overlap + slack || fit.in_all <= in_all + slack)
            && fits[..index].iter().rev().take_while(is_near).all(is_no_better)
            && fits[index..].iter().take_while(is_near).all(is_no_better);
        is_repeat.then_some(fit.lag)
    })
}

/// The fit at each peak of the normalised correlation, of either polarity. What the source has
/// opposite the stem's first `skipped` samples counts neither for a lag nor against it.
fn peaks(correlation: &[f32], stem: &Meter, skipped: u64, source: &Meter) -> Vec<Fit> {
    let fit = |(index, &sum): (usize, &f32)| {
        let lag = index as i64 - (correlation.len() / 2) as i64;
        let (stem_start, source_start) = (lag.max(0) as u64, (-lag).max(0) as u64);
        let overlap = stem.len.checked_sub(stem_start)?.min(source.len.checked_sub(source_start)?);
        let excused = source.within(source_start, skipped.saturating_sub(stem_start).min(overlap));
        let energies =
            [stem.within(stem_start, overlap), source.within(source_start, overlap) - excused];
        let whole = match stem.len < source.len {
            true => stem.total * energies[1],
            false => energies[0] * (source.total - excused),
        };
        let shared = f64::from(sum).powi(2);
        // In a near-silent overlap the correlation is all rounding.
        (energies[0] * energies[1] > 1e-9 * stem.total * source.total).then(|| Fit {
            lag,
            in_overlap: 1.0 - shared / (energies[0] * energies[1]),
            in_all: 1.0 - shared / whole,
            in_both: 1.0 - shared / (stem.total * (source.total - excused)),
        })
    };
    let (mut peaks, mut recent) = (Vec::new(), [None::<Fit>; 2]);
    for next in correlation.iter().enumerate().filter_map(fit) {
        if let [Some(before), Some(fit)] = recent
            && fit.in_overlap < before.in_overlap
            && fit.in_overlap <= next.in_overlap
        {
            peaks.push(fit);
        }
        recent = [recent[1], Some(next)];
    }
    peaks
}
