//! MPEG audio, Layers II and III. A *frame* in this module is coded bytes, never an output frame.

mod chain;
mod header;
mod minimp3;
mod padding;
mod tag;
mod window;

pub(crate) use chain::Chain;
pub(crate) use header::{Header, Layer, MAX_FRAME_BYTES, MAX_FRAME_SAMPLES};
pub(crate) use minimp3::{Decoder, FramePcm, Verdict};
pub(crate) use padding::{Padding, StatedPadding};
pub(crate) use tag::{TAG_HEADER_BYTES, tag_bytes};
