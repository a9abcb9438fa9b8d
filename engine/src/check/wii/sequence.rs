//! Checks a sequence's commands and the instruments that they use.

use std::collections::BTreeSet;

use crate::check::finding::Finding;
use crate::check::wii::causes::{broken_reference, finding_for, unreadable};
use crate::format::wii::budget::WorkBudget;
use crate::format::wii::rbnk::{InstrumentBank, NoteSelector};
use crate::format::wii::rseq::command::Unreadable;
use crate::format::wii::rseq::{Score, SequenceData};
use crate::sequence::dry_run::DryRun;
use crate::sequence::settings::SequenceSettings;

/// The work of recording a note and looking up its instrument.
const STEPS_PER_NOTE: u64 = 8;

pub(super) fn judge(data: &SequenceData, budget: &mut WorkBudget) -> Vec<Finding> {
    let (mut selectors, mut notes) = (BTreeSet::new(), 0);
    let mut findings = Vec::from_iter(commands(&data.score, budget, |selector| {
        selectors.insert(selector);
        notes += 1;
    }));
    budget.spend(notes * STEPS_PER_NOTE);
    if let Some(bank) = &data.bank {
        let instruments = selectors.iter().filter_map(|&selector| data.instrument(selector));
        let mut waves = instruments.map(|instrument| bank.wave(instrument.clone()?.wave));
        findings.extend(waves.find_map(Result::err).as_ref().map(finding_for));

        let selected = selectors.iter().map(|selector| selector.program.into());
        let programs = selected.chain(data.score.flow.played_programs.iter().copied());
        findings.extend(empty_program(bank, programs));
    }
    findings
}

/// Checks the commands by a dry run with the default variables, and checks the jump targets of
/// branches that only a game's variables would take.
pub(super) fn commands(
    score: &Score,
    budget: &mut WorkBudget,
    on_note: impl FnMut(NoteSelector),
) -> Option<Finding> {
    let dry_run = DryRun::run(score, &SequenceSettings::default(), on_note);
    budget.spend(dry_run.steps);
    let stray = || Some(Unreadable::PastTheEnd { at: score.flow.stray_target? });
    let fault = dry_run.fault(score).or_else(|| Some(stray()?.error(&score.commands)))?;
    Some(if dry_run.hangs() { unreadable(fault.to_string()) } else { finding_for(&fault) })
}

fn empty_program(
    bank: &InstrumentBank,
    mut played: impl Iterator<Item = usize>,
) -> Option<Finding> {
    let program = played.find(|&program| bank.instruments(program).next().is_none())?;
    let message =
        format!("notes are played on program {program}, which has no instrument in {}", bank.name);
    Some(broken_reference(message).effect("those notes are silent"))
}
