//! The rules on the structure of FSB5 banks.

mod packets;
mod track;

use rayon::prelude::*;

use crate::base::error::Result;
use crate::base::text::counted;
use crate::base::warning::Warning;
use crate::check::finding::{Finding, Rule};
use crate::check::inspection::Inspection;
use crate::check::report::Profile;
use crate::check::words::numbered;
use crate::format::fsb5::bank::Fsb5Bank;
use crate::format::fsb5::file::Fsb5File;
use crate::format::info::Codec;

pub(super) fn inspect(file: &Fsb5File, profile: Option<Profile>) -> Result<Inspection> {
    let profile = profile.unwrap_or(Profile::Fmod);
    let (mut tracks, mut findings) = (Vec::new(), Vec::from_iter(wrong_game(profile)));
    for bank in &file.banks {
        findings.extend(truncated(bank));
        findings.extend(bank.broken_entry().as_ref().and_then(Finding::of_error));
        let judged = bank.tracks().into_par_iter().map(|index| track::judge(bank, index));
        for (measured, own) in judged.collect::<Result<Vec<_>>>()? {
            tracks.push(measured);
            findings.extend(own);
        }
    }
    // One cut gives one finding.
    if !findings.iter().any(|finding| finding.rule == Rule::Truncated) {
        findings.extend(file.tail_warning.as_ref().map(tail));
    }

    let headers = match file.banks.len() {
        1 => "the header".into(),
        banks => format!("the headers of {banks} banks"),
    };
    let mut examined = vec![format!("{headers} and {}", counted(tracks.len(), "track"))];
    let mut heard = tracks.iter().filter(|it| it.skip_reason.is_none()).filter_map(|it| it.audio);
    if heard.clone().any(|audio| audio.codec.is_mpeg()) {
        examined.push("every MPEG frame".into());
    }
    if heard.any(|audio| audio.codec == Codec::Vorbis) {
        examined.push("the type and length of every Vorbis packet".into());
    }
    let profile = Some(profile);
    Ok(Inspection {
        profile,
        findings,
        examined,
        tracks,
        judges_levels: true,
        ..Default::default()
    })
}

/// Neither `repair` nor `build` writes FSB5, so no finding may send its user to them.
pub(super) fn correct_advice(findings: &mut [Finding]) {
    for finding in findings {
        let needs_repair = std::mem::take(&mut finding.mendable) && finding.rule != Rule::LoopRange;
        if needs_repair || finding.fix.contains("fsbplay build") {
            finding.fix = "build it again from the WAVs with FMOD's own tools".into();
        }
    }
}

fn wrong_game(profile: Profile) -> Option<Finding> {
    (profile == Profile::LittleBigPlanet).then(|| {
        Finding::error(Rule::LbpFormat, "the bank is FSB5, and LittleBigPlanet's music is FSB4")
            .effect("the game's FMOD is older than FSB5, so the music is silent")
            .fix("build it as FSB4")
    })
}

fn truncated(bank: &Fsb5Bank) -> Option<Finding> {
    let missing = Some(bank.missing_bytes()).filter(|&missing| missing > 0)?;
    let cut = Vec::from_iter(bank.tracks().filter(|&track| bank.is_cut(track)));
    let effect = match cut[..] {
        [] => "the bank may fail to load".into(),
        _ => format!("the bank fails to load, or {} will stop short", numbered("track", &cut)),
    };
    let message = format!("the bank ends at byte {}, {missing} before its data does", bank.end());
    let finding = Finding::error(Rule::Truncated, message).effect(effect);
    Some(Finding { track: cut.first().copied(), ..finding.fix("copy or build the bank again") })
}

fn tail(warning: &Warning) -> Finding {
    match warning {
        Warning::TrailingBytes { .. } => Finding::note(Rule::TrailingBytes, warning.to_string())
            .effect("nothing, unless they are a damaged bank")
            .fix("cut them off, or copy the file again"),
        _ => Finding::error(Rule::Truncated, warning.to_string())
            .effect("the game cannot load it")
            .fix("copy or build the bank again"),
    }
}
