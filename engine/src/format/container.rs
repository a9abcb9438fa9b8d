//! The one interface to a file format.

use std::any::Any;
use std::path::Path;

use crate::base::error::Result;
use crate::base::host_files::HostFiles;
use crate::base::source::Source;
use crate::base::warning::Warning;
use crate::format::description::Description;
use crate::format::info::{Format, TrackInfo};

/// The bytes to be opened, and what the caller knows about them.
pub(crate) struct OpenRequest<'a> {
    pub source: Source,
    pub path: Option<&'a Path>,
    /// The key to try if the file is encrypted.
    pub key: Option<&'a [u8]>,
    /// The folder that must contain any external files that this file refers to.
    pub root: Option<&'a Path>,
    /// Where those files come from, if not from the disk.
    pub host_files: Option<&'a HostFiles>,
    /// Whether an ordinary audio file is to be refused.
    pub banks_only: bool,
}

/// A file whose directory has been read. Callers have checked each `track` against `len`.
pub(crate) trait Container: Any + Send + Sync {
    /// Reads the directory. Returns `None` if the bytes are not in this format.
    fn open(request: &OpenRequest) -> Result<Option<Self>>
    where
        Self: Sized;

    fn format(&self) -> Format;

    /// The number of tracks.
    fn len(&self) -> usize;

    /// The track's name. Does no I/O.
    fn name(&self, track: usize) -> String;

    /// The track's metadata. Never fails: a broken track has its error in `problem`.
    fn info(&self, track: usize) -> TrackInfo;

    /// Everything that is needed to play the track.
    fn describe(&self, track: usize) -> Result<Description>;

    /// The faults that concern the whole file.
    fn warnings(&self) -> Vec<Warning> {
        Vec::new()
    }

    /// The track with exactly this name, if the format has an index of names.
    fn lookup(&self, _name: &str) -> Option<usize> {
        None
    }

    /// The tracks that a game would play together.
    fn game_tracks(&self) -> Vec<usize> {
        vec![0]
    }
}
