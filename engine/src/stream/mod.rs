//! From a track's bytes to one stream of samples, with its loops and jumps spliced in.
//!
//! Readers are caches: a position always gives the same samples, however the reader came to it. So
//! preparing a [`Cursor`] off the audio thread saves that thread time, and never changes the sound.

mod blocks;
mod chunks;
mod conceal;
mod cursor;
mod index;
pub(crate) mod mpeg;
mod plan;
mod planes;
mod song;
mod splicer;
mod supply;
mod track;
mod transport;

pub(crate) use blocks::samples_held;
pub(crate) use cursor::{Cursor, Material};
pub(crate) use plan::Trigger;
pub(crate) use planes::Planes;
pub(crate) use song::{SongReader, song_samples};
pub(crate) use splicer::{Mark, Splicer};
pub(crate) use supply::{Holdings, Wants};
pub(crate) use track::Track;
pub(crate) use transport::{Course, Transport};

/// The bytes, or the index that finds them, are still on the disk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct NotYet;

/// How far a [`Splicer`] may be read ahead of what it has played, and still be spliced again.
pub(crate) const MAX_LOOK_AHEAD: usize = 1024;
