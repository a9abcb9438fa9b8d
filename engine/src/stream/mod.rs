//! From a track's bytes to one stream of samples, with its loops and jumps spliced in.
//!
//! Readers are caches: a position always gives the same samples, however the reader came to it. So
//! preparing a [`Cursor`] off the audio thread saves that thread time, and never changes the sound.

pub(crate) mod blocks;
mod chunks;
pub(crate) mod codecs;
mod conceal;
pub(crate) mod cursor;
mod index;
pub(crate) mod length;
pub(crate) mod mpeg;
mod packets;
pub(crate) mod play_state;
pub(crate) mod read_ahead;
mod sequence;
pub(crate) mod splicer;
pub(crate) mod track;
pub(crate) mod transport;
mod trimmed;

/// How far a splicer may be read ahead of what it has played, and still be spliced again.
pub(crate) const MAX_LOOK_AHEAD: usize = 1024;
