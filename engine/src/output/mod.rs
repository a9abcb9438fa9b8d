//! Plays an engine in real time.
//!
//! ```text
//! mixer thread              device's thread        supervisor thread
//! Renderer::render --ring--> RingReader::take       opens the card, watches it, reopens it
//! ```

mod callback_size;
#[cfg_attr(not(feature = "cpal"), path = "no_card.rs")]
mod card;
pub(crate) mod config;
mod mixer;
mod null;
pub(crate) mod player;
mod reader;
pub(crate) mod scheduling;
mod shared;
mod worker;

pub use card::devices;
