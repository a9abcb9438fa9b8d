//! Tracks of packets that vary in size, whatever their container and codec.

mod index;
mod list;
mod reader;
pub(super) mod track;
