//! The label that ties a loader's cursor to the command that is waiting for it.

/// What a cursor was prepared for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cue {
    Start,
    /// A scheduled jump. Jumps are numbered, because a later one replaces one that is still
    /// waiting.
    Jump(u64),
    /// A jump that is to be made [now](crate::When::Now). Only another seek replaces it.
    Seek(u64),
    LoopStart,
}

impl Cue {
    /// Identifies a start or a jump among those of its voice.
    pub(super) fn number(self) -> Option<u64> {
        match self {
            Self::Start => Some(0),
            Self::Jump(number) | Self::Seek(number) => Some(number),
            Self::LoopStart => None,
        }
    }
}
