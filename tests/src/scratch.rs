//! A folder for one test's files, in which it runs the player.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::{Pcm, Ran, Wav, program};

/// A temporary folder, removed when dropped.
#[derive(Debug)]
pub struct Scratch(tempfile::TempDir);

/// Makes an empty folder.
pub fn scratch() -> Scratch {
    Scratch(tempfile::tempdir().unwrap())
}

impl Scratch {
    /// The folder itself.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The path of a file in the folder.
    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path().join(name)
    }

    /// Writes a file, and returns its path.
    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.join(name);
        fs::write(&path, bytes).unwrap();
        path
    }

    /// Reads a file.
    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.join(name)).unwrap()
    }

    /// The sorted names in a subfolder, hidden ones too. `""` is the folder itself.
    #[track_caller]
    pub fn list(&self, subfolder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.join(subfolder)).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|e| e.unwrap().file_name().display().to_string()));
        names.sort();
        names
    }

    /// A program that will run in this folder, with nothing on its standard input.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).stdin(Stdio::null());
        command
    }

    /// Runs the player here. `arguments` is split at spaces.
    pub fn fsbplay(&self, arguments: &str) -> Ran {
        Ran::of(self.command(program::fsbplay()).args(arguments.split_whitespace()))
    }

    /// Runs a shell script here, in which `fsbplay` is the player.
    pub fn shell(&self, script: &str) -> Ran {
        let script = format!(r#"player=$0; fsbplay() {{ "$player" "$@"; }}; {script}"#);
        Ran::of(self.command("sh").args(["-c", &script]).arg(program::fsbplay()))
    }

    /// What the player writes for these `arguments` and `-o`.
    #[track_caller]
    pub fn render(&self, arguments: &str) -> Pcm {
        self.fsbplay(&format!("{arguments} -o render.wav")).succeeded();
        Wav::read(self.join("render.wav")).pcm()
    }
}
