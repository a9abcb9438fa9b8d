//! Rules on a bank as a whole: where its data is, and whether all of it is there.

use crate::check::finding::{Finding, Level, Rule};
use crate::check::fsb::repair::Mend;
use crate::check::fsb::{COMMUNITY_NOTES, Diagnostics};
use crate::check::report::Profile;
use crate::check::words::numbered;
use crate::format::fsb::DATA_ALIGNMENT;
use crate::format::fsb::bank::FsbBank;
use crate::format::fsb::file::FsbFile;
use crate::format::fsb::flags::BankFlags;
use crate::format::fsb::header::Version;
use crate::format::fsb::placement::DataPlacement;

/// `is_last` is whether no other bank follows it in the file.
pub(super) fn judge(
    bank: &FsbBank,
    is_last: bool,
    profile: Profile,
    diagnostics: &mut Diagnostics,
) {
    diagnostics.findings.extend(truncated(bank, is_last));
    diagnostics.findings.extend(bank.broken_entry.as_ref().and_then(Finding::of_error));
    diagnostics.mendable(version(bank), Mend::SetVersion);
    diagnostics.mendable(data_offset(bank), Mend::CountDirectoryPadding);
    diagnostics.mendable(track_alignment(bank, profile), Mend::AlignTracks);
    if profile == Profile::LittleBigPlanet {
        if may_have_uncounted_padding(bank) {
            diagnostics.findings.extend(data_alignment(bank));
        } else {
            diagnostics.mendable(data_alignment(bank), Mend::AlignData);
        }
        diagnostics.mendable(padding_flag(bank), Mend::SetPaddingFlag);
    }
}

pub(super) fn trailing_bytes(file: &FsbFile) -> Option<Finding> {
    let finding = Finding::note(Rule::TrailingBytes, file.trailing_warning()?.to_string());
    Some(
        finding
            .effect("nothing, unless they are a damaged bank")
            .fix("cut them off, or copy the file again"),
    )
}

fn version(bank: &FsbBank) -> Option<Finding> {
    let (found, right) = (bank.header.version_field, bank.header.version.field());
    (found != right).then(|| {
        let message = format!("the header's version is {found:#x}, and an FSB4's is {right:#x}");
        Finding::error(Rule::Version, message)
            .effect("FMOD refuses the bank, so none of it is heard")
            .fix(format!("set the version, at byte 16 of the header, to {right:#x}"))
    })
}

/// One note for the file, however many of its banks are FSB3.
pub(super) fn older_fmod(file: &FsbFile) -> Option<Finding> {
    file.banks.iter().any(|bank| bank.header.version != Version::V4).then(|| {
        Finding::note(Rule::OlderFmod, "the file holds an FSB3 bank, which FMOD 4.44 does not open")
            .effect(
                "it plays in a game that uses FSB3, whose FMOD is older, and not in a later one",
            )
            .fix("nothing, if the game's own banks are FSB3; otherwise build it as FSB4")
    })
}

fn truncated(bank: &FsbBank, is_last: bool) -> Option<Finding> {
    let end = bank.start + bank.source.len();
    let missing = Some(bank.missing_bytes()).filter(|&missing| missing > 0)?;
    let cut = Vec::from_iter(bank.readable_tracks().filter(|&track| bank.is_cut(track)));
    let effect = match cut[..] {
        [] => "every track is whole, but a game that reads the stated length runs out".into(),
        _ => format!("the bank fails to load, or {} will stop short", numbered("track", &cut)),
    };
    let what = if is_last { "file" } else { "bank" };
    let message = format!("the {what} ends at byte {end}, {missing} before its data does");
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
        let message =
            format!("the data starts at byte {start} of the bank, which is no multiple of 32");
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
        || bank.placement == DataPlacement::Aligned
        || bank.broken_entry.is_some()
    {
        return None;
    }
    let sought = DataPlacement::Aligned.ranges(&bank.entries).map(|at| bank.data_start + at.start);
    let places = (bank.readable_tracks().zip(sought))
        .map(|(track, sought)| (track, (bank.data_range(track).start, sought)));
    let misplaced =
        places.filter(|&(_, (real, sought))| real != sought && real < bank.source.len());
    let (tracks, places): (Vec<_>, Vec<_>) = misplaced.unzip();
    let (first, (real, sought)) = (*tracks.first()?, places[0]);
    let [real, sought] = [real, sought].map(|offset| bank.start + offset);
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
