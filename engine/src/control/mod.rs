//! The game's side of the engine: the handles that command the audio thread. Anything here may lock
//! and allocate, but no command waits for the disk or for the audio thread.

pub(crate) mod config;
pub(crate) mod engine;
pub(crate) mod group;
mod group_slot;
mod launch;
pub(crate) mod offline;
pub(crate) mod play;
pub(crate) mod playback;
mod queue;
mod shared;
pub(crate) mod stems;
pub(crate) mod timing;
pub(crate) mod voice;
mod voice_table;
