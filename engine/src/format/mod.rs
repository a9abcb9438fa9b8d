//! File formats. Each ends at a [`Description`], and none knows the mixer.

mod description;
mod info;
pub(crate) mod limits;

pub(crate) use description::*;
pub use info::{
    Audio, Codec, Format, Layout, LoopMode, LoopPoints, StartpointInfo, TrackInfo, TrackKind,
};
