//! What the deck has to tell its listener.

use std::path::Path;

use crate::failure::{say, shown, warn};

/// Its text is safe to print.
#[derive(Clone)]
pub enum Notice {
    /// A mistake in the bank.
    Warning(String),
    DeviceLost(String),
    News(String),
    /// The file has changed, but cannot take the old one's place.
    NotReloaded(String),
    /// What `check` makes of a rebuilt file: a summary, then its findings.
    Verdict(Vec<String>),
    /// Another track or a rebuilt one now plays, so what was said of the last is stale.
    NewSound,
}

impl Notice {
    pub fn print(&self, file: &Path) {
        match self {
            Self::Warning(text) | Self::DeviceLost(text) | Self::NotReloaded(text) => {
                warn(file, text)
            }
            Self::News(text) => say(format_args!("{}: {text}", shown(file))),
            Self::Verdict(lines) => say(format_args!("{}: {}", shown(file), lines.join("\n  "))),
            Self::NewSound => {}
        }
    }
}
