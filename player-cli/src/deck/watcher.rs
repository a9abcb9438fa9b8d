//! Notices that a file was rebuilt.
//!
//! It looks at the path, and asks for no notifications: those are lost when a build replaces the
//! folder or a link, and never come from a network share.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant, SystemTime};

use super::Notice;

/// A file that has been left alone this long is taken to be finished.
const SETTLE_TIME: Duration = Duration::from_millis(150);

/// What tells one version of a file from the next.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    bytes: u64,
    modified: Option<SystemTime>,
    /// The inode and the time of its last change, which a copy that keeps dates cannot keep.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Stamp {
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

pub struct Watcher {
    path: PathBuf,
    /// The version that is playing.
    loaded: Option<Stamp>,
    seen: Option<Stamp>,
    /// When `seen` was first seen, until it has been reported.
    changed_at: Option<Instant>,
    /// Where the check of the playing version will answer.
    pub(super) verdict: Option<Receiver<Notice>>,
    /// Whether a version has come since that check began.
    pub(super) needs_check: bool,
}

impl Watcher {
    pub fn new(path: &Path) -> Self {
        let stamp = Stamp::of(path);
        Self {
            path: path.into(),
            loaded: stamp,
            seen: stamp,
            changed_at: None,
            verdict: None,
            needs_check: false,
        }
    }

    /// True once for each new version that has settled.
    pub(super) fn has_new_version(&mut self) -> bool {
        let stamp = Stamp::of(&self.path);
        if stamp != self.seen {
            (self.seen, self.changed_at) = (stamp, Some(Instant::now()));
        }
        self.changed_at.take_if(|at| at.elapsed() >= SETTLE_TIME).is_some()
    }

    /// Whether the file is still the version that was last reported.
    pub(super) fn is_settled(&self) -> bool {
        Stamp::of(&self.path) == self.seen
    }

    pub(super) fn mark_loaded(&mut self) {
        (self.loaded, self.needs_check) = (self.seen, true);
    }

    /// Whether the file is still the version that is playing.
    pub(super) fn is_loaded(&self) -> bool {
        Stamp::of(&self.path) == self.loaded
    }
}
