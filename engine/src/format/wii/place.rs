//! Finds an archive's external files, and keeps their paths inside the game's folder.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use crate::base::error::{Error, NeedsRoot, Result};
use crate::base::host_files::HostFiles;
use crate::base::source::Source;
use crate::base::text::Printable;

/// Where a Wii file was opened from.
#[derive(Clone, Default)]
pub(crate) struct FileLocation {
    /// The folder that holds it, unless it came from memory or a reader.
    pub folder: Option<PathBuf>,
    /// The game's folder, if the user named one. A path that begins with `/` starts here.
    pub root: Option<PathBuf>,
    /// Where external files come from, if not from the disk.
    pub host_files: Option<HostFiles>,
    /// What to call the track of a loose file.
    pub name: String,
}

impl FileLocation {
    pub(super) fn open(&self, stated: &str) -> Result<Source> {
        if let Some(files) = &self.host_files {
            return files.open(&self.host_path(stated)).map_err(|cause| Error::file(stated, cause));
        }
        let path = self.resolve_on_disk(stated)?;
        Source::file(&path).map_err(|cause| Error::file(path, cause))
    }

    /// Resolves `stated`, a path from the archive, to an existing file.
    pub(super) fn resolve(&self, stated: &str) -> Result<PathBuf> {
        match self.host_files {
            Some(_) => self.open(stated).map(|_| self.host_path(stated)),
            None => self.resolve_on_disk(stated),
        }
    }

    /// The path to ask the host for. It is relative, and has no `.` or `..`.
    fn host_path(&self, stated: &str) -> PathBuf {
        let start = if stated.starts_with(['/', '\\']) { &self.root } else { &self.folder };
        let mut path = PathBuf::new();
        for component in start.iter().flat_map(|it| it.components()).chain(components(stated)) {
            match component {
                Component::ParentDir => _ = path.pop(),
                Component::Normal(name) => path.push(name),
                _ => {}
            }
        }
        path
    }

    /// The file must be inside the game's folder.
    fn resolve_on_disk(&self, stated: &str) -> Result<PathBuf> {
        let refusal = |why: &str| {
            Error::file(stated, io::Error::new(ErrorKind::PermissionDenied, NeedsRoot(why.into())))
        };
        let (Some(folder), Some(root)) = (
            self.folder.as_ref().or(self.root.as_ref()),
            self.root.as_ref().or(self.folder.as_ref()),
        ) else {
            return Err(refusal("the archive has no folder to find this in; name the game's root"));
        };
        let (folder, root) = (real_folder(folder)?, real_folder(root)?);
        let require_inside = |path: &Path| match path.starts_with(&root) {
            true => Ok(()),
            false => Err(refusal(
                "this leads out of the game's folder; if the game's root is further up, name it",
            )),
        };

        let is_from_root = stated.starts_with(['/', '\\']);
        let mut path = if is_from_root { root.clone() } else { folder };
        for component in components(stated) {
            match component {
                Component::ParentDir => _ = path.pop(),
                Component::Normal(name) if path.starts_with(&root) => {
                    path = child_in_any_case(&path, name)
                }
                // The path is outside the root here. It may lead back in, but no folder outside is
                // read.
                Component::Normal(name) => path.push(name),
                _ => {}
            }
        }
        require_inside(&path)?;
        match path.canonicalize() {
            // A symbolic link may lead out too.
            Ok(real) => require_inside(&real).map(|()| real),
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                let mut why = format!("no such file (the archive names \"{}\"", Printable(stated));
                if is_from_root && self.root.is_none() {
                    why += ", which counts from the game's root: name that folder)";
                    return Err(Error::file(
                        path,
                        io::Error::new(ErrorKind::NotFound, NeedsRoot(why)),
                    ));
                }
                Err(Error::file(path, io::Error::new(ErrorKind::NotFound, why + ")")))
            }
            Err(cause) => Err(Error::file(path, cause)),
        }
    }
}

fn components(stated: &str) -> impl Iterator<Item = Component<'_>> {
    stated.split(['/', '\\']).flat_map(|name| Path::new(name).components())
}

fn real_folder(folder: &Path) -> Result<PathBuf> {
    // The folder of a bare file name is empty, which no system call takes.
    Path::new(".").join(folder).canonicalize().map_err(|cause| Error::file(folder, cause))
}

/// A Wii disc ignores case, so an archive's spelling may not be the extracted file's.
fn child_in_any_case(folder: &Path, name: &OsStr) -> PathBuf {
    let exact = folder.join(name);
    if exact.exists() {
        return exact;
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let matches = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(name));
    matches.map(|entry| entry.path()).min().unwrap_or(exact)
}
