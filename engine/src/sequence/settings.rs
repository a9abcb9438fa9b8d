//! What a game chooses before a sequence begins.

use crate::sequence::DEFAULT_SEED;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SequenceSettings {
    pub seed: u32,
    /// Set before the first command runs.
    pub variables: Vec<(u8, i16)>,
    /// The notes are released at the end of this many passes. `None` plays as the console does.
    pub passes: Option<u32>,
    /// The caller stops it after a time of its own, so only a repeat of notes ends a pass.
    pub is_timed: bool,
}

impl Default for SequenceSettings {
    fn default() -> Self {
        Self { seed: DEFAULT_SEED, variables: Vec::new(), passes: None, is_timed: false }
    }
}
