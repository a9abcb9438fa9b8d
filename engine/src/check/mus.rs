//! Rules on the `.mus` file beside a bank.

use std::path::PathBuf;

use crate::base::error::Result;
use crate::base::text::{Printable, counted};
use crate::check::finding::{Finding, Rule};
use crate::check::report::{Profile, Report};
use crate::format::mus::MusicSettings;
use crate::sound::bank::Bank;

const FIX: &str = "correct the file, or write it again with `fsbplay build --mus`";

/// Only FSB banks have a profile, and only they have such a file.
fn settings(bank: &Bank, profile: Option<Profile>) -> Option<(PathBuf, Result<MusicSettings>)> {
    profile.and_then(|_| bank.music_settings())
}

pub(super) fn is_stinger(bank: &Bank, profile: Option<Profile>) -> bool {
    settings(bank, profile).is_some_and(|(_, settings)| settings.is_ok_and(|it| it.is_sting))
}

pub(super) fn judge(bank: &Bank, report: &mut Report) {
    let Some((path, settings)) = settings(bank, report.profile) else { return };
    let name = Printable(&path.file_name().unwrap_or_default().to_string_lossy()).to_string();
    let finding = match settings {
        Ok(settings) => stem_count(&name, &settings, bank, report),
        Err(error) => Some(
            Finding::warning(Rule::MusUnreadable, format!("{name} cannot be read: {error}"))
                .effect("the game may refuse the song; the count of stems was not compared")
                .fix(FIX),
        ),
    };
    report.findings.extend(finding);
    report.examined.push(name);
}

fn stem_count(
    name: &str,
    settings: &MusicSettings,
    bank: &Bank,
    report: &Report,
) -> Option<Finding> {
    // An unreadable entry has its own finding, and leaves the bank's count unknown.
    let tracks = (0..bank.len())
        .map(|track| Some(report.tracks.get(track)?.info.audio?.channels.div_ceil(2)));
    let stems: usize = tracks.sum::<Option<_>>()?;
    let claim = match (settings.stereo_pairs, settings.stems.len()) {
        (stated, _) if stated != stems => format!("says StereoPairs {stated}"),
        (_, described) if described != stems => format!("describes {}", counted(described, "stem")),
        _ => return None,
    };
    let message = format!("{name} {claim}, but the bank has {}", counted(stems, "stem"));
    Some(
        Finding::error(Rule::MusStems, message)
            .effect("the game's sliders do not match the stems (by the community's notes)")
            .fix(FIX),
    )
}
