//! Sample-rate conversion from a track's rate to the output's. The phase is an integer fraction, so
//! it never drifts.

mod linear;
pub(crate) mod phase;
mod sinc;

use self::phase::{Phase, Points, Step};
use self::sinc::Kernel;
use crate::base::planes::Planes;

/// The interpolation used to convert a track's rate. Equal rates are never resampled.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resampler {
    /// A windowed sinc. At an output rate of 44 kHz or more it is flat and free of aliases up to
    /// 19 kHz, for up to 16 samples per output frame.
    #[default]
    Sinc,
    /// Linear interpolation, as in FMOD. It is cheaper, but dulls and aliases high frequencies.
    Linear,
}

/// What is fixed about one voice's resampling.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RateConversion {
    pub track_rate: u32,
    pub output_rate: u32,
    pub resampler: Resampler,
}

impl RateConversion {
    /// Samples per output frame.
    pub(crate) fn ratio(self, pitch: f32) -> f64 {
        f64::from(self.track_rate) * f64::from(pitch) / f64::from(self.output_rate)
    }

    pub(crate) fn step(self, pitch: f32) -> Step {
        Step::new(self.track_rate, self.output_rate, pitch)
    }

    /// The output frames that `samples` last, rounded up.
    pub(crate) fn frames_for(self, samples: u64, pitch: f32) -> u64 {
        self.step(pitch).frames_for(samples)
    }

    /// The filter for `pitch`. May allocate a table on first use, so never call it on the audio
    /// thread.
    pub(crate) fn filter(self, pitch: f32) -> Filter {
        match self.resampler {
            Resampler::Linear => Filter::Linear,
            Resampler::Sinc => Filter::Sinc(Kernel::for_ratio(self.ratio(pitch), self.output_rate)),
        }
    }

    /// For the audio thread: the result of [`filter`](Self::filter), if that has been called.
    pub(crate) fn built_filter(self, pitch: f32) -> Option<Filter> {
        match self.resampler {
            Resampler::Linear => Some(Filter::Linear),
            Resampler::Sinc => Kernel::built(self.ratio(pitch), self.output_rate).map(Filter::Sinc),
        }
    }

    /// For the audio thread: a filter for a pitch that only that thread knows, because it includes
    /// a Doppler shift. `None` until [`build_doppler_filters`] has been called.
    pub(crate) fn doppler_filter(self, pitch: f32) -> Option<Filter> {
        match self.resampler {
            Resampler::Linear => Some(Filter::Linear),
            Resampler::Sinc => {
                Kernel::coarse(self.ratio(pitch), self.output_rate).map(Filter::Sinc)
            }
        }
    }

    /// The largest [`Filter::reach`] at any pitch.
    pub(crate) fn max_reach(self) -> usize {
        match self.resampler {
            Resampler::Linear => linear::REACH,
            Resampler::Sinc => sinc::MAX_REACH,
        }
    }
}

/// Call it before a velocity is sent to the audio thread. The first call takes some milliseconds.
pub(crate) fn build_doppler_filters() {
    Kernel::build_coarse();
}

#[derive(Clone, Copy)]
pub(crate) enum Filter {
    Linear,
    Sinc(&'static Kernel),
}

impl Filter {
    /// Half the filter's length. The filter reads up to this many samples after the phase, and
    /// fewer before it.
    pub(crate) fn reach(self) -> usize {
        match self {
            Self::Linear => linear::REACH,
            Self::Sinc(kernel) => kernel.reach,
        }
    }

    /// Whichever of the two has the lower cutoff.
    pub(crate) fn narrower(self, other: Self) -> Self {
        match (self, other) {
            (Self::Sinc(ours), Self::Sinc(theirs)) if theirs.stretch > ours.stretch => other,
            _ => self,
        }
    }

    /// Fills `out` from `input`, beginning at `phase`.
    pub(crate) fn resample(self, input: &Planes, phase: Phase, step: Step, out: &mut Planes) {
        let mut points = Points { indices: [0; _], fractions: [0.0; _] };
        phase.find_points(step, out.len(), &mut points);
        let mut channels = out.each().enumerate().map(|(at, out)| (input.channel(at), out));
        while let Some((left, left_out)) = channels.next() {
            match channels.next() {
                Some((right, right_out)) => {
                    self.apply([left, right], phase, step, &points, [left_out, right_out]);
                }
                None => self.apply([left], phase, step, &points, [left_out]),
            }
        }
    }

    fn apply<const N: usize>(
        self,
        input: [&[f32]; N],
        phase: Phase,
        step: Step,
        points: &Points,
        out: [&mut [f32]; N],
    ) {
        match self {
            Self::Linear => linear::resample(input, points, out),
            Self::Sinc(kernel) => {
                kernel.resample(input, points, phase.stays_on(kernel.phases, step), out)
            }
        }
    }
}
