//! Estimates by how much a stem was made longer or shorter than its source.
//!
//! A stretch shifts the spectrum along a logarithmic axis, whatever the lag, and that gives a first
//! value. Short probes then follow the lag through the stem, and its drift gives the exact one.

use std::f32::consts::FRAC_PI_2;

use realfft::RealFftPlanner;

use crate::base::error::Result;
use crate::check::sync::correlate;
use crate::check::sync::correlate::{SIZES_AGREE, dot, energy};
use crate::check::sync::signal::Signal;
use crate::check::sync::wav::SourceStem;

/// The largest stretch that is looked for. 44.1 kHz taken for 48 is 147 cents.
const MOST_CENTS: f64 = 160.0;
/// The opening whose spectra are compared: 4 s at 44.1 kHz.
const OPENING_SAMPLES: u64 = 180_000;
const SHORTEST_OPENING_SAMPLES: usize = 2048;
/// The band that is compared, in cycles per sample: 43 Hz to 11 kHz at 44.1 kHz.
const BAND: [f64; 2] = [1.0 / 1024.0, 0.25];
/// The bins to each side whose mean is the spectrum's outline, which is left out.
const OUTLINE_BINS: usize = 32;
const LONGEST_PROBE_SAMPLES: usize = 8192;
/// How far to each side of its predicted place a probe is looked for.
const PROBE_REACH: usize = 256;
/// The probes in the opening, and the fewest in the whole stem.
const PROBES: usize = 8;
/// A probe is found where its normalised correlation reaches this.
const LEAST_CORRELATION: f64 = 0.7;
/// Peaks that correlate within this of each other are cycles of a tone, and the nearest is taken.
const EQUAL_CORRELATION: f64 = 0.005;
/// Less drift from end to end is no stretch.
const LEAST_DRIFT_SAMPLES: f64 = 2.0;

/// The stem's length over that of the source, if they seem to differ. `rate` is the stem's.
pub(super) fn estimate(stem: &Signal, wav: &SourceStem, rate: u32) -> Result<Option<f64>> {
    let source = wav.signal(rate);
    // From here on, places in the source count samples at the stem's rate.
    let next_sound = |place: f64| {
        wav.next_sound((place * source.step()) as u64).map(|frame| frame as f64 / source.step())
    };
    let Some(first) = next_sound(0.0) else { return Ok(None) };
    let span = stem.len().min(source.len()).saturating_sub(first as u64);
    let opening = span.min(OPENING_SAMPLES) as usize;
    if opening < SHORTEST_OPENING_SAMPLES {
        return Ok(None);
    }
    let of_stem = stem.excerpt(first, opening)?;
    let stretch = by_spectrum(&of_stem, &source.excerpt(first, opening)?);

    let of_source = source.stretched(stretch).excerpt(first * stretch, opening)?;
    let reach = opening as isize / 2;
    let sums = correlate::of_excerpts(&of_stem, &of_source, -reach..reach);
    let peak = largest(sums.iter().map(|sum| sum.abs()));
    let (polarity, lag) = (f64::from(sums[peak].signum()), (peak as isize - reach) as f64);
    let mut line = Line { stretch, lag: first + lag - first * stretch };

    let probe_samples = (opening / PROBES).min(LONGEST_PROBE_SAMPLES);
    let (mut points, mut next) = (Vec::new(), Some(first));
    while let Some(place) = next.filter(|&place| line.at(place) < stem.len() as f64) {
        let stretched = source.stretched(line.stretch);
        let probe = stretched.excerpt(place * source.step() / stretched.step(), probe_samples)?;
        let start = line.at(place).round() - PROBE_REACH as f64;
        let around = stem.excerpt(start, probe_samples + 2 * PROBE_REACH)?;
        if let Some(offset) = locate(&probe, &around, polarity) {
            let half = probe_samples as f64 / 2.0;
            points.push((place + half / line.stretch, start + offset + half));
            line = Line::through(&points).unwrap_or(line);
        }
        // Extrapolates the line no further than the length already measured.
        let [least, most] = [opening as f64, span as f64].map(|samples| samples / PROBES as f64);
        next = next_sound(place + ((place - first) / 2.0).clamp(least, most));
    }
    let stretch = Line::through(&points).map(|line| line.stretch);
    Ok(stretch.filter(|stretch| (stretch - 1.0).abs() * span as f64 >= LEAST_DRIFT_SAMPLES))
}

/// Positive for a stem that is longer, and so lower.
pub(super) fn cents(stretch: f64) -> f64 {
    1200.0 * libm::log2(stretch)
}

