//! The result of negotiating with a sound card.

use cpal::{SampleFormat, StreamConfig};

/// How a card is to be opened.
#[derive(Clone, Copy)]
pub(super) struct StreamSettings {
    pub stream: StreamConfig,
    pub format: SampleFormat,
    /// The hardware's rate, if opening it will change that for every program.
    pub rate_to_restore: Option<u32>,
}
