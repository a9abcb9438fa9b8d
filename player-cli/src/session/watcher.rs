//! Notices that a file was rebuilt.
//!
//! It polls the path, because change notifications are lost when a build replaces the
//! folder or a link, and never come from a network share.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant, SystemTime};

use crate::session::notice::Notice;

/// A file that has been left alone this long is taken to be finished.
const SETTLE_TIME: Duration = Duration::from_millis(150);

/// The metadata that tells one version of a file from the next.
#[derive(Clone, Copy, PartialEq, Eq)]
struct FileVersion {
    bytes: u64,
    modified: Option<SystemTime>,
    /// The inode and the time of its last change, which differ even after `cp -p`.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl FileVersion {
    fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let file = fs::metadata(path).ok()?;
        Some(Self {
            bytes: file.len(),
            modified: file.modified().ok(),
            #[cfg(unix)]
            inode: (file.ino(), file.ctime(), file.ctime_nsec()),
        })
    }
}

#[derive(Default)]
pub struct Watcher {
    path: PathBuf,
    /// The version that is playing.
    loaded: Option<FileVersion>,
    seen: Option<FileVersion>,
    /// When `seen` was first seen, until it has been reported.
    changed_at: Option<Instant>,
    /// Receives the result of the check that is running.
    pub(super) verdict: Option<Receiver<Notice>>,
    /// Whether a version has been loaded since that check began.
    pub(super) needs_check: bool,
}

impl Watcher {
    pub fn new(path: &Path) -> Self {
        let version = FileVersion::of(path);
        Self { path: path.into(), loaded: version, seen: version, ..Self::default() }
    }

    /// True once for each new version that has settled.
    pub(super) fn has_new_version(&mut self) -> bool {
        let version = FileVersion::of(&self.path);
        if version != self.seen {
            (self.seen, self.changed_at) = (version, Some(Instant::now()));
        }
        self.changed_at.take_if(|at| at.elapsed() >= SETTLE_TIME).is_some()
    }

    /// Whether the file is still the version that was last reported.
    pub(super) fn is_settled(&self) -> bool {
        FileVersion::of(&self.path) == self.seen
    }

    pub(super) fn mark_loaded(&mut self) {
        (self.loaded, self.needs_check) = (self.seen, true);
    }

    /// Whether the file is still the version that is playing.
    pub(super) fn is_loaded(&self) -> bool {
        FileVersion::of(&self.path) == self.loaded
    }
}
