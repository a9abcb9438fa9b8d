//! Where an export's files go.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, io};

use crate::base::error::{Error, InvalidKind, Result};
use crate::export::pending::PendingFile;

#[derive(Clone)]
pub(super) enum Destination {
    Folder {
        path: PathBuf,
        /// Files that must not be overwritten. The paths are canonical, so that each check is one
        /// look-up even for an archive with thousands of files.
        inputs: HashSet<PathBuf>,
    },
    Stdout,
    /// The caller makes an output for each name.
    Custom(Arc<dyn Fn(String) -> Result<PendingFile> + Send + Sync>),
}

impl Destination {
    /// Creates the folder and its parents.
    pub(super) fn folder(path: PathBuf) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            let cause =
                io::Error::new(io::ErrorKind::NotADirectory, "this is a file, not a folder");
            return Err(Error::file(path, cause));
        }
        fs::create_dir_all(&path).map_err(|cause| Error::file(&path, cause))?;
        Ok(Self::Folder { path, inputs: HashSet::new() })
    }

    pub(super) fn protect(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        if let Self::Folder { inputs, .. } = self {
            inputs.extend(files.into_iter().flat_map(fs::canonicalize));
        }
    }

    /// Creates `base.extension`, or `base_stemK.extension` for each of `stems` stems.
    pub(super) fn create(
        &self,
        base: &str,
        stems: Option<usize>,
        extension: &str,
    ) -> Result<Vec<PendingFile>> {
        if let (Self::Stdout, Some(count @ 2..)) = (self, stems) {
            return Err(Error::invalid(
                InvalidKind::Output,
                format!(
                    "it makes {count} files, but standard output takes only one: export to a folder"
                ),
            ));
        }
        let create = |name: String| match self {
            Self::Folder { path: folder, inputs } => {
                let path = folder.join(name);
                let input = fs::canonicalize(&path).ok().filter(|real| inputs.contains(real));
                PendingFile::create(path, input.as_slice())
            }
            Self::Stdout => PendingFile::stdout(),
            Self::Custom(create) => create(name),
        };
        match stems {
            None => Ok(vec![create(format!("{base}.{extension}"))?]),
            Some(count) => {
                (0..count).map(|stem| create(format!("{base}_stem{stem}.{extension}"))).collect()
            }
        }
    }
}
