//! Merges the faults of a Wii file, so that one cause gives one finding however many sounds it
//! affects.

use std::collections::HashMap;

use crate::base::error::Error;
use crate::base::text::Printable;
use crate::check::finding::{Finding, Rule};
use crate::check::words::listed;
use crate::format::info::TrackInfo;

#[derive(Default)]
pub(super) struct Causes {
    /// Each finding, with the sounds that it affects.
    found: Vec<(Finding, Vec<usize>)>,
    by_message: HashMap<String, usize>,
}

impl Causes {
    pub(super) fn add(&mut self, finding: Finding, sound: Option<usize>) {
        let place = *self.by_message.entry(finding.message.clone()).or_insert(self.found.len());
        if place == self.found.len() {
            self.found.push((finding, Vec::new()));
        }
        self.found[place].1.extend(sound);
    }

    pub(super) fn add_error(&mut self, error: &Error, sound: Option<usize>) {
        self.add(finding_for(error), sound);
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

pub(super) fn finding_for(error: &Error) -> Finding {
    let message = error.to_string();
    match error {
        Error::Truncated { .. } => truncated(message),
        Error::File { .. } => Finding::error(Rule::MissingFile, message)
            .effect("the game cannot load it")
            .fix("put the file there, correct the archive's path, or name the game's root"),
        Error::NoSuchIndex { .. } | Error::Corrupt { .. } => broken_reference(message),
        _ => unreadable(message),
    }
}

/// Replaces a finding about missing bytes with the `truncation` of the file that should hold them,
/// if there is one.
pub(super) fn root_cause(finding: Finding, truncation: impl FnOnce() -> Option<Error>) -> Finding {
    let cause = (finding.rule == Rule::Truncated).then(truncation).flatten();
    cause.map_or(finding, |cause| finding_for(&cause))
}

pub(super) fn truncated(message: String) -> Finding {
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
