//! Checks the references among an archive's tables, including those that no sound uses.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::base::text::Printable;
use crate::base::warning::Warning;
use crate::check::finding::Finding;
use crate::check::timeline;
use crate::check::wii::causes::{Causes, broken_reference, finding_for, root_cause};
use crate::check::wii::cut_off;
use crate::format::wii::archive::Archive;
use crate::format::wii::budget::WorkBudget;
use crate::format::wii::rbnk::InstrumentBank;
use crate::format::wii::symbols::Item;

/// It stops early if the `budget` runs out.
pub(super) fn judge(archive: &Archive, budget: &mut WorkBudget, causes: &mut Causes) {
    let count = |item| archive.count(item).unwrap_or(0);
    for item in Item::ALL {
        match first_lost_name(archive, item) {
            Ok(None) => {}
            Ok(Some(name)) => {
                let (noun, name) = (item.noun(), Printable(&name));
                let message = format!("the tree of {noun} names does not lead to \"{name}\"");
                let effect = "a game that asks for it by name does not find it";
                let fix = "build the archive's names again, as is needed after any is changed";
                causes.add(broken_reference(message).effect(effect).fix(fix), None);
            }
            Err(error) => causes.add_error(&error, None),
        }
    }
    let files = (0..archive.file_count().unwrap_or(0)).map(|file| archive.require_on_disk(file));
    files.filter_map(Result::err).for_each(|error| causes.add_error(&error, None));
    for group in 0..count(Item::Group) {
        if budget.is_spent() {
            return;
        }
        if let Err(error) = archive.require_group(group, budget) {
            causes.add_error(&error, None);
        }
    }
    for index in 0..count(Item::Bank) {
        if budget.is_spent() {
            return;
        }
        let bank = archive.bank(index);
        budget.charge_for(&bank, |bank| bank.steps_to_read());
        let findings = bank.and_then(|bank| instruments(&bank));
        for finding in findings.unwrap_or_else(|error| vec![finding_for(&error)]) {
            causes.add(
                root_cause(finding, || archive.truncation(archive.bank_file(index).ok()?)),
                None,
            );
        }
    }
}

/// The first name that cannot be found through its tree. If items share a name, finding any of them
/// counts.
fn first_lost_name(archive: &Archive, item: Item) -> Result<Option<String>> {
    for index in 0..archive.count(item)? {
        let name = archive.name(item, index)?;
        // A name that is not UTF-8 was altered by decoding, so it cannot be looked up.
        if name.is_empty() || name.contains(char::REPLACEMENT_CHARACTER) {
            continue;
        }
        let found = archive.find(item, &name)?.map(|found| archive.name(item, found));
        if found.transpose()?.as_ref() != Some(&name) {
            return Ok(Some(name));
        }
    }
    Ok(None)
}

/// Checks a bank's instruments and waves. Stops at the first read error, since later ones usually
/// have the same cause.
fn instruments(bank: &InstrumentBank) -> Result<Vec<Finding>> {
    let mut waves = BTreeSet::new();
    for instrument in (0..bank.programs()).flat_map(|program| bank.instruments(program)) {
        waves.insert(instrument.clone()?.wave);
    }
    let mut findings = Vec::new();
    for index in waves {
        let (found, name) = (bank.wave(index)?, format!("wave {index} of {}", bank.name));
        let (claimed, present) = (found.storage.audio.samples, found.samples_present());
        findings.extend(cut_off(&name, &Warning::LengthBeyondData { claimed, present }));
        let range = found.loops.then(|| timeline::loop_range(found.storage.audio)).flatten();
        findings.extend(range.map(|mut finding| {
            finding.message = format!("{name}: {}", finding.message);
            finding
        }));
    }
    Ok(findings)
}
