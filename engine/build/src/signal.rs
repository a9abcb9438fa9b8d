//! A stem as a function of the track's sample number, which any thread can render any part of.
//!
//! The source is added to itself once for each pass of the loop, so its tail rings on over the
//! next pass. That sum is then resampled, and so has no seam for the filter to ring at.

use std::ops::Range;

use crate::error::Result;
use crate::options::Fit;
use crate::resample::Resampler;
use crate::source::{Planes, Source};
use crate::timeline::Timeline;

/// One or two channels of a source.
#[derive(Clone)]
pub(crate) struct Stem<'a> {
    pub source: &'a Source,
    pub channels: Range<usize>,
}

/// One or two channels of a track.
pub(crate) struct Signal<'a> {
    stem: Stem<'a>,
    channels: usize,
    gain: f32,
    first_sample: i64,
    /// The body in the source's samples, and how it repeats.
    repeat: Option<(Range<i64>, Fit)>,
    resampler: Option<Resampler>,
}

impl<'a> Signal<'a> {
    pub(crate) fn new(stem: Stem<'a>, channels: usize, timeline: &Timeline, gain: f32) -> Self {
        let source = stem.source;
        let (repeat, input, output) = match timeline.repeat {
            Some(repeat) => {
                let Range { start, end } = repeat.body.samples_in(source);
                (Some((start as i64..end as i64, repeat.fit)), end - start, repeat.period)
            }
            None => (None, source.rate().into(), timeline.rate.into()),
        };
        let lower_rate = source.rate().min(timeline.rate);
        let resampler = (input != output).then(|| Resampler::new(input, output, lower_rate));
        Self { stem, channels, gain, first_sample: timeline.first_sample as i64, repeat, resampler }
    }

    /// These samples of the track. They may lie outside it, where an encoder looks back and ahead.
    pub(crate) fn render(&self, samples: Range<i64>) -> Result<Planes> {
        let music = samples.start - self.first_sample..samples.end - self.first_sample;
        let mut planes = match &self.resampler {
            Some(resampler) => {
                resampler.resample(&self.passes(resampler.input_for(&music))?, music)
            }
            None => self.passes(music)?,
        };
        if let ([left, right], 1) = (&mut planes[..], self.channels) {
            left.iter_mut().zip(right).for_each(|(left, right)| *left = left.midpoint(*right));
        }
        planes.resize(self.channels, planes[0].clone());
        planes.iter_mut().flatten().for_each(|sample| *sample *= self.gain);
        Ok(planes)
    }

    /// The sum of every pass, in the source's samples.
    fn passes(&self, range: Range<i64>) -> Result<Planes> {
        let (len, end) = (range.end - range.start, self.stem.source.samples as i64);
        let mut sum = vec![vec![0.0; len as usize]; self.stem.channels.len()];
        let first_pass = overlap(&range, 0..end);
        add(&mut sum, first_pass.start - range.start, &self.read(first_pass)?, 0..usize::MAX);

        let Some((body, fit)) = self.repeat.clone() else { return Ok(sum) };
        let period = body.end - body.start;
        // A short loop has many passes in the range, and is read once for them all.
        let whole = (end - body.start < len).then(|| self.read(body.start..end)).transpose()?;
        let passes = (range.start - end).div_euclid(period)..=range.end.div_euclid(period);
        for pass in passes.filter(|&pass| pass > 0 || pass < 0 && fit == Fit::Stretch) {
            let shift = pass * period;
            let part = overlap(&(range.start - shift..range.end - shift), body.start..end);
            let at = part.start + shift - range.start;
            match &whole {
                _ if part.is_empty() => {}
                Some(whole) => {
                    let [start, end] = [part.start, part.end].map(|n| (n - body.start) as usize);
                    add(&mut sum, at, whole, start..end);
                }
                None => add(&mut sum, at, &self.read(part)?, 0..usize::MAX),
            }
        }
        Ok(sum)
    }

    /// No planes if the range is empty.
    fn read(&self, range: Range<i64>) -> Result<Planes> {
        if range.is_empty() {
            return Ok(Vec::new());
        }
        self.stem.source.read(self.stem.channels.clone(), range.start as u64..range.end as u64)
    }
}

fn overlap(a: &Range<i64>, b: Range<i64>) -> Range<i64> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// Adds as much of `part` as `planes` has to `sum`, from sample `at` on.
fn add(sum: &mut Planes, at: i64, planes: &Planes, part: Range<usize>) {
    for (sum, plane) in sum.iter_mut().zip(planes) {
        let samples = &plane[part.start..part.end.min(plane.len())];
        sum[at as usize..].iter_mut().zip(samples).for_each(|(sum, sample)| *sum += sample);
    }
}
