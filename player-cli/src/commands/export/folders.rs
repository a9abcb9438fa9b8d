//! A folder of its own for each of several banks.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use crate::base::failure::{About, Failure, Outcome};
use crate::base::stdio;

/// Names the folders under the output as the inputs are named: `music/a.fsb` gets `music/a`. A name
/// that is taken, in any letter case, gets `-2`, `-3` and so on.
pub struct Folders<'a> {
    output: &'a Path,
    /// Whether a searched folder's own name is kept, to tell it from the other arguments.
    names_arguments: bool,
    /// From each searched folder to its counterpart under the output.
    mirrors: HashMap<PathBuf, PathBuf>,
    /// In lower case.
    taken: HashSet<String>,
}

impl<'a> Folders<'a> {
    /// Creates `output`, so that a failure is reported once and not for each bank.
    pub fn new(output: &'a Path, names_arguments: bool) -> Outcome<Self> {
        if output.is_file() {
            return Err(Failure::about(output, "this is a file, not a folder"));
        }
        fs::create_dir_all(output).about(output)?;
        Ok(Self { output, names_arguments, mirrors: HashMap::new(), taken: HashSet::new() })
    }

    /// The folder for the bank at `path`, which is `argument` or lies below it.
    pub fn of_bank(&mut self, argument: &Path, path: &Path) -> PathBuf {
        let parent = match path.parent().filter(|_| path != argument) {
            Some(folder) => self.mirror(argument, folder),
            None => self.output.into(),
        };
        let name = if stdio::is_stdin(path) { Some("stdin".as_ref()) } else { path.file_stem() };
        self.claim(&parent, name.unwrap_or_default())
    }

    fn mirror(&mut self, argument: &Path, folder: &Path) -> PathBuf {
        if let Some(known) = self.mirrors.get(folder) {
            return known.clone();
        }
        let mirror = match (folder.parent(), folder.file_name()) {
            (Some(parent), Some(name)) if folder != argument => {
                let parent = self.mirror(argument, parent);
                self.claim(&parent, name)
            }
            (_, Some(name)) if self.names_arguments => self.claim(self.output, name),
            _ => self.output.into(),
        };
        self.mirrors.insert(folder.into(), mirror.clone());
        mirror
    }

    fn claim(&mut self, parent: &Path, name: &OsStr) -> PathBuf {
        // The stem of `...fsb` is `..`, and Windows drops a name's last dots and spaces.
        let name = name.to_string_lossy();
        let name =
            Some(name.trim_matches(['.', ' '])).filter(|it| !it.is_empty()).unwrap_or("bank");
        let (mut folder, mut number) = (parent.join(name), 1);
        while folder.is_file() || !self.taken.insert(folder.to_string_lossy().to_lowercase()) {
            number += 1;
            folder = parent.join(format!("{name}-{number}"));
        }
        folder
    }
}
