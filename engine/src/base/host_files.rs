//! Files that the host opens by path, in place of the disk.

use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use crate::base::source::Source;

type Open = dyn Fn(&Path) -> io::Result<Source> + Send + Sync;

/// The callback of [`OpenOptions::open_with`](crate::OpenOptions::open_with).
#[derive(Clone)]
pub(crate) struct HostFiles(Arc<Open>);

impl HostFiles {
    pub(crate) fn new<R: Read + Seek + Send + 'static>(
        open: impl Fn(&Path) -> io::Result<R> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(move |path| Source::reader(open(path)?)))
    }

    pub(crate) fn open(&self, path: &Path) -> io::Result<Source> {
        self.0(path)
    }
}
