//! What a game chooses before a sequence begins.

use crate::sequence::DEFAULT_SEED;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SequenceSettings {
    pub seed: u32,
    /// Set before the first command runs.
    pub variables: Vec<(u8, i16)>,
    /// The notes are released at the end of this many passes. `None` plays as the console does.
    pub passes: Option<u32>,
    /// Whether the caller stops the sequence after a fixed time. If so, only a loop that repeats
    /// notes ends a pass.
    pub is_timed: bool,
}

impl Default for SequenceSettings {
    fn default() -> Self {
        Self { seed: DEFAULT_SEED, variables: Vec::new(), passes: None, is_timed: false }
    }
}
