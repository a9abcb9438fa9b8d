//! Cross-correlation: of two excerpts in memory, and of two whole signals of any length.

use std::iter::zip;
use std::ops::Range;

use realfft::RealFftPlanner;

use crate::base::error::Result;
use crate::check::sync::signal::{Reader, Signal};

pub(super) const SIZES_AGREE: &str = "the buffers were made by the plan";

pub(super) fn dot(a: &[f32], b: &[f32]) -> f64 {
    zip(a, b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

pub(super) fn energy(samples: &[f32]) -> f64 {
    dot(samples, samples)
}

/// The sum of `a[n + lag] * b[n]` for each of `lags`.
pub(super) fn of_excerpts(a: &[f32], b: &[f32], lags: Range<isize>) -> Vec<f32> {
    let reach = lags.start.unsigned_abs().max(lags.end.unsigned_abs());
    let size = (a.len().max(b.len()) + reach).next_power_of_two().max(2);
    let mut sums = summed_blocks(size, 1, |a_block, b_block| {
        a_block[..a.len()].copy_from_slice(a);
        b_block[..b.len()].copy_from_slice(b);
        Ok::<_, std::convert::Infallible>(())
    })
    .unwrap_or_else(|never| match never {});
    sums.rotate_left(lags.start.rem_euclid(size as isize) as usize);
    sums.truncate(lags.len());
    sums
}

/// The sum of `stem[n + lag] * source[n]` for each lag from `-reach` to `reach`. Reads both to
/// their ends.
pub(super) fn of_signals<'a>(
    stem: &mut Meter<'a>,
    source: &mut Meter<'a>,
    reach: usize,
) -> Result<Vec<f32>> {
    let block = 2 * reach;
    let blocks = source.len.min(stem.len + reach as u64).div_ceil(block as u64);
    // A block of the source meets the stem from `reach` before it to `reach` after it.
    let mut overlap = vec![0.0; block];
    stem.fill(&mut overlap[reach..])?;
    let mut sums = summed_blocks(2 * block, blocks, |of_stem, of_source| {
        of_stem[..block].copy_from_slice(&overlap);
        stem.fill(&mut overlap)?;
        of_stem[block..].copy_from_slice(&overlap);
        source.fill(&mut of_source[..block])
    })?;
    for meter in [stem, source] {
        while meter.position < meter.len {
            meter.fill(&mut overlap)?;
        }
    }
    sums.truncate(block + 1);
    Ok(sums)
}

/// The circular correlations of `count` pairs of blocks, added up. `next` writes into silence.
fn summed_blocks<E>(
    size: usize,
    count: u64,
    mut next: impl FnMut(&mut [f32], &mut [f32]) -> Result<(), E>,
) -> Result<Vec<f32>, E> {
    let forward = RealFftPlanner::<f32>::new().plan_fft_forward(size);
    let [mut a, mut b] = [(); 2].map(|()| forward.make_input_vec());
    let [mut of_a, mut of_b, mut sum] = [(); 3].map(|()| forward.make_output_vec());
    for _ in 0..count {
        a.fill(0.0);
        b.fill(0.0);
        next(&mut a, &mut b)?;
        forward.process(&mut a, &mut of_a).expect(SIZES_AGREE);
        forward.process(&mut b, &mut of_b).expect(SIZES_AGREE);
        for (sum, (a, b)) in zip(&mut sum, zip(&of_a, &of_b)) {
            *sum += a * b.conj() / size as f32;
        }
    }
    drop((forward, b, of_a, of_b));
    (sum[0].im, sum[size / 2].im) = (0.0, 0.0);
    RealFftPlanner::new().plan_fft_inverse(size).process(&mut sum, &mut a).expect(SIZES_AGREE);
    Ok(a)
}

/// Reads a signal, and keeps its running energy at the places where an overlap may begin or end.
pub(super) struct Meter<'a> {
    pub reader: Reader<'a>,
    pub len: u64,
    pub total: f64,
    position: u64,
    muted: u64,
    /// Ranges of samples, and the energy before each sample of them.
    kept: [(Range<u64>, Vec<f64>); 2],
}

impl<'a> Meter<'a> {
    /// The first `muted` samples are read as silence.
    pub(super) fn new(signal: &Signal<'a>, muted: u64, kept: [Range<u64>; 2]) -> Result<Self> {
        let (reader, len) = (signal.reader(0)?, signal.len());
        let kept = kept.map(|range| {
            let count = range.end.min(len).saturating_sub(range.start);
            (range, Vec::with_capacity(count as usize))
        });
        Ok(Self { reader, len, total: 0.0, position: 0, muted, kept })
    }

    fn fill(&mut self, out: &mut [f32]) -> Result<()> {
        self.reader.fill(out)?;
        for (position, sample) in zip(self.position..self.len, &mut *out) {
            if position < self.muted {
                *sample = 0.0;
            }
            for (range, energies) in &mut self.kept {
                if range.contains(&position) {
                    energies.push(self.total);
                }
            }
            self.total += f64::from(*sample).powi(2);
        }
        self.position += out.len() as u64;
        Ok(())
    }

    /// The energy of so many `samples` from `start`. Each end is in a kept range, or is the
    /// signal's.
    pub(super) fn within(&self, start: u64, samples: u64) -> f64 {
        let before = |position: u64| {
            let mut kept = self.kept.iter().filter(|(range, _)| range.contains(&position));
            kept.find_map(|(range, energies)| energies.get((position - range.start) as usize))
                .map_or(self.total, |&energy| energy)
        };
        before(start + samples) - before(start)
    }
}
