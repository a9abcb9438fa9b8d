//! The two ways of streaming a sound.

/// How MPEG tracks are streamed. Every other codec sounds the same both ways.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Streaming {
    /// Every start, seek and wrap lands on its sample.
    #[default]
    Exact,
    /// As FMOD Ex 4.44 streams an FSB4 bank, faults included: seeks and wraps may land off their
    /// sample, and stems may change places. Positions and events follow the sample that FMOD
    /// believes it is at. For FMOD's sound at another rate, also choose
    /// [`Resampler::Linear`](crate::Resampler).
    Fmod,
}
