//! Settles each stem's lag, and tells whether the stems are in time with each other.

use std::cmp::Reverse;

use crate::check::finding::{Finding, Rule};
use crate::check::sync::ComparedStem;
use crate::check::sync::lag::{Comparison, Lag};
use crate::check::words::{duration, listed};

/// Stems whose lags differ by more than this are heard to flam or to comb.
const TOLERANCE_MS: f64 = 1.0;

impl ComparedStem {
    fn unexplained_ms(&self, lag: i64) -> f64 {
        (lag as f64 - self.explained_samples as f64) * 1000.0 / f64::from(self.audio.rate)
    }

    /// The one of the sorted `lags` that is nearest to `ms`.
    fn nearest(&self, lags: &[i64], ms: f64) -> Option<i64> {
        let next = lags.partition_point(|&lag| self.unexplained_ms(lag) < ms);
        let distance = |&lag: &i64| (self.unexplained_ms(lag) - ms).abs();
        let neighbours = lags[next.saturating_sub(1)..].iter().take(2).copied();
        neighbours.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The same, if it is in time with `ms`.
    fn in_time(&self, lags: &[i64], ms: f64) -> Option<i64> {
        self.nearest(lags, ms).filter(|&lag| (self.unexplained_ms(lag) - ms).abs() <= TOLERANCE_MS)
    }
}

/// A stem that repeats fits at several lags, and takes the one on which the most stems agree.
pub(super) fn choose(stems: &[ComparedStem], comparisons: &[Comparison]) -> Vec<Lag> {
    let each = || stems.iter().zip(comparisons);
    let known = || each().filter_map(|(stem, it)| Some((stem, it.lags.as_ref().ok()?)));
    let candidates = known().flat_map(|(own, lags)| {
        lags.possible.iter().map(move |&lag| {
            let ms = own.unexplained_ms(lag);
            let possible = known().filter_map(|(stem, lags)| stem.in_time(&lags.possible, ms));
            let best = known().filter_map(|(stem, lags)| stem.in_time(&lags.best, ms));
            let votes = Reverse((possible.count(), best.count()));
            // Among equals, the stem with the fewest choices is the surest.
            ((votes, lags.possible.len(), lag.abs_diff(own.explained_samples as i64)), ms)
        })
    });
    let usual_ms = candidates.min_by_key(|&(rank, _)| rank).map_or(0.0, |(_, ms)| ms);
    let chosen = each().map(|(stem, comparison)| match &comparison.lags {
        Ok(lags) => stem
            .in_time(&lags.possible, usual_ms)
            .or_else(|| stem.nearest(&lags.best, usual_ms))
            .map_or(Lag::NoMatch, Lag::Samples),
        Err(unknown) => *unknown,
    });
    chosen.collect()
}

pub(super) fn stem_offset(stems: &[ComparedStem], lags: &[Lag]) -> Option<Finding> {
    let known = Vec::from_iter(stems.iter().zip(lags).filter_map(|(stem, lag)| {
        let &Lag::Samples(samples) = lag else { return None };
        Some((stem, samples, stem.unexplained_ms(samples)))
    }));
    let mut sorted_ms = Vec::from_iter(known.iter().map(|&(_, _, ms)| ms));
    sorted_ms.sort_by(f64::total_cmp);
    // Effects of several rates share the encoder's delay in samples, and so not in time.
    let mut unexplained = known.iter().map(|&(stem, lag, _)| lag - stem.explained_samples as i64);
    let first = unexplained.next()?;
    if unexplained.all(|lag| lag == first) || sorted_ms.last()? - sorted_ms[0] <= TOLERANCE_MS {
        return None;
    }
    let usual_ms = sorted_ms[(sorted_ms.len() - 1) / 2];
    let offsets = known.iter().map(|&(stem, _, ms)| (stem, ms - usual_ms));
    let (odd, offset_ms) = offsets.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
    let samples = offset_ms.abs() * f64::from(odd.audio.rate) / 1000.0;
    let way = if offset_ms > 0.0 { "late" } else { "early" };
    let message = format!(
        "it is {} ({samples:.0} samples) {way}: the stems lag their sources by {} samples",
        duration(samples, odd.audio.rate),
        listed(known.iter().map(|&(_, samples, _)| samples))
    );
    Some(
        Finding::error(Rule::StemOffset, message)
            .in_track(odd.track)
            .in_stem(odd.stem)
            .effect("the stems play out of time with each other")
            .fix("build it again with `fsbplay build`, which encodes every stem alike"),
    )
}
