//! MPEG audio, Layers II and III. A *frame* in this module is coded bytes, never an output frame.

mod header;
mod minimp3;
mod padding;

pub(crate) use header::{Header, Layer, MAX_FRAME_BYTES, MAX_FRAME_SAMPLES};
pub(crate) use minimp3::{Decoder, FramePcm, Verdict};
pub(crate) use padding::{Padding, StatedPadding};
