//! MPEG tracks.
//!
//! A track of more than two channels interleaves several mono or stereo MPEG *streams*, frame by
//! frame. A *row* is one MPEG frame of each stream.
//!
//! [`walker`] finds the frames, [`frames`] indexes them, [`decode`] decodes any row exactly, and
//! [`reader`] serves one voice. [`fmod`] is the second way to stream the same bytes.

mod decode;
pub(crate) mod fmod;
mod frames;
mod parallel;
mod profile;
mod reader;
mod row_layout;
pub(crate) mod track;
pub(crate) mod walker;
