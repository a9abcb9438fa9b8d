//! File formats. Each ends at a [`Description`], and none knows the mixer.

mod description;
pub(crate) mod fsb;
mod info;
pub(crate) mod joined;
pub(crate) mod limits;
pub(crate) mod mpeg_lead;
mod refusal;
pub(crate) mod wii;

pub(crate) use description::*;
pub use info::{
    Audio, Codec, Format, Layout, LoopMode, LoopPoints, StartpointInfo, TrackInfo, TrackKind,
};
pub(crate) use refusal::refusal;
