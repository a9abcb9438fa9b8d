//! The label that ties a loader's cursor to the command that is waiting for it.

/// What a cursor was prepared for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cue {
    Start,
    /// The voice's jumps are numbered, since a later one replaces one that still waits.
    Jump(u64),
    /// A jump that is to be made [now](crate::When::Now). Only another such replaces it.
    Seek(u64),
    LoopStart,
}

impl Cue {
    /// Tells it from the voice's other starts and jumps.
    pub(super) fn number(self) -> Option<u64> {
        match self {
            Self::Start => Some(0),
            Self::Jump(number) | Self::Seek(number) => Some(number),
            Self::LoopStart => None,
        }
    }
}
