//! The command line: its options and values, and the files and tracks that it names.

pub mod build;
pub mod check;
pub mod cli;
pub mod export;
pub mod files;
pub mod open;
pub mod play;
pub mod time;
pub mod tracks;
pub mod values;
