//! One line for each cause, however many tracks it concerns.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use fsbplay_engine::{Error, Warning, counted, index_ranges};

use crate::base::words::of_track;

/// The most ranges of track indexes that a line lists.
const MAX_RANGES: usize = 10;

/// What makes two messages the same.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Cause {
    /// The operating system's error, for any file.
    File(String),
    /// Any other error's message, without the numbers that differ from track to track.
    Error(String),
    Warning(Discriminant<Warning>),
    Clipping,
}

impl From<&Error> for Cause {
    fn from(error: &Error) -> Self {
        match error {
            Error::File { cause, .. } => Self::File(cause.to_string()),
            _ => Self::Error(error.to_string().replace(|c: char| c.is_ascii_digit(), "")),
        }
    }
}

impl From<&Warning> for Cause {
    fn from(warning: &Warning) -> Self {
        Self::Warning(discriminant(warning))
    }
}

/// The failures or warnings of one bank's tracks, grouped by cause.
#[derive(Default)]
pub struct Causes {
    lines: Vec<CauseLine>,
    line_of: HashMap<Cause, usize>,
}

struct CauseLine {
    /// The message of the first track.
    message: String,
    tracks: Vec<usize>,
}

impl Causes {
    /// Tracks must come in order.
    pub fn add(&mut self, cause: Cause, track: usize, message: impl ToString) {
        let index = *self.line_of.entry(cause).or_insert_with(|| {
            self.lines.push(CauseLine { message: of_track(track, message), tracks: Vec::new() });
            self.lines.len() - 1
        });
        let tracks = &mut self.lines[index].tracks;
        if tracks.last() != Some(&track) {
            tracks.push(track);
        }
    }

    /// The other tracks come first, since a message may end in a command to copy.
    pub fn lines(self) -> impl Iterator<Item = String> {
        self.lines.into_iter().map(|CauseLine { message, tracks }| {
            if tracks.len() == 1 {
                return message;
            }
            let ranges = index_ranges(&tracks);
            let listed = ranges[..ranges.len().min(MAX_RANGES)].join(", ");
            let more = if ranges.len() > MAX_RANGES { " and more" } else { "" };
            format!("{} ({listed}{more}); the first: {message}", counted(tracks.len(), "track"))
        })
    }
}
