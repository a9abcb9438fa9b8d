//! Banks and the sounds in them. Opening either waits for the disk, so it is not for the audio thread.

pub(crate) mod bank;
mod fmod;
pub(crate) mod handle;
mod names;
pub(crate) mod open;
pub(crate) mod open_track;
mod samples;
pub(crate) mod streaming;
