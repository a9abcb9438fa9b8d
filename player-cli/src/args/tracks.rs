//! The tracks that `-t` selects.

use std::collections::BTreeSet;
use std::path::Path;

use fsbplay_engine::{Bank, Error, Format, Printable};

use crate::base::failure::{About, Failure, Outcome};

/// The index of the track that `-t` means: digits are an index, and anything else a name.
pub fn track_index(bank: &Bank, track: &str) -> fsbplay_engine::Result<usize> {
    if track.is_empty() || !track.bytes().all(|byte| byte.is_ascii_digit()) {
        return bank.find(track);
    }
    let index = track.parse().unwrap_or(usize::MAX);
    bank.name(index).map(|_| index)
}

/// The `-t` value for a track. A unique name is preferred, since a rebuild may change the index.
pub fn track_argument(bank: &Bank, index: usize) -> String {
    let is_unique = |name: &String| track_index(bank, name).is_ok_and(|found| found == index);
    bank.name(index).ok().filter(is_unique).unwrap_or_else(|| index.to_string())
}

/// A track, or a loose sequence from one of its labels.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pick {
    pub track: usize,
    pub label: Option<String>,
}

/// What `-t` picks in the bank at `file`, in order and once each, or else every track.
pub fn picks(file: &Path, bank: &Bank, names: &[String]) -> Outcome<Vec<Pick>> {
    let whole = |track| Pick { track, label: None };
    if names.is_empty() {
        return Ok((0..bank.len()).map(whole).collect());
    }
    let picks = names.iter().map(|name| match bank.format() {
        Format::Rseq => pick_in_sequence(file, bank, name),
        _ => track_index(bank, name).map(whole).about(file),
    });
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
