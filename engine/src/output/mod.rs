//! Plays an engine in real time.
//!
//! ```text
//! mixer thread              device's thread        supervisor thread
//! Renderer::render --Ring--> Feed::fill             opens the card, watches it, reopens it
//! ```

mod callback_size;
#[cfg_attr(not(feature = "cpal"), path = "no_card.rs")]
mod card;
pub(crate) mod config;
mod feed;
mod link;
mod mixer;
mod null;
pub(crate) mod player;
pub(crate) mod scheduling;
mod worker;

pub use card::devices;
