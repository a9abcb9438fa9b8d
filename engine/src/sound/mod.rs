//! Banks and the sounds in them.
//!
//! A [`Bank`](crate::Bank) is an opened container. It gives each track as a
//! [`Sound`](crate::Sound), which holds the data that all voices of that track share. Opening
//! either waits for the disk, so the audio thread must not do it.

pub(crate) mod bank;
mod callback;
pub(crate) mod defaults;
mod fmod;
pub(crate) mod handle;
pub(crate) mod looping;
mod names;
pub(crate) mod open;
pub(crate) mod open_track;
mod samples;
pub(crate) mod streaming;
