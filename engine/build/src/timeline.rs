//! Where the music lies in a track, so that FMOD loops it exactly.
//!
//! FMOD wraps an MPEG stream only at the end of a frame. It drops none of the decoder's lead-in,
//! which is silent when play begins and belongs to the loop's end after a wrap to sample 0.

use fsbplay_engine::LoopPoints;

use crate::encode::Encoding;
use crate::encode::mp3::{DELAY_SAMPLES, FRAME_SAMPLES};
use crate::error::{Error, Result};
use crate::marks::{Body, longest};
use crate::options::{Fit, Options};
use crate::source::Source;

pub(crate) const MAX_STRETCH_CENTS: f64 = 10.0;
/// An exact loop starts this far behind the tail. Nearer, its first frames would still hold coding
/// noise from the intro or the first pass, which the end of the loop does not lead into.
const SETTLING_SAMPLES: u64 = 2 * FRAME_SAMPLES;
/// FMOD seeks by a track's bytes over its frames. With fewer frames, up to 31 bytes of padding
/// would raise that mean; and under 400 ms FMOD decodes a track only once.
const MIN_EXACT_SAMPLES: u64 = 32 * FRAME_SAMPLES;

/// Where the sources lie in a track.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Timeline {
    /// The track's rate in Hz.
    pub rate: u32,
    /// The track's length.
    pub samples: u64,
    /// `None` if it plays once.
    pub loop_points: Option<LoopPoints>,
    /// Where the sources begin.
    pub first_sample: u64,
    /// The music's length over its length in the sources. Second `t` of the sources is at sample
    /// `first_sample + t * rate * stretch`.
    pub stretch: f64,
    pub(crate) repeat: Option<Repeat>,
}

/// How the body repeats in the track.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Repeat {
    pub body: Body,
    /// The body's length in the track.
    pub period: u64,
    /// Under [`Fit::Stretch`] the body also repeats before the first sample.
    pub fit: Fit,
}

impl Timeline {
    pub(crate) fn once(sources: &[Source], encoding: Encoding) -> Self {
        let (rate, source) = (encoding.rate, longest(sources));
        let music = (source.samples * u64::from(rate)).div_ceil(source.rate().into());
        let (first_sample, samples) = match encoding.is_mp3() {
            true => (DELAY_SAMPLES, (DELAY_SAMPLES + music).next_multiple_of(FRAME_SAMPLES)),
            false => (0, music),
        };
        Self { rate, samples, loop_points: None, first_sample, stretch: 1.0, repeat: None }
    }

    pub(crate) fn looping(
        options: &Options,
        sources: &[Source],
        encoding: Encoding,
    ) -> Result<Self> {
        let (body, first, rate) = (Body::find(options, sources)?, &sources[0], encoding.rate);
        let (span, path) = (body.samples_in(first), first.path.clone());
        let fit = match options.fit {
            Some(Fit::Stretch) if span.start > 0 => {
                return Err(Error::StretchWithIntro { path, start: first.timestamp(body.start) });
            }
            Some(fit) => fit,
            None if span.start > 0 || options.intro.is_some() => Fit::Exact,
            None => Fit::Stretch,
        };
        let is_stretched = fit == Fit::Stretch && encoding.is_mp3();
        let unit = if is_stretched { FRAME_SAMPLES } else { 1 };
        let true_period =
            (span.end - span.start) as f64 * f64::from(rate) / f64::from(first.rate());
        let period = ((true_period / unit as f64).round() as u64 * unit).max(unit).max(2);
        let stretch = period as f64 / true_period;
        if is_stretched && cents(stretch).abs() > MAX_STRETCH_CENTS {
            return Err(Error::StretchTooLarge { path, cents: cents(stretch).abs() });
        }

        let (first_sample, samples) = match (fit, encoding.is_mp3()) {
            // Rotated by a frame, so that the silent lead-in does not swallow the opening.
            (Fit::Stretch, true) => (FRAME_SAMPLES, period),
            (Fit::Stretch, false) => (0, period),
            (Fit::Exact, true) => {
                let least = DELAY_SAMPLES + unrolled(body, period, sources) + SETTLING_SAMPLES;
                (DELAY_SAMPLES, least.next_multiple_of(FRAME_SAMPLES).max(MIN_EXACT_SAMPLES))
            }
            (Fit::Exact, false) => (0, unrolled(body, period, sources)),
        };
        let loop_points = Some(LoopPoints::new(samples - period, samples - 1));
        let repeat = Some(Repeat { body, period, fit });
        Ok(Self { rate, samples, loop_points, first_sample, stretch, repeat })
    }

    /// How far the pitch moves, in hundredths of a semitone. Above 0 it is higher.
    pub fn cents(&self) -> f64 {
        cents(self.stretch)
    }

    /// The track's sample for a time in the sources. The end of a stretched loop comes round to
    /// the start of the track.
    pub fn sample_at(&self, seconds: f64) -> u64 {
        let sample = (seconds * f64::from(self.rate) * self.stretch).round() as u64;
        match self.repeat {
            Some(Repeat { fit: Fit::Stretch, period, .. }) => (self.first_sample + sample) % period,
            _ => (self.first_sample + sample).min(self.samples - 1),
        }
    }
}

fn cents(stretch: f64) -> f64 {
    1200.0 * libm::log2(stretch.recip())
}

/// The track's samples for the intro, the body and the longest tail. From there on it repeats.
fn unrolled(body: Body, period: u64, sources: &[Source]) -> u64 {
    let end_of = |source: &Source| {
        let span = body.samples_in(source);
        let end = u128::from(source.samples.max(span.end)) * u128::from(period);
        end.div_ceil((span.end - span.start).into()) as u64
    };
    sources.iter().map(end_of).fold(period, u64::max)
}
