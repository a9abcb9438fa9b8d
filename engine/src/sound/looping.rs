//! How often a sound is played round its loop.

use crate::base::error::{Error, InvalidKind, Result};

/// How often a voice goes round its loop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Looping {
    /// Straight through to the end of the track.
    Off,
    /// Until it is stopped.
    Forever,
    /// Reach the loop's end this many times, then run on to the end of the track. 1 never wraps.
    Passes(u32),
}

impl Looping {
    /// The number of passes, or `None` for an endless loop.
    pub(crate) fn passes(self) -> Result<Option<u32>> {
        match self {
            Self::Off => Ok(Some(1)),
            Self::Forever => Ok(None),
            Self::Passes(0) => {
                Err(Error::invalid(InvalidKind::OutOfRange, "a loop's passes must be at least 1"))
            }
            Self::Passes(passes) => Ok(Some(passes)),
        }
    }
}
