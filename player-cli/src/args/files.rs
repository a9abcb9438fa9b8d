//! The files that a path on the command line stands for.

use std::ops::Range;
use std::path::{Path, PathBuf};

use fsbplay_engine::{Bank, Error};
use walkdir::WalkDir;

use crate::args::open::Opener;
use crate::base::failure::{About, Failure, Outcome};
use crate::base::stdio;

pub const BANK_EXTENSIONS: [&str; 6] = ["fsb", "brsar", "brstm", "brseq", "brwar", "rwav"];

/// A file that may be a bank.
pub struct Candidate {
    pub path: PathBuf,
    /// The user named it, or it has a bank's extension, so a failure to open it is reported.
    is_expected: bool,
}

impl Candidate {
    /// Opens it. A search takes only banks, and not the audio files that lie beside them.
    pub fn open(&self, opener: &Opener) -> fsbplay_engine::Result<Bank> {
        match self.is_expected {
            true => opener.open(&self.path),
            false => opener.banks_only().open(&self.path),
        }
    }

    /// Whether `error` only means that this is some other file in the folder, such as a part of an
    /// archive that cannot be played alone.
    pub fn is_unrelated(&self, error: &Error) -> bool {
        match error {
            _ if self.is_expected => false,
            // Many of FMOD Studio's banks hold no audio, so of these only a missing key is reported.
            Error::NeedsKey | Error::WrongKey => !has_extension(&self.path, &["bank"]),
            _ => matches!(error, Error::NotABank { .. } | Error::Unsupported { .. }),
        }
    }
}

/// Whether the extension of `path` is one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|it| path.extension().unwrap_or_default().eq_ignore_ascii_case(it))
}

/// The files [`under`] `path`, without those in a folder that are not banks.
pub fn banks_under(path: &Path, opener: &Opener) -> Vec<PathBuf> {
    let is_bank = |file: &Candidate| {
        file.is_expected || !file.open(opener).is_err_and(|error| file.is_unrelated(&error))
    };
    under(path).into_iter().filter(is_bank).map(|file| file.path).collect()
}

/// `path` itself, or every file below it, sorted by name. A folder that cannot be listed is
/// kept, so that opening it reports the cause.
pub fn under(path: &Path) -> Vec<Candidate> {
    if stdio::is_stdin(path) || !path.is_dir() {
        return vec![Candidate { path: path.into(), is_expected: true }];
    }
    let found =
        WalkDir::new(path).sort_by_file_name().into_iter().filter_map(|entry| match entry {
            Ok(entry) => {
                let is_expected = has_extension(entry.path(), &BANK_EXTENSIONS);
                let is_file = entry.path().is_file() || is_expected && !entry.path().is_dir();
                is_file.then(|| Candidate { path: entry.into_path(), is_expected })
            }
            Err(error) => Some(Candidate { path: error.path()?.into(), is_expected: true }),
        });
    found.collect()
}

/// A bank that was named, or found in a folder.
pub struct FoundBank<'a> {
    /// The command-line argument that it was found under.
    pub argument: &'a Path,
    pub path: PathBuf,
    pub bank: Outcome<Bank>,
    /// Its part of the progress bar, from 0 to 1.
    pub share: Range<f64>,
}

/// The file, if the arguments are one file and no folder.
pub fn only_file(arguments: &[PathBuf]) -> Option<&Path> {
    match arguments {
        [path] if stdio::is_stdin(path) || !path.is_dir() => Some(path),
        _ => None,
    }
}

/// Opens each bank in turn. A folder that holds none is one failure. All folders are searched
/// first, so that files written meanwhile are not found.
pub fn open_banks<'a>(
    arguments: &'a [PathBuf],
    opener: &'a Opener,
) -> impl Iterator<Item = FoundBank<'a>> {
    let mut listed = Vec::new();
    for argument in arguments {
        let paths = banks_under(argument, opener);
        listed.extend(paths.is_empty().then_some((argument, None)));
        listed.extend(paths.into_iter().map(|path| (argument, Some(path))));
    }
    let total = listed.len() as f64;
    listed.into_iter().enumerate().map(move |(index, (argument, path))| {
        let bank = match &path {
            Some(path) => opener.open(path).about(path),
            None => Err(Failure::about(argument, "the folder holds no bank")),
        };
        let share = index as f64 / total..(index + 1) as f64 / total;
        FoundBank { argument, path: path.unwrap_or_else(|| argument.clone()), bank, share }
    })
}
