//! One line for each cause, however many tracks it concerns.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use fsbplay_engine::{Error, Warning};

use crate::words::{counted, of_track};

/// The runs of track indices that a line spells out.
const LISTED_RUNS: usize = 10;

/// What makes two messages the same.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Cause {
    /// The system's reason, whichever file met it.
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

/// The causes that one bank's tracks have met.
#[derive(Default)]
pub struct Causes {
    lines: Vec<Line>,
    line_of: HashMap<Cause, usize>,
}

struct Line {
    /// The first track's.
    message: String,
    tracks: Vec<usize>,
}

impl Causes {
    /// Tracks must come in order.
    pub fn add(&mut self, cause: Cause, track: usize, message: impl ToString) {
        let index = *self.line_of.entry(cause).or_insert_with(|| {
            self.lines.push(Line { message: of_track(track, message), tracks: Vec::new() });
            self.lines.len() - 1
        });
        let tracks = &mut self.lines[index].tracks;
        if tracks.last() != Some(&track) {
            tracks.push(track);
        }
    }

    /// The other tracks come first, since a message may end in a command to copy.
    pub fn lines(self) -> impl Iterator<Item = String> {
        self.lines.into_iter().map(|Line { message, tracks }| match tracks.len() {
            1 => message,
            count => {
                format!("{} ({}); the first: {message}", counted(count, "track"), runs(&tracks))
            }
        })
    }
}

/// `0-3, 7, 9-12`.
fn runs(tracks: &[usize]) -> String {
    let mut runs = tracks.chunk_by(|track, next| track + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let listed = Vec::from_iter(runs.by_ref().take(LISTED_RUNS)).join(", ");
    if runs.next().is_some() { listed + " and more" } else { listed }
}
