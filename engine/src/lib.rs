//! A real-time engine for game sound banks.

pub mod check;
mod codec;
mod control;
mod error;
pub mod export;
mod format;
mod mix;
mod output;
mod sequence;
mod simd;
mod source;
mod stream;
mod text;
mod warning;
pub mod wii;

pub use control::{
    Bank, Config, Engine, GameChoices, Group, Looping, Offline, OpenOptions, Play, Position, Sound,
    Stats, Stem, Voice,
};
pub use error::{Error, Result};
pub use format::{
    Audio, Codec, Format, Layout, LoopMode, LoopPoints, StartpointInfo, TrackInfo, TrackKind,
};
pub use mix::{
    EndReason, Event, EventKind, Listener, OutputClock, Progress, Renderer, Resampler, Rolloff,
    Speakers, VoiceId, When,
};
pub use output::{Device, DeviceInfo, Player, PlayerConfig, devices};
pub use text::{Printable, Timestamp};
pub use warning::Warning;

/// Compiles the Rust in the guide to embedding.
#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Guide;
