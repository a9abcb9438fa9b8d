//! The game's half of the engine: banks, sounds, and the handles that command the audio thread.
//! Anything here may lock and allocate, but only opening a bank or a sound waits for the disk.

mod bank;
mod config;
mod core;
mod engine;
mod game;
mod group;
mod launch;
mod length;
mod loader;
mod names;
mod offline;
mod open;
mod play;
mod roster;
mod sound;
mod stems;
mod valid;
mod voice;

pub use bank::Bank;
pub(crate) use bank::Contents;
pub use config::Config;
pub use engine::{Engine, Stats};
pub use game::GameChoices;
pub use group::Group;
pub use offline::Offline;
pub use open::OpenOptions;
pub use play::{Looping, Play, Position};
pub use sound::Sound;
pub use stems::Stem;
pub use voice::Voice;
