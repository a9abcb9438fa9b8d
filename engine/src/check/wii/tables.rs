//! The references among an archive's tables, whether or not a sound follows them.

use std::collections::BTreeSet;

use super::causes::{Causes, broken_reference};
use crate::format::wii::{Archive, Item};
use crate::{Printable, Result};

pub(super) fn judge(archive: &Archive, causes: &mut Causes) {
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
            Err(error) => causes.add_error(&error, None, true),
        }
    }
    let files = (0..archive.file_count().unwrap_or(0)).map(|file| archive.require_on_disk(file));
    let groups = (0..count(Item::Group)).map(|group| archive.require_group(group));
    for error in files.chain(groups).filter_map(Result::err) {
        causes.add_error(&error, None, false);
    }
    for bank in 0..count(Item::Bank) {
        if let Err(error) = require_bank(archive, bank) {
            let is_inside = archive.bank_file(bank).is_ok_and(|file| archive.is_inside(file));
            causes.add_error(&error, None, is_inside);
        }
    }
}

/// The first name that its tree does not lead to. Where items share a name, any of them will do.
fn first_lost_name(archive: &Archive, item: Item) -> Result<Option<String>> {
    for index in 0..archive.count(item)? {
        let name = archive.name(item, index)?;
        // One that is not UTF-8 cannot be spelt for the search.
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

/// Gives the bank's first fault: the others mostly have the same cause.
fn require_bank(archive: &Archive, index: usize) -> Result<()> {
    let bank = archive.bank(index)?;
    let mut waves = BTreeSet::new();
    for program in bank.programs() {
        let regions = program.as_ref().map_err(Clone::clone)?;
        waves.extend(regions.iter().map(|region| region.instrument.wave));
    }
    waves.into_iter().try_for_each(|wave| bank.wave(wave).map(drop))
}
