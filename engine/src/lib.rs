//! A real-time engine for game sound banks.

pub mod check;
mod codec;
mod error;
pub mod export;
mod format;
mod sequence;
mod source;
mod stream;
mod text;
mod warning;
pub mod wii;

pub use error::{Error, Result};
pub use format::{
    Audio, Codec, Format, Layout, LoopMode, LoopPoints, StartpointInfo, TrackInfo, TrackKind,
};
pub use text::{Printable, Timestamp};
pub use warning::Warning;
