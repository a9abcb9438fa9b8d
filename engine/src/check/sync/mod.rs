//! Compares each stem with the WAV that it was made from.

mod fold;
mod lag;
mod resample;
mod wav;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

pub(super) use self::fold::Fold;
pub use self::lag::Lag;
use super::words::{duration, listed};
use super::{Finding, Rule};
use crate::format::limits;
use crate::{Error, Printable, Result};

/// Stems whose lags differ by more than this are heard to flam or to comb.
const TOLERANCE_MS: f64 = 1.0;

/// The WAV that a stem was made from.
#[derive(Clone)]
pub struct SourceWav {
    name: String,
    rate: u32,
    pub(super) fold: Fold,
    mono: Arc<Vec<f32>>,
}

impl SourceWav {
    /// Reads a mono or stereo file of integers or floats, at any rate and of any length.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = crate::source::Source::file(path)?;
        Self::from_bytes(path.to_string_lossy(), &file.read_up_to(0..file.len())?)
    }

    /// As [`Self::open`], for a `file` in memory. Findings call it by `name`.
    pub fn from_bytes(name: impl Into<String>, file: &[u8]) -> Result<Self> {
        let (rate, fold, mono) = wav::read_mono(file)?;
        limits::require("its sample rate", rate.into(), limits::RATE_HZ)?;
        Ok(Self { name: name.into(), rate, fold, mono: Arc::new(mono) })
    }

    fn at_rate(&self, rate: u32) -> Result<Arc<Vec<f32>>> {
        if rate == self.rate || self.mono.is_empty() {
            return Ok(Arc::clone(&self.mono));
        }
        resample::resample(&self.mono, self.rate, rate).map(Arc::new)
    }
}

impl fmt::Debug for SourceWav {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SourceWav").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A decoded stem.
pub(super) struct Take {
    pub track: usize,
    pub stem: usize,
    pub rate: u32,
    /// Its channels as one, in each way that some source is folded.
    pub folded: Vec<(Fold, Vec<f32>)>,
    /// How much of its start need not match the source.
    pub unsettled_samples: u64,
    /// The part of its lag that another finding accounts for.
    pub explained_samples: u64,
}

impl Take {
    fn unexplained_ms(&self, lag: i64) -> f64 {
        (lag as f64 - self.explained_samples as f64) * 1000.0 / f64::from(self.rate)
    }

    /// The one of `lags` that is nearest to `ms`.
    fn nearest(&self, lags: &[i64], ms: f64) -> Option<i64> {
        let distance = |&lag: &i64| (self.unexplained_ms(lag) - ms).abs();
        lags.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

/// Each take's lag behind the source in its place, and the findings.
pub(super) fn judge(takes: &[Take], sources: &[SourceWav]) -> Result<(Vec<Lag>, Vec<Finding>)> {
    let measure = |(take, source): (&Take, &SourceWav)| {
        let alike = take.folded.iter().find(|(fold, _)| *fold == source.fold);
        let (stem, unsettled) = (alike.map_or(&[][..], |(_, mono)| mono), take.unsettled_samples);
        Ok(lag::measure(stem, unsettled as usize, &source.at_rate(take.rate)?, take.rate))
    };
    let fitting = takes.par_iter().zip(sources).map(measure).collect::<Result<Vec<_>, Error>>()?;
    let lags = choose(takes, &fitting);
    let each = takes.iter().zip(sources).zip(&lags);
    let unknown = each.filter_map(|((take, source), &lag)| unknown_lag(take, source, lag));
    let findings = unknown.chain(stem_offset(takes, &lags)).collect();
    Ok((lags, findings))
}

/// A stem that repeats fits at several lags, and gets the one nearest to that of the surest stem.
fn choose(takes: &[Take], fitting: &[Result<Vec<i64>, Lag>]) -> Vec<Lag> {
    let each = || takes.iter().zip(fitting);
    let known = each().filter_map(|(take, lags)| Some((take, lags.as_ref().ok()?)));
    let surest = known.min_by_key(|(_, lags)| lags.len());
    let usual_ms = surest
        .and_then(|(take, lags)| Some(take.unexplained_ms(take.nearest(lags, 0.0)?)))
        .unwrap_or(0.0);
    let chosen = each().map(|(take, lags)| match lags {
        Ok(lags) => take.nearest(lags, usual_ms).map_or(Lag::NoMatch, Lag::Samples),
        Err(unknown) => *unknown,
    });
    chosen.collect()
}

fn unknown_lag(take: &Take, source: &SourceWav, lag: Lag) -> Option<Finding> {
    let name = Printable(&source.name);
    let finding = match lag {
        Lag::Samples(_) | Lag::Silent => return None,
        Lag::NoMatch => {
            let reach = duration(lag::REACH_SAMPLES as f64, take.rate);
            let message = format!("{name} does not match the stem at any lag within {reach}");
            Finding::warning(Rule::SourceMismatch, message)
                .fix("give the files that were encoded, in the order of the stems")
        }
        Lag::Ambiguous => {
            let message = format!("{name} is so steady that it matches the stem at several lags");
            Finding::note(Rule::SourceMismatch, message)
                .fix("nothing: so steady a sound has no timing to lose")
        }
    };
    Some(
        finding.in_track(take.track).in_stem(take.stem).effect("unknown: its sync was not checked"),
    )
}

fn stem_offset(takes: &[Take], lags: &[Lag]) -> Option<Finding> {
    let known = Vec::from_iter(takes.iter().zip(lags).filter_map(|(take, lag)| {
        let &Lag::Samples(samples) = lag else { return None };
        Some((take, samples, take.unexplained_ms(samples)))
    }));
    let mut sorted_ms = Vec::from_iter(known.iter().map(|&(_, _, ms)| ms));
    sorted_ms.sort_by(f64::total_cmp);
    if sorted_ms.last()? - sorted_ms[0] <= TOLERANCE_MS {
        return None;
    }
    let usual_ms = sorted_ms[(sorted_ms.len() - 1) / 2];
    let offsets = known.iter().map(|&(take, _, ms)| (take, ms - usual_ms));
    let (odd, offset_ms) = offsets.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
    let samples = offset_ms.abs() * f64::from(odd.rate) / 1000.0;
    let way = if offset_ms > 0.0 { "late" } else { "early" };
    let message = format!(
        "it is {} ({samples:.0} samples) {way}: the stems lag their sources by {} samples",
        duration(samples, odd.rate),
        listed(known.iter().map(|&(_, samples, _)| samples))
    );
    Some(
        Finding::error(Rule::StemOffset, message)
            .in_track(odd.track)
            .in_stem(odd.stem)
            .effect("the stems play out of time with each other")
            .fix("encode every stem with the same encoder and the same options"),
    )
}

pub(super) fn not_compared(message: String) -> Finding {
    Finding::warning(Rule::SourceMismatch, message)
        .effect("unknown: the stems' sync was not checked")
        .fix("mend the track first")
}
