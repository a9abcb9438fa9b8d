//! MPEG tracks. A *row* is one MPEG frame of each of a track's streams.

mod decode;
mod frames;
mod parallel;
mod reader;
mod rotation;
mod shape;
pub(crate) mod track;
pub(crate) mod walker;
