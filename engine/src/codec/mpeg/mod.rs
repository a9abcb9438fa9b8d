//! MPEG audio, Layers II and III. A *frame* in this module is coded bytes, never an output frame.

pub(crate) mod chain;
pub(crate) mod decoder;
pub(crate) mod header;
pub(crate) mod layer3;
mod minimp3;
pub(crate) mod padding;
pub(crate) mod tag;
pub(crate) mod window;

/// Why a frame gives no samples.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Undecodable {
    /// It needs bit-reservoir bytes from frames that the decoder was not given.
    LacksReservoir,
    Damaged,
}
