//! The banks and tracks that the arguments of `info` and `export` select.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use fsbplay_engine::{Bank, Error, Format, Printable};

use crate::failure::{About, Failure, Outcome};
use crate::open::{Opener, picked_tracks, track_index};
use crate::{files, stdio};

/// A bank that was named, or found in a folder.
pub struct Found<'a> {
    /// The argument that led to it.
    pub argument: &'a Path,
    pub path: PathBuf,
    pub bank: Outcome<Bank>,
    /// Its part of all the banks, within 0 to 1.
    pub share: Range<f64>,
}

/// The file, if the arguments are one file and no folder.
pub fn only_file(arguments: &[PathBuf]) -> Option<&Path> {
    match arguments {
        [path] if stdio::is_stdin(path) || !path.is_dir() => Some(path),
        _ => None,
    }
}

/// Opens each bank in turn. A folder that holds none is one failure. All folders are searched first,
/// so that files written meanwhile are not found.
pub fn banks<'a>(arguments: &'a [PathBuf], opener: &'a Opener) -> impl Iterator<Item = Found<'a>> {
    let mut listed = Vec::new();
    for argument in arguments {
        let paths = files::banks_under(argument, opener);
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
        Found { argument, path: path.unwrap_or_else(|| argument.clone()), bank, share }
    })
}

/// A track, or a loose sequence from one of its labels.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pick {
    pub track: usize,
    pub label: Option<String>,
}

/// What `-t` picks in the bank at `file`, in order and once each, or else every track.
pub fn picks(file: &Path, bank: &Bank, names: &[String]) -> Outcome<Vec<Pick>> {
    if bank.format() != Format::Rseq || names.is_empty() {
        let tracks = picked_tracks(bank, names).about(file)?;
        return Ok(tracks.into_iter().map(|track| Pick { track, label: None }).collect());
    }
    let picks = names.iter().map(|name| pick_in_sequence(file, bank, name));
    Ok(picks.collect::<Outcome<BTreeSet<_>>>()?.into_iter().collect())
}

/// A label wins over the file's own name, since `-t 0` still picks the whole track.
fn pick_in_sequence(file: &Path, bank: &Bank, name: &str) -> Outcome<Pick> {
    match (bank.find_label(0, name), track_index(bank, name)) {
        (Ok(Some(label)), _) if name != "0" => Ok(Pick { track: 0, label: Some(label.name) }),
        (_, Ok(track)) => Ok(Pick { track, label: None }),
        (Ok(_), Err(Error::NoSuchName { .. })) => Err(Failure::about(
            file,
            format!("no label is named \"{}\"; `fsbplay info` lists them all", Printable(name)),
        )),
        (Err(error), _) | (_, Err(error)) => Err(error).about(file),
    }
}
