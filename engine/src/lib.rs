//! A real-time engine for game sound: FMOD's FSB banks, the Wii's BRSAR, and loose audio files.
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

// The layers, in order. Each imports only from those before it.
mod base;

mod dsp;

mod codec;

mod format;

mod sequence;

mod stream;

mod sound;

mod mix;

mod load;

mod control;

pub mod wii;

mod output;

pub mod export;

pub mod pack;

pub mod check;

pub use base::error::{Error, InvalidKind, Result};
pub use base::limits::MAX_GAIN;
pub use base::text::{Printable, Timestamp, counted, index_ranges};
pub use base::warning::Warning;
pub use codec::mpeg::decoder::MpegDecoder;
pub use control::config::Config;
pub use control::engine::{Engine, Stats};
pub use control::group::Group;
pub use control::monitor::Monitor;
pub use control::offline::Offline;
pub use control::play::Play;
pub use control::stems::Stem;
pub use control::timing::Seam;
pub use control::voice::Voice;
pub use dsp::level::decibels;
pub use dsp::resample::Resampler;
pub use dsp::rolloff::Rolloff;
pub use format::game::GameChoices;
pub use format::info::{
    Audio, Codec, Format, Layout, LoopMode, LoopPoints, StartpointInfo, TrackInfo, TrackKind,
};
pub use format::mus::{MusicSettings, StemSettings};
pub use mix::clock::OutputClock;
pub use mix::command::When;
pub use mix::emitter::Cone;
pub use mix::event::{EndReason, Event, EventKind, VoiceId};
pub use mix::renderer::Renderer;
pub use mix::space::{Listener, Space};
pub use mix::speakers::Speakers;
pub use mix::timeline::Progress;
pub use output::config::{Device, DeviceInfo, PlayerConfig};
pub use output::player::Player;
pub use output::scheduling::Scheduling;
pub use sound::bank::Bank;
pub use sound::defaults::Defaults;
pub use sound::handle::{Position, Sound};
pub use sound::looping::Looping;
pub use sound::open::OpenOptions;
pub use sound::streaming::Streaming;

pub use output::devices;

/// Compiles the Rust in the guide to embedding.
#[cfg(doctest)]
#[doc = include_str!("../embedding.md")]
struct Guide;

/// Compiles the Rust in the guide to a game's sound.
#[cfg(doctest)]
#[doc = include_str!("../game-sound.md")]
struct GameGuide;
