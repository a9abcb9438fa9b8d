//! The files that a path on the command line stands for.

use std::path::{Path, PathBuf};

use fsbplay_engine::Error;
use walkdir::WalkDir;

use crate::open::Opener;
use crate::stdio;

const BANK_EXTENSIONS: [&str; 6] = ["fsb", "brsar", "brstm", "brseq", "brwar", "rwav"];

/// A file that may be a bank.
pub struct Candidate {
    pub path: PathBuf,
    /// It was asked for by name, or is named as banks are, so it must not be passed over.
    is_expected: bool,
}

impl Candidate {
    /// Whether `error` only shows it to be one of a folder's other files, such as a part of an
    /// archive that cannot sound by itself.
    pub fn is_bystander(&self, error: &Error) -> bool {
        !self.is_expected
            && matches!(
                error,
                Error::NotABank { .. }
                    | Error::Unsupported { .. }
                    | Error::NeedsKey
                    | Error::WrongKey
            )
    }
}

/// Whether its extension is one that banks have.
pub fn is_named_as_bank(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    BANK_EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it))
}

/// The files [`under`] `path`, less a folder's bystanders.
pub fn banks_under(path: &Path, opener: &Opener) -> Vec<PathBuf> {
    let is_bank = |file: &Candidate| {
        file.is_expected || !opener.open(&file.path).is_err_and(|error| file.is_bystander(&error))
    };
    under(path).into_iter().filter(is_bank).map(|file| file.path).collect()
}

/// `path` itself, or every file below it, in the order of their names. What cannot be listed is
/// kept, so that opening it says why.
pub fn under(path: &Path) -> Vec<Candidate> {
    if stdio::is_stdin(path) || !path.is_dir() {
        return vec![Candidate { path: path.into(), is_expected: true }];
    }
    let found =
        WalkDir::new(path).sort_by_file_name().into_iter().filter_map(|entry| match entry {
            Ok(entry) => {
                let is_expected = is_named_as_bank(entry.path());
                let is_file = entry.path().is_file() || is_expected && !entry.path().is_dir();
                is_file.then(|| Candidate { path: entry.into_path(), is_expected })
            }
            Err(error) => Some(Candidate { path: error.path()?.into(), is_expected: true }),
        });
    found.collect()
}
