//! An output file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use tempfile::TempPath;

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::text::Printable;
use crate::export::sink::Sink;

/// Whether this system's usual file system takes `a.wav` and `A.WAV` for one file.
const NAMES_IGNORE_CASE: bool = cfg!(any(windows, target_vendor = "apple"));

/// The temporary files that exist, or `None` after [`PendingFile::abandon_all`].
static TEMPORARY_FILES: Mutex<Option<Vec<PathBuf>>> = Mutex::new(Some(Vec::new()));

/// A file that is written under a temporary name, and renamed by [`commit`](Self::commit). If it is
/// dropped before that, it is removed, and any older file of the same name is untouched.
///
/// Symbolic links are followed. A pipe or a device cannot be replaced, so it is written directly.
/// The process's own standard output or error, under any name, is written through the descriptor
/// that is already open, so a file that the shell appends to keeps its contents. So does one that
/// is named as `/dev/fd/N`.
///
/// Writes are unbuffered and block. Any thread but the audio thread may use it.
#[derive(Debug)]
pub struct PendingFile {
    file: Sink,
    path: PathBuf,
    rename: Option<Rename>,
}

#[derive(Debug)]
struct Rename {
    from: TempPath,
    to: PathBuf,
    /// Declared after `from`, so that the file stays registered until it has been deleted.
    _entry: TemporaryFileEntry,
}

/// An entry in [`TEMPORARY_FILES`], removed when dropped.
#[derive(Debug)]
struct TemporaryFileEntry(PathBuf);

impl Drop for TemporaryFileEntry {
    fn drop(&mut self) {
        if let Some(paths) = &mut *TEMPORARY_FILES.lock() {
            paths.retain(|path| *path != self.0);
        }
    }
}

impl PendingFile {
    /// Starts a file that will be named `path`. Among the `inputs`, `/dev/stdin` is the standard
    /// input, on Windows too.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if `path` is one of `inputs` under any name. [`Error::File`] if the file
    /// cannot be created.
    pub fn create(path: impl AsRef<Path>, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let path = path.as_ref();
        if let Some(input) = inputs.iter().find(|input| is_same_file(input.as_ref(), path)) {
            return Err(Error::invalid(
                InvalidKind::Output,
                format!(
                    "the output would overwrite the input {}; choose another name",
                    Printable(&input.as_ref().to_string_lossy()),
                ),
            ));
        }
        let (file, rename) = open(path).map_err(|cause| Error::file(path, cause))?;
        Ok(Self { file: Sink::File(file), path: path.into(), rename })
    }

    /// The caller's writer, which is treated as a pipe. Errors call it `name`.
    pub fn to_writer(name: impl Into<PathBuf>, writer: impl Write + Send + Sync + 'static) -> Self {
        Self { file: Sink::writer(writer), path: name.into(), rename: None }
    }

    /// The process's standard output, which is treated as a pipe.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if its descriptor cannot be duplicated.
    pub fn stdout() -> Result<Self> {
        let file = Sink::File(duplicate(io::stdout())?);
        Ok(Self { file, path: "standard output".into(), rename: None })
    }

    /// Whether `path` names the process's standard output, as `/dev/stdout` does, or the file that
    /// the shell has redirected it to. False for the null device, which any number of outputs can
    /// share.
    pub fn is_stdout(path: impl AsRef<Path>) -> bool {
        duplicate(io::stdout()).is_ok_and(|stream| is_named(&stream, path.as_ref()))
    }

    /// Removes the temporary file of every `PendingFile` in the process, and refuses new ones. Call
    /// it from any thread just before the process exits without running destructors, as on a
    /// signal.
    pub fn abandon_all() {
        for path in TEMPORARY_FILES.lock().take().into_iter().flatten() {
            fs::remove_file(path).ok();
        }
    }

    /// The name that the file will have.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the two would take the same name, so that one would be lost.
    pub fn collides_with(&self, other: &Self) -> bool {
        let place = |file: &Self| {
            let to = &file.rename.as_ref()?.to;
            let name = match to.file_name()? {
                name if NAMES_IGNORE_CASE => name.to_string_lossy().to_lowercase().into(),
                name => name.to_owned(),
            };
            Some(fs::canonicalize(to.parent()?).ok()?.join(name))
        };
        place(self).is_some_and(|mine| Some(mine) == place(other))
    }

    /// False for a pipe or a device.
    pub(super) fn can_seek(&self) -> bool {
        self.rename.is_some()
    }

