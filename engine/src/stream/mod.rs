//! From a track's bytes to one stream of samples, with its loops and jumps spliced in.
//!
//! - [`chunks`] holds the bytes that are in memory, and [`read_ahead`] says which are needed next.
//! - [`track`] has the traits that each codec implements, and [`codecs`] picks the implementation.
//! - A [`cursor`] has one reader for each layer of a sound. To *cue* a cursor is to do the work of
//!   a seek in advance, off the audio thread.
//! - [`transport`] and [`play_state`] decide which samples come next, and [`splicer`] reads them.
//!
//! Readers are caches: a position always gives the same samples, however the reader came to it. So
//! cueing saves the audio thread time, and never changes the sound. The exception is
//! [`mpeg::fmod`], whose samples depend on the seeks and wraps before them, as FMOD's do.

pub(crate) mod blocks;
pub(crate) mod callback;
mod chunks;
pub(crate) mod codecs;
mod conceal;
pub(crate) mod cursor;
pub(crate) mod decoded;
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

/// The most samples that may be read ahead of play. Readers that cannot seek backwards keep this
/// many, because a command makes the splicer read them again.
pub(crate) const MAX_LOOK_AHEAD: usize = 1024;
