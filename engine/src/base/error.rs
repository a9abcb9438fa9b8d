//! The engine's error type.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use crate::base::text::Printable;

/// The result of a call into the engine.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. The message gives the location and the cause, and is safe to print. It does
/// not name the bank's file, since a bank may come from memory: the caller adds the name.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// The system refused a read or a write.
    #[error("{0}")]
    Io(Arc<io::Error>),

    /// A file other than the bank could not be read or written.
    #[error("{}: {cause}", Printable(&path.to_string_lossy()))]
    #[non_exhaustive]
    File { path: PathBuf, cause: Arc<io::Error> },

    /// The bytes are in no format that the engine reads.
    #[error("not an FSB bank or a Wii sound file: {what}")]
    #[non_exhaustive]
    NotABank { what: &'static str },

    /// The file has no known magic and its bytes look random.
    #[error("not a plain FSB bank: it looks encrypted, so it needs its key")]
    NeedsKey,

    /// The key does not turn the file into a bank.
    #[error("the key is wrong: it does not decrypt this file to an FSB bank")]
    WrongKey,

    /// The file is understood, but this part of it cannot be played.
    #[error("{what}")]
    #[non_exhaustive]
    Unsupported { what: String },

    /// The file ends before something that it describes.
    #[error("{what} needs bytes {start}..{end}, but the data ends at {available}")]
    #[non_exhaustive]
    Truncated { what: String, start: u64, end: u64, available: u64 },

    /// The file contradicts itself or its format.
    #[error("{place} is broken: {problem}")]
    #[non_exhaustive]
    Corrupt { place: String, problem: String },

    /// A number is outside one of the engine's stated limits.
    #[error("{what} is {value}, outside the limit of {min} to {max}")]
    #[non_exhaustive]
    Limit { what: String, value: u64, min: u64, max: u64 },

    /// An index is past the last track, startpoint or stem.
    #[error("{owner} has {}, so there is no {item} {index}", numbered(item, *count))]
    #[non_exhaustive]
    NoSuchIndex { owner: String, item: &'static str, index: usize, count: usize },

    /// No track has this name.
    #[error("no track is named \"{}\"{}", Printable(name), suggested(nearest))]
    #[non_exhaustive]
    NoSuchName { name: String, nearest: Vec<String> },

    /// An argument is invalid, in itself or for this sound. `kind` gives the cause.
    #[error("{problem}")]
    #[non_exhaustive]
    Invalid { problem: String, kind: InvalidKind },

    /// Every voice is in use, and none may be stolen.
    #[error("all {limit} voices are in use, and none may be stolen for this sound")]
    #[non_exhaustive]
    NoFreeVoice { limit: usize },

    /// One of the engine's fixed capacities is used up.
    #[error("the engine has no room for more {what}")]
    #[non_exhaustive]
    Full { what: &'static str },

    /// The voice has ended, or the engine's renderer has been dropped.
    /// [`Engine::is_closed`](crate::Engine::is_closed) tells which.
    #[error("the voice has finished, or its renderer is gone")]
    Finished,

    /// No sound card could be opened as asked.
    #[error("{problem}")]
    #[non_exhaustive]
    Device { problem: String },
}

/// The cause of an [`Error::Invalid`], for a program to act on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InvalidKind {
    /// A number is outside its range, or is not finite.
    OutOfRange,
    /// A position or a loop lies beyond the end of the sound.
    PastTheEnd,
    /// A name fits several tracks equally well.
    AmbiguousName,
    /// A sequence has no label of this name.
    NoSuchLabel,
    /// A jump waits for a startpoint, and the sound has none.
    NoStartpoint,
    /// A voice or a group belongs to another engine.
    OtherEngine,
    /// The sounds or tracks cannot play together.
    Layers,
    /// The sound's channels do not fit the layout or the output.
    Channels,
    /// The call does not apply to this kind of file or sound.
    WrongKind,
    /// The key may be wrong, or else the bank is damaged.
    KeyOrDamage,
    /// The result would pass a limit of size or length.
    TooLarge,
    /// The output would overwrite an input, or cannot hold the result.
    Output,
    /// The sources given to `check` do not fit the bank, or cannot be used.
    Sources,
}

/// The message of an [`Error::File`] that naming the game's root folder would avoid.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct NeedsRoot(pub String);

impl Error {
    /// Whether [`OpenOptions::root`](crate::OpenOptions::root) may let this file be found.
    pub fn needs_root(&self) -> bool {
        let Self::File { cause, .. } = self else { return false };
        cause.get_ref().is_some_and(|inner| inner.is::<NeedsRoot>())
    }

    pub(crate) fn file(path: impl Into<PathBuf>, cause: io::Error) -> Self {
        Self::File { path: path.into(), cause: Arc::new(cause) }
    }

    pub(crate) fn unsupported(what: impl Into<String>) -> Self {
        Self::Unsupported { what: what.into() }
    }

    pub(crate) fn corrupt(place: impl Into<String>, problem: impl Into<String>) -> Self {
        Self::Corrupt { place: place.into(), problem: problem.into() }
    }

    pub(crate) fn invalid(kind: InvalidKind, problem: impl Into<String>) -> Self {
        Self::Invalid { problem: problem.into(), kind }
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::Io(Arc::new(cause))
    }
}

fn numbered(item: &str, count: usize) -> String {
    match count {
        0 => format!("no {item}s"),
        1 => format!("only {item} 0"),
        _ => format!("{item}s 0-{}", count - 1),
    }
}

fn suggested(names: &[String]) -> String {
    if names.is_empty() {
        return String::new();
    }
    format!("; the nearest: {}", Printable(&names.join(", ")))
}