    /// Writes all of `bytes`.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if the write fails.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|cause| Error::file(&self.path, cause))
    }

    /// Writes over the start of a file that [can seek](Self::can_seek).
    pub(super) fn replace_start(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.rewind().map_err(|cause| Error::file(&self.path, cause))?;
        self.append(bytes)
    }

    /// Renames the file to its final name.
    ///
    /// # Errors
    ///
    /// [`Error::File`] if the rename fails.
    pub fn commit(self) -> Result<()> {
        drop(self.file);
        let Some(Rename { mut from, to, _entry }) = self.rename else { return Ok(()) };
        // On Windows, `TempPath::persist` takes no path over 260 characters, and cannot replace a
        // file that a player has open.
        fs::rename(&from, to).map_err(|cause| Error::file(self.path, cause))?;
        from.disable_cleanup(true);
        Ok(())
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn is_same_file(input: &Path, output: &Path) -> bool {
    if input == Path::new("/dev/stdin") {
        return output.is_file()
            && duplicate(io::stdin()).is_ok_and(|stream| is_named(&stream, output));
    }
    // Comparing opens both, and opening a pipe waits for its other end.
    output.is_file() && input.is_file() && same_file::is_same_file(input, output).unwrap_or(false)
}

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

#[cfg(target_family = "wasm")]
fn duplicate<S>(_: S) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Whether `path` leads to the open `stream`. It opens nothing, since a pipe would block.
#[cfg(unix)]
fn is_named(stream: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let id = |file: io::Result<fs::Metadata>| file.ok().map(|file| (file.dev(), file.ino()));
    let stream = id(stream.metadata());
    stream.is_some() && stream == id(fs::metadata(path)) && stream != id(fs::metadata("/dev/null"))
}

#[cfg(windows)]
fn is_named(stream: &File, path: &Path) -> bool {
    use same_file::Handle;
    let Ok(stream) = stream.try_clone().and_then(Handle::from_file) else { return false };
    path.is_file() && Handle::from_path(path).is_ok_and(|named| named == stream)
}

#[cfg(target_family = "wasm")]
fn is_named(_: &File, _: &Path) -> bool {
    false
}

/// Whether `path` is a descriptor that the shell has opened, as in `/dev/fd/3 3>> log`.
fn is_descriptor(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| fs::canonicalize(folder).ok());
    folder.is_some() && folder == fs::canonicalize("/dev/fd").ok()
}

fn open(path: &Path) -> io::Result<(File, Option<Rename>)> {
    let mut streams = [duplicate(io::stdout()), duplicate(io::stderr())].into_iter().flatten();
    if let Some(stream) = streams.find(|stream| is_named(stream, path)) {
        return Ok((stream, None));
    }
    if is_descriptor(path) {
        return Ok((File::options().append(true).open(path)?, None));
    }
    // Opening the existing file also rejects a folder or a write-protected file.
    let (to, permissions) = match File::options().write(true).open(path) {
        Ok(old) => match old.metadata() {
            Ok(old) if old.is_file() => (fs::canonicalize(path)?, Some(old.permissions())),
            // Windows's devices, such as NUL, have no metadata.
            _ => return Ok((old, None)),
        },
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => (link_target(path)?, None),
        Err(cause) => return Err(cause),
    };
    let folder = to.parent().unwrap_or(&to);
    if !folder.is_dir() || to.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::new(io::ErrorKind::NotFound, "the folder does not exist"));
    }
    // Locked while the file is made, so that `abandon_all` cannot miss it.
    let mut listed = TEMPORARY_FILES.lock();
    let listed = listed.as_mut().ok_or_else(|| io::Error::other("the process is ending"))?;
    // Left to itself, `tempfile` would make a file that only its owner can read.
    let (file, from) = tempfile::Builder::new()
        .prefix(".fsbplay-")
        .suffix(".part")
        .make_in(folder, |name| File::create_new(name))?
        .into_parts();
    if let Some(permissions) = permissions {
        // Ignores failure, since some file systems have no permissions.
        file.set_permissions(permissions).ok();
    }
    listed.push(from.to_path_buf());
    Ok((file, Some(Rename { _entry: TemporaryFileEntry(from.to_path_buf()), from, to })))
}

/// Follows symbolic links to the path where a file that does not exist yet will be created.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match fs::read_link(&path) {
        Ok(target) => link_target(&path.with_file_name(target)),
        Err(_) => Ok(path),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn begun(path: &Path) -> PendingFile {
        let mut file = PendingFile::create(path, &["no such input"]).unwrap();
        file.write_all(b"new").unwrap();
        file
    }

    #[test]
    fn a_dropped_file_leaves_the_old_one_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        fs::write(&path, "old").unwrap();
        drop(begun(&path));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_new_file_has_the_usual_permissions_and_a_replaced_one_keeps_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let (usual, path) = (folder.path().join("usual"), folder.path().join("out"));
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        fs::write(&usual, "").unwrap();
        begun(&path).commit().unwrap();
        assert_eq!(mode(&path), mode(&usual));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        begun(&path).commit().unwrap();
        assert_eq!(mode(&path), 0o640);
    }

    #[test]
    fn an_input_is_refused_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let [input, soft, hard] = ["input", "soft", "hard"].map(|name| folder.path().join(name));
        fs::write(&input, "bank").unwrap();
        symlink(&input, &soft).unwrap();
        fs::hard_link(&input, &hard).unwrap();
        for output in [&input, &soft, &hard] {
            let refusal = PendingFile::create(output, &[&input]).unwrap_err();
            assert!(refusal.to_string().contains("overwrite the input"), "{refusal}");
        }
    }

    #[test]
    fn a_link_stays_a_link_whether_or_not_its_target_exists() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        symlink("target", &link).unwrap();
        for _ in 0..2 {
            begun(&link).commit().unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read(folder.path().join("target")).unwrap(), b"new");
        }
    }

    #[test]
    fn a_socket_is_never_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("socket");
        let _socket = std::os::unix::net::UnixListener::bind(&path).unwrap();
        assert!(PendingFile::create(&path, &["input"]).is_err());
    }
}
