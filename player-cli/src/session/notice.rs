//! Messages from a session to the user.

use std::path::Path;

use crate::base::failure::{say, shown, warn};

/// A message whose text is safe to print.
#[derive(Clone)]
pub enum Notice {
    /// A fault in the bank.
    Warning(String),
    DeviceLost(String),
    Info(String),
    /// The file has changed, but the new version cannot be played.
    NotReloaded(String),
    /// The result of `check` on a rebuilt file: a summary, then its findings.
    Verdict(Vec<String>),
    /// Another track or a rebuilt one is playing, so earlier notices are out of date.
    NewSound,
}

impl Notice {
    pub fn print(&self, file: &Path) {
        match self {
            Self::Warning(text) | Self::DeviceLost(text) | Self::NotReloaded(text) => {
                warn(file, text)
            }
            Self::Info(text) => say(format_args!("{}: {text}", shown(file))),
            Self::Verdict(lines) => say(format_args!("{}: {}", shown(file), lines.join("\n  "))),
            Self::NewSound => {}
        }
    }
}
