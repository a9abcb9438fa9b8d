//! A real-time engine for game sound banks: FMOD's FSB4 and FSB3, and the Wii's BRSAR.
//!
//! ```no_run
//! use fsbplay_engine::{Bank, Play, Player, PlayerConfig};
//!
//! let song = Bank::open("song.fsb")?.game_sound()?;
//! let player = Player::open(PlayerConfig::new())?;
//! let voice = player.play(&song, Play::as_game(&song).startpoint(3))?;
//! player.wait(&voice);
//! # Ok::<(), fsbplay_engine::Error>(())
//! ```
//!
//! A [`Bank`] holds tracks, and gives each as a [`Sound`]. An [`Engine`] plays a sound as a
//! [`Voice`], in the way that a [`Play`] says. Its [`Renderer`] makes the samples: on a sound card
//! inside a [`Player`], in your own audio callback, or as fast as it can inside an [`Offline`].
//!
//! A *sample* is a place in a sound, at the sound's rate. A *frame* is a time on the engine's clock:
//! one value for each speaker. Every index counts from 0.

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
pub use output::{Device, DeviceInfo, Player, PlayerConfig, Scheduling, devices};
pub use text::{Printable, Timestamp};
pub use warning::Warning;

/// Compiles the Rust in the guide to embedding.
#[cfg(doctest)]
#[doc = include_str!("../embedding.md")]
struct Guide;
