//! How long a track is.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    /// In samples. It shrinks if indexing finds that the data ends early.
    Known(u64),
    /// Only playing finds the end, and there may be none. Such a track does its own looping.
    Unknown,
}

impl Length {
    pub(crate) fn known(self) -> Option<u64> {
        match self {
            Self::Known(samples) => Some(samples),
            Self::Unknown => None,
        }
    }

    /// Whether `sample` is known to lie beyond the track.
    pub(crate) fn ends_by(self, sample: u64) -> bool {
        self.known().is_some_and(|samples| sample >= samples)
    }

    /// How many of the `wanted` samples from `start` on are not beyond the track.
    pub(crate) fn limit(self, start: u64, wanted: u64) -> u64 {
        self.known().map_or(wanted, |samples| samples.saturating_sub(start).min(wanted))
    }
}
