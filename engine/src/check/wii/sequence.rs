//! What a sequence needs of its commands and its bank.

use std::collections::BTreeSet;

use crate::check::finding::Finding;
use crate::check::wii::causes::{broken_reference, finding_for, unreadable};
use crate::format::wii::allowance::Allowance;
use crate::format::wii::rbnk::{InstrumentBank, Strike};
use crate::format::wii::rseq::command::Unreadable;
use crate::format::wii::rseq::{Score, SequenceData};
use crate::sequence::rehearsal::Rehearsal;
use crate::sequence::settings::SequenceSettings;

/// To keep it and to look up its instrument.
const STEPS_PER_NOTE: u64 = 8;

pub(super) fn judge(data: &SequenceData, allowance: &mut Allowance) -> Vec<Finding> {
    let (mut strikes, mut notes) = (BTreeSet::new(), 0);
    let mut findings = Vec::from_iter(commands(&data.score, allowance, |strike| {
        strikes.insert(strike);
        notes += 1;
    }));
    allowance.spend(notes * STEPS_PER_NOTE);
    if let Some(bank) = &data.bank {
        let instruments = strikes.iter().filter_map(|&strike| data.instrument(strike));
        let mut waves = instruments.map(|instrument| bank.wave(instrument.clone()?.wave));
        findings.extend(waves.find_map(Result::err).as_ref().map(finding_for));

        let struck = strikes.iter().map(|strike| strike.program.into());
        let programs = struck.chain(data.score.survey.played_programs.iter().copied());
        findings.extend(empty_program(bank, programs));
    }
    findings
}

/// Runs them with the variables as they start, and looks down the branches that a game may open.
pub(super) fn commands(
    score: &Score,
    allowance: &mut Allowance,
    hear: impl FnMut(Strike),
) -> Option<Finding> {
    let rehearsal = Rehearsal::of(score, &SequenceSettings::default(), hear);
    allowance.spend(rehearsal.steps);
    let stray = || Some(Unreadable::PastTheEnd { at: score.survey.stray_target? });
    let fault = rehearsal.fault(score).or_else(|| Some(stray()?.error(&score.commands)))?;
    Some(if rehearsal.hangs() { unreadable(fault.to_string()) } else { finding_for(&fault) })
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
