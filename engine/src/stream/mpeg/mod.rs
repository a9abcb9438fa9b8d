//! MPEG tracks. A *row* is one MPEG frame of each of a track's streams.

mod walker;
mod window;

pub(crate) use walker::{Frame, FrameWalker};
