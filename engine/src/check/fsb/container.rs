//! Rules on a bank as a whole: where its data is, and whether all of it is there.

use super::{COMMUNITY_NOTES, Mend, Verdicts};
use crate::check::words::numbered;
use crate::check::{Finding, Level, Profile, Rule};
use crate::format::fsb::{BankFlags, DATA_ALIGNMENT, FsbBank, Placement, Version};

pub(super) fn judge(bank: &FsbBank, profile: Profile, verdicts: &mut Verdicts) {
    verdicts.findings.extend(truncated(bank));
    verdicts.findings.extend(bank.broken_entry.as_ref().and_then(Finding::of_error));
    verdicts.mendable(data_offset(bank), Mend::CountDirectoryPadding);
    verdicts.mendable(track_alignment(bank, profile), Mend::AlignTracks);
    if profile == Profile::LittleBigPlanet {
        if may_have_uncounted_padding(bank) {
            verdicts.findings.extend(data_alignment(bank));
        } else {
            verdicts.mendable(data_alignment(bank), Mend::AlignData);
        }
        verdicts.mendable(padding_flag(bank), Mend::SetPaddingFlag);
    }
}

fn truncated(bank: &FsbBank) -> Option<Finding> {
    let file_bytes = bank.source.len();
    let missing = Some(bank.missing_bytes()).filter(|&missing| missing > 0)?;
    let cut = Vec::from_iter((0..bank.entries.len()).filter(|&track| super::is_cut(bank, track)));
    let effect = match cut[..] {
        [] => "every track is whole, but a game that reads the stated length runs out".into(),
        _ => format!("the bank fails to load, or {} will stop short", numbered("track", &cut)),
    };
    let message = format!("the file ends at byte {file_bytes}, {missing} before its data does");
    let finding = Finding::error(Rule::Truncated, message).effect(effect);
    Some(Finding { track: cut.first().copied(), ..finding.fix("copy or build the bank again") })
}

fn data_offset(bank: &FsbBank) -> Option<Finding> {
    let finding = Finding::error(Rule::DataOffset, bank.directory_warning()?.to_string());
    Some(
        finding
            .effect("FMOD reads every track from the wrong place: noise, lost frames or no sound")
            .fix("count the padding in the header's directory length"),
    )
}

/// Only a whole file's length tells the directory's padding from data that begins with zeros.
fn may_have_uncounted_padding(bank: &FsbBank) -> bool {
    bank.missing_bytes() > 0 && !matches!(bank.header.padded_data_start(&bank.source), Ok(None))
}

fn data_alignment(bank: &FsbBank) -> Option<Finding> {
    let start = bank.data_start;
    (!start.is_multiple_of(DATA_ALIGNMENT)).then(|| {
        let message = format!("the data starts at byte {start}, which is no multiple of 32");
        Finding::error(Rule::DataAlignment, message)
            .effect(format!("the PS3 refuses the bank, so the music is silent {COMMUNITY_NOTES}"))
            .fix("pad the directory with zeros, and count them in its length")
    })
}

fn padding_flag(bank: &FsbBank) -> Option<Finding> {
    let flags = bank.header.flags;
    let has_mpeg = bank.entries.iter().any(|entry| entry.mode.codec().is_mpeg());
    (has_mpeg && !flags.contains(BankFlags::MPEG_PADDED_2)).then(|| {
        let message =
            format!("the bank holds MPEG, but its flags ({:#04x}) lack 0x20", flags.bits());
        Finding::error(Rule::PaddingFlag, message)
            .effect(format!("the PS3 refuses the bank, so the music is silent {COMMUNITY_NOTES}"))
            .fix("set bank flag 0x20, and pad stereo frames to a multiple of 2 bytes")
    })
}

fn track_alignment(bank: &FsbBank, profile: Profile) -> Option<Finding> {
    if bank.header.version != Version::V4
        || bank.placement == Placement::Aligned
        || bank.broken_entry.is_some()
    {
        return None;
    }
    let sought = Placement::Aligned.ranges(&bank.entries).map(|at| bank.data_start + at.start);
    let places = bank.data_ranges.iter().map(|range| range.start).zip(sought).enumerate();
    let misplaced =
        places.filter(|&(_, (real, sought))| real != sought && real < bank.source.len());
    let (tracks, places): (Vec<_>, Vec<_>) = misplaced.unzip();
    let (first, (real, sought)) = (*tracks.first()?, places[0]);
    let message = format!(
        "the tracks are packed: track {first} starts at byte {real}, and FMOD 4.44 looks at {sought}"
    );
    let effect = format!("{} will lose the start, or play as noise", numbered("track", &tracks));
    let (level, effect) = match profile {
        Profile::Fmod => (Level::Error, effect),
        Profile::LittleBigPlanet => (
            Level::Warning,
            format!("under FMOD 4.44, {effect}; the game's older FMOD may cope {COMMUNITY_NOTES}"),
        ),
    };
    let finding = Finding::new(Rule::TrackAlignment, level, message).in_track(first);
    Some(finding.effect(effect).fix("pad each track's data, and its length, to a multiple of 32"))
}
