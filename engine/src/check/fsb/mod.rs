//! The rules on the structure of FSB banks. Each mendable finding comes with its [`Mend`].

mod container;
mod entry;
mod floats;
mod frames;
mod lbp;
pub(crate) mod repair;
pub(super) mod shared_rules;
mod stream_count;
mod survey;
mod track;

use rayon::prelude::*;

use self::repair::Mend;
use crate::base::error::Result;
use crate::base::text::counted;
use crate::check::finding::{Finding, Level, Rule};
use crate::check::inspection::{Inspection, MeasuredTrack};
use crate::check::report::Profile;
use crate::check::words::duration;
use crate::format::fsb::bank::FsbBank;
use crate::format::fsb::file::FsbFile;
use crate::sound::bank::Bank;

/// Ends the effect of a rule that nobody has measured on a console.
const COMMUNITY_NOTES: &str = "(by the community's notes)";

/// Findings, and what `repair` does about those that it can mend.
#[derive(Default)]
struct Diagnostics {
    findings: Vec<Finding>,
    mends: Vec<Mend>,
}

impl Diagnostics {
    fn mendable(&mut self, finding: impl Into<Option<Finding>>, mend: Mend) {
        if let Some(finding) = finding.into() {
            self.findings.push(Finding { mendable: true, ..finding });
            self.mends.push(mend);
        }
    }
}

pub(super) fn inspect(bank: &Bank, file: &FsbFile, profile: Option<Profile>) -> Result<Inspection> {
    let profile = profile.unwrap_or_else(|| lbp::default_profile(file));
    let (mut tracks, mut findings) = (Vec::new(), Vec::from_iter(container::older_fmod(file)));
    findings.extend(container::trailing_bytes(file));
    let mut mends = Vec::new();
    for (measured, diagnostics) in judge(file, profile)? {
        tracks.extend(measured);
        findings.extend(diagnostics.findings);
        mends.push(diagnostics.mends);
    }
    let has_info_frames =
        mends.iter().flatten().any(|it| matches!(it, Mend::DropInfoFrames { .. }));
    let mended = has_info_frames.then(|| repair::mended(bank, profile)).transpose()?;
    let headers = match file.banks.len() {
        1 => "the header".into(),
        banks => format!("the headers of {banks} banks"),
    };
    let mut examined = vec![format!("{headers} and {}", counted(tracks.len(), "track"))];
    if tracks.iter().any(|track| track.frame_samples.is_some()) {
        examined.push("every MPEG frame".into());
    }
    let mended = mended.map(|(bank, _)| bank);
    Ok(Inspection {
        profile: Some(profile),
        findings,
        examined,
        tracks,
        judges_levels: true,
        mended,
    })
}

/// Each bank's measured tracks, and its findings.
fn judge(file: &FsbFile, profile: Profile) -> Result<Vec<(Vec<MeasuredTrack>, Diagnostics)>> {
    let judged = file.banks.par_iter().enumerate().map(|(index, bank)| {
        let (tracks, mut diagnostics) = judge_bank(bank, index + 1 == file.banks.len(), profile)?;
        if file.banks.len() > 1 {
            for finding in diagnostics.findings.iter_mut().filter(|it| it.track.is_none()) {
                finding.message += &format!(" (in {})", place(index, file));
            }
        }
        Ok((tracks, diagnostics))
    });
    judged.collect()
}

/// Names one of a file's several banks.
fn place(index: usize, file: &FsbFile) -> String {
    format!("bank {} of {}", index + 1, file.banks.len())
}

fn judge_bank(
    bank: &FsbBank,
    is_last: bool,
    profile: Profile,
) -> Result<(Vec<MeasuredTrack>, Diagnostics)> {
    let context = track::BankContext { bank, profile };
    let (mut tracks, mut diagnostics) = (Vec::new(), Diagnostics::default());
    container::judge(bank, is_last, profile, &mut diagnostics);
    let indexes = Vec::from_iter(bank.readable_tracks());
    let sharers = indexes.par_chunk_by(|_, &next| bank.is_duplicate(next));
    let judged: Result<Vec<_>> = sharers.map(|sharers| track::judge(context, sharers)).collect();
    for (measured, own) in judged? {
        tracks.extend(measured);
        diagnostics.findings.extend(own.findings);
        diagnostics.mends.extend(own.mends);
    }
    if lbp::is_layered(bank, profile) {
        judge_layers(&tracks, profile, &mut diagnostics);
    }
    if !is_last {
        // The next bank's tracks must keep their places in the list.
        let unreadable = bank.readable_tracks().end..bank.tracks().end;
        tracks.extend(unreadable.map(|track| MeasuredTrack::stated(bank.info(track))));
    }
    if !can_be_rewritten(bank, is_last) {
        diagnostics.mends.clear();
        diagnostics.findings.iter_mut().for_each(|finding| finding.mendable = false);
    }
    Ok((tracks, diagnostics))
}

/// Without all the entries, the tracks' places are unknown. And if a cut-off bank's header were
/// given its entries' lengths, its data would overlap the next bank.
fn can_be_rewritten(bank: &FsbBank, is_last: bool) -> bool {
    bank.broken_entry.is_none() && (is_last || bank.missing_bytes() == 0)
}

fn judge_layers(tracks: &[MeasuredTrack], profile: Profile, diagnostics: &mut Diagnostics) {
    let Some((lead, layers)) = tracks.split_first() else { return };
    if profile == Profile::LittleBigPlanet {
        diagnostics
            .findings
            .extend(layers.iter().filter_map(|layer| lbp::layer_length(lead, layer)));
    }

    // If only some layers have Info frames, the song's stems are out of sync.
    let mut playable = layers.iter().filter(|layer| layer.skip_reason.is_none());
    if lead.skip_reason.is_some() || playable.all(|it| it.delay_samples(0) == lead.delay_samples(0))
    {
        return;
    }
    let mending_evens = layers.iter().all(|it| lbp::net_samples(it) == lbp::net_samples(lead));
    let findings = diagnostics.findings.iter_mut();
    for finding in findings.filter(|it| it.rule == Rule::InfoFrame && it.mendable) {
        let track = &tracks[finding.track.map_or(0, |track| track - lead.info.index)];
        let late = duration(track.delay_samples(0) as f64, track.audio.map_or(1, |it| it.rate));
        finding.level = Level::Error;
        finding.message += ", and that of another layer does not";
        finding.effect = format!("the layers play {late} apart");
        finding.mendable = mending_evens;
    }
    diagnostics.mends.retain(|mend| mending_evens || !matches!(mend, Mend::DropInfoFrames { .. }));
}
