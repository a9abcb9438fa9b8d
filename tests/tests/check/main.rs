//! `fsbplay check`, from a bank's bytes to its findings, its exit status and its page.

mod against;
mod as_fmod;
mod beats;
mod command;
mod hosted;
mod hostile;
mod listening;
mod memory;
mod mus;
mod opening;
mod page;
mod playing;
mod sources;
mod structure;

use fsbplay_engine::Bank;
use fsbplay_engine::check::{Checker, Finding, Level};
use fsbplay_tests::mpeg::{Encoder, Stream};
use fsbplay_tests::song::stem;

/// Three stems that use the bit reservoir, as plain LAME output does.
fn plain_streams() -> Vec<Stream> {
    (0..3).map(|index| Encoder::mp3(160).encode(&stem(index))).collect()
}

/// The errors and warnings.
fn faults(checker: &Checker, file: Vec<u8>) -> Vec<Finding> {
    let mut findings = checker.check(&Bank::from_bytes(file).unwrap()).unwrap().findings;
    findings.retain(|finding| finding.level > Level::Note);
    findings
}

/// Requires exactly these faults, each as "level id", and returns them.
#[track_caller]
fn assert_faults(checker: &Checker, file: Vec<u8>, expected: &[&str]) -> Vec<Finding> {
    let found = faults(checker, file);
    let names = Vec::from_iter(found.iter().map(|it| format!("{} {}", it.level, it.rule)));
    assert_eq!(names, expected, "{found:#?}");
    found
}

/// Requires one fault alone of a default check, with `words` in its message.
#[track_caller]
fn assert_only(file: Vec<u8>, expected: &str, words: &str) -> Finding {
    let finding = assert_faults(&Checker::new(), file, &[expected]).remove(0);
    assert!(finding.message.contains(words), "{finding:?}");
    assert!(!finding.effect.is_empty() && !finding.fix.is_empty(), "{finding:?}");
    finding
}
