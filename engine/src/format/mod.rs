//! File formats. Each ends at a [`Description`], and none knows the mixer.

pub(crate) mod container;
pub(crate) mod containers;
pub(crate) mod description;
pub(crate) mod fsb;
pub(crate) mod game;
pub(crate) mod info;
pub(crate) mod joined;
pub(crate) mod loose;
pub(crate) mod mpeg_lead;
pub(crate) mod packets;
mod refusal;
pub(crate) mod wii;
