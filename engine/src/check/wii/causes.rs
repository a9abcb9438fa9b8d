//! Gathers the faults of a Wii file, so that one cause gives one finding however many sounds it hits.

use std::collections::HashMap;

use crate::check::words::listed;
use crate::check::{Finding, Rule};
use crate::{Error, Printable, TrackInfo};

#[derive(Default)]
pub(super) struct Causes {
    /// Each with the sounds that it hits.
    found: Vec<(Finding, Vec<usize>)>,
    by_message: HashMap<String, usize>,
    /// The finding that the file is cut off, which explains all else that is missing from it.
    cut: Option<usize>,
}

impl Causes {
    pub(super) fn add(&mut self, finding: Finding, sound: Option<usize>) {
        let place = *self.by_message.entry(finding.message.clone()).or_insert(self.found.len());
        if place == self.found.len() {
            self.found.push((finding, Vec::new()));
        }
        self.found[place].1.extend(sound);
    }

    pub(super) fn add_cut(&mut self, message: String) {
        self.cut = Some(self.found.len());
        self.add(truncated(message), None);
    }

    /// `is_inside` if it concerns the bytes of the file that is being checked, and not an external one.
    pub(super) fn add_missing_bytes(
        &mut self,
        message: String,
        sound: Option<usize>,
        is_inside: bool,
    ) {
        match self.cut.filter(|_| is_inside) {
            Some(cut) => self.found[cut].1.extend(sound),
            None => self.add(truncated(message), sound),
        }
    }

    pub(super) fn add_error(&mut self, error: &Error, sound: Option<usize>, is_inside: bool) {
        let message = error.to_string();
        let finding = match error {
            Error::Truncated { .. } => return self.add_missing_bytes(message, sound, is_inside),
            Error::File { .. } => Finding::error(Rule::MissingFile, message)
                .effect("the game cannot load it")
                .fix("put the file there, correct the archive's path, or name the game's root"),
            Error::NoSuchIndex { .. } | Error::Corrupt { .. } => broken_reference(message),
            _ => unreadable(message),
        };
        self.add(finding, sound);
    }

    pub(super) fn into_findings(self, infos: &[&TrackInfo]) -> Vec<Finding> {
        let name = |&sound: &usize| match infos[sound].name.as_str() {
            "" => format!("sound {sound}"),
            name => Printable(name).to_string(),
        };
        let finish = |(mut finding, mut sounds): (Finding, Vec<usize>)| {
            sounds.dedup();
            if sounds.len() > 1 {
                finding.effect += &format!(" ({})", listed(sounds.iter().map(name)));
            }
            finding.track = sounds.first().copied();
            finding
        };
        self.found.into_iter().map(finish).collect()
    }
}

fn truncated(message: String) -> Finding {
    Finding::error(Rule::Truncated, message)
        .effect("what lay there is silent, or the game plays other data in its place")
        .fix("copy or build the file again")
}

pub(super) fn broken_reference(message: String) -> Finding {
    Finding::error(Rule::BrokenReference, message)
        .effect("whatever follows this reference is silent, or crashes the game")
        .fix("point it at something that is there, or add what it needs")
}

pub(super) fn unreadable(message: String) -> Finding {
    Finding::error(Rule::Unreadable, message)
        .effect("the game plays noise or nothing, or hangs")
        .fix("convert or build the file again")
}