/// The stretch at which the spectra of two excerpts of one length agree best.
fn by_spectrum(stem: &[f32], source: &[f32]) -> f64 {
    // Half a bin, at the top of the band.
    let log_step = 0.5 / (BAND[1] * stem.len() as f64);
    let reach = (MOST_CENTS / cents(libm::exp(log_step))) as isize;
    let [stem, source] = [stem, source].map(|samples| fine_structure(samples, log_step));
    let sums = correlate::of_excerpts(&source, &stem, -reach..reach + 1);
    let shift = largest(sums.into_iter()) as isize - reach;
    libm::exp(shift as f64 * log_step)
}

/// The spectrum less its outline, at frequencies whose logarithms are `log_step` apart.
fn fine_structure(samples: &[f32], log_step: f64) -> Vec<f32> {
    let size = (2 * samples.len()).next_power_of_two();
    let fft = RealFftPlanner::new().plan_fft_forward(size);
    let (mut padded, mut bins) = (fft.make_input_vec(), fft.make_output_vec());
    // A short taper, since a hit has most of its sound at its start.
    let taper_samples = samples.len() as f32 / 50.0;
    for (n, (padded, sample)) in padded.iter_mut().zip(samples).enumerate() {
        let inside = (n.min(samples.len() - 1 - n) as f32 / taper_samples).min(1.0);
        *padded = sample * libm::sinf(FRAC_PI_2 * inside).powi(2);
    }
    fft.process(&mut padded, &mut bins).expect(SIZES_AGREE);

    // Compressed and tilted, so that one loud bass note does not decide alone.
    let levels =
        Vec::from_iter(bins.iter().enumerate().map(|(n, it)| (it.norm() * n as f32).sqrt()));
    let detail = Vec::from_iter((0..size / 2 - OUTLINE_BINS).map(|bin| {
        let around = &levels[bin.saturating_sub(OUTLINE_BINS)..=bin + OUTLINE_BINS];
        levels[bin] - around.iter().sum::<f32>() / around.len() as f32
    }));
    let steps = (libm::log(BAND[1] / BAND[0]) / log_step) as usize;
    let at_step = |step: usize| {
        let bin = BAND[0] * libm::exp(step as f64 * log_step) * size as f64;
        let (below, above) = (detail[bin as usize], detail[bin as usize + 1]);
        below + (above - below) * bin.fract() as f32
    };
    (0..steps).map(at_step).collect()
}

fn largest(values: impl Iterator<Item = f32>) -> usize {
    values.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}

/// Where `probe` begins in `around`, to a fraction of a sample.
fn locate(probe: &[f32], around: &[f32], polarity: f64) -> Option<f64> {
    let (own, mut other) = (energy(probe), energy(&around[..probe.len()]));
    let correlations = Vec::from_iter(around.windows(probe.len() + 1).map(|window| {
        let correlation = polarity * dot(probe, window) / (own * other).sqrt();
        other += f64::from(window[probe.len()]).powi(2) - f64::from(window[0]).powi(2);
        correlation
    }));
    let peaks = correlations.windows(3).enumerate().filter_map(|(index, near)| {
        let (slope, curve) = ((near[2] - near[0]) / 2.0, near[0] - 2.0 * near[1] + near[2]);
        let is_peak = near[1] > near[0] && near[1] >= near[2] && near[1] >= LEAST_CORRELATION;
        // The vertex of the parabola through the three.
        (is_peak && curve.is_finite())
            .then(|| ((index + 1) as f64 - slope / curve, near[1] - slope * slope / (2.0 * curve)))
    });
    let best = peaks.clone().map(|(_, height)| height).reduce(f64::max)?;
    let places = peaks.filter(|&(_, height)| height >= best - EQUAL_CORRELATION).map(|it| it.0);
    let distance = |place: &f64| (place - PROBE_REACH as f64).abs();
    places.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// Where each place of the source is in the stem.
#[derive(Clone, Copy)]
struct Line {
    stretch: f64,
    lag: f64,
}

impl Line {
    /// The Theil-Sen line, which a few misplaced probes do not move. Distant pairs count for more.
    fn through(points: &[(f64, f64)]) -> Option<Self> {
        if points.len() < 3 {
            return None;
        }
        let pairs = (0..points.len()).flat_map(|n| points[..n].iter().map(move |a| (a, points[n])));
        let stretch = weighted_median(pairs.map(|(a, b)| ((b.1 - a.1) / (b.0 - a.0), b.0 - a.0)))?;
        let lag = weighted_median(points.iter().map(|point| (point.1 - stretch * point.0, 1.0)))?;
        (cents(stretch).abs() <= MOST_CENTS).then_some(Self { stretch, lag })
    }

    fn at(self, place: f64) -> f64 {
        self.lag + self.stretch * place
    }
}

fn weighted_median(values: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = values.iter().map(|(_, weight)| weight).sum::<f64>() / 2.0;
    values.into_iter().find_map(|(value, weight)| {
        left -= weight;
        (left <= 0.0).then_some(value)
    })
}
