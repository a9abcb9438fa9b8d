//! The control side of the engine: the handles that a game uses to command the audio thread.
//!
//! [`Engine::play`](crate::Engine::play) checks a [`Play`](crate::Play) against its sound
//! (`timing`, `stems`), builds the whole voice on the caller's thread (`launch`), and sends it
//! through the command queue (`queue`). The [`Voice`](crate::Voice) handle sends later commands the
//! same way, and writes plain values to [cells](crate::mix::latest) that it also reads back.
//!
//! Code here may lock and allocate, but no command waits for the disk or for the audio thread.

pub(crate) mod config;
pub(crate) mod engine;
pub(crate) mod group;
mod group_slot;
mod labels;
mod launch;
pub(crate) mod monitor;
pub(crate) mod offline;
pub(crate) mod play;
pub(crate) mod playback;
mod queue;
mod scene;
mod shared;
pub(crate) mod stems;
pub(crate) mod timing;
pub(crate) mod voice;
mod voice_state;
mod voice_table;
