//! MPEG tracks. A *row* is one MPEG frame of each of a track's streams.

mod decode;
pub(crate) mod fmod;
mod frames;
mod parallel;
mod reader;
mod rotation;
mod shape;
pub(crate) mod track;
pub(crate) mod walker;
