//! File formats. Each implements [`Container`](container::Container), which turns a track into a
//! format-neutral [`Description`](description::Description). None depends on the mixer.
//!
//! To add a format, implement that trait and list the type in [`containers`].

pub(crate) mod container;
pub(crate) mod containers;
pub(crate) mod description;
pub(crate) mod fsb;
pub(crate) mod fsb5;
pub(crate) mod game;
pub(crate) mod info;
pub(crate) mod joined;
pub(crate) mod loose;
pub(crate) mod mpeg_lead;
pub(crate) mod mus;
pub(crate) mod packets;
mod refusal;
pub(crate) mod wii;
mod zeros;
