//! What only Wii files have: an archive's tables, and a sequence's notes as MIDI.

pub use crate::format::wii::Item;
pub use crate::format::wii::listing::{
    ArchiveInfo, BankInfo, External, FileInfo, GroupInfo, Limits, PlayerInfo, SoundInfo, Spatial,
};
