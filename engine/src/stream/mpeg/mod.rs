//! MPEG tracks. A *row* is one MPEG frame of each of a track's streams.

mod ahead;
mod decode;
mod frames;
mod reader;
mod rotation;
mod shape;
mod walker;

pub(super) use frames::Frames;
pub(super) use reader::MpegReader;
pub(crate) use walker::{Frame, FrameWalker};
