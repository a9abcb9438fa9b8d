//! The rules on the structure of FSB banks. Each mendable finding comes with its [`Mend`].

mod container;
mod entry;
mod frames;
mod lbp;
mod repair;
mod reservoir;
mod seek;
mod stream_count;
mod survey;
mod track;

use rayon::prelude::*;

use self::repair::Mend;
pub use self::repair::{Change, Repair, repair};
use super::inspection::{Facts, Inspection};
use super::words::{counted, duration};
use super::{Finding, Level, Profile, Rule};
use crate::format::fsb::{FsbBank, Mode};
use crate::{Bank, Result};

/// Ends the effect of a rule that nobody has measured on a console.
const COMMUNITY_NOTES: &str = "(by the community's notes)";

/// Findings, and what `repair` does about those that it can mend.
#[derive(Default)]
struct Verdicts {
    findings: Vec<Finding>,
    mends: Vec<Mend>,
}

impl Verdicts {
    fn mendable(&mut self, finding: impl Into<Option<Finding>>, mend: Mend) {
        if let Some(finding) = finding.into() {
            self.findings.push(Finding { mendable: true, ..finding });
            self.mends.push(mend);
        }
    }
}

pub(super) fn inspect(bank: &Bank, fsb: &FsbBank, profile: Option<Profile>) -> Result<Inspection> {
    let profile = profile.unwrap_or_else(|| lbp::default_profile(fsb));
    let (tracks, Verdicts { findings, mends }) = judge(fsb, profile)?;
    let has_info_frames = mends.iter().any(|mend| matches!(mend, Mend::DropInfoFrames { .. }));
    let mended = has_info_frames.then(|| repair::mended(bank, profile)).transpose()?;
    let mut examined = vec![format!("the header and {}", counted(tracks.len(), "track"))];
    if tracks.iter().any(|track| track.frame_samples.is_some()) {
        examined.push("every MPEG frame".into());
    }
    if tracks.iter().any(|it| {
        it.frame_samples.is_some() && it.unheard.is_none() && !seek::targets(it).is_empty()
    }) {
        examined.push("where FMOD's seeks land".into());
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

fn judge(fsb: &FsbBank, profile: Profile) -> Result<(Vec<Facts>, Verdicts)> {
    let setting = track::Setting { bank: fsb, profile, is_layered: lbp::is_layered(fsb, profile) };
    let (mut tracks, mut verdicts) = (Vec::new(), Verdicts::default());
    container::judge(fsb, profile, &mut verdicts);
    let indexes = Vec::from_iter(0..fsb.entries.len());
    let sharers = indexes.par_chunk_by(|_, &next| is_duplicate(fsb, next));
    let judged: Result<Vec<_>> = sharers.map(|sharers| track::judge(setting, sharers)).collect();
    for (facts, own) in judged? {
        tracks.extend(facts);
        verdicts.findings.extend(own.findings);
        verdicts.mends.extend(own.mends);
    }
    if setting.is_layered {
        judge_layers(&tracks, profile, &mut verdicts);
    }
    if fsb.broken_entry.is_some() {
        // Without all the entries, nothing says where the tracks really are.
        verdicts.mends.clear();
        verdicts.findings.iter_mut().for_each(|finding| finding.mendable = false);
    }
    Ok((tracks, verdicts))
}

fn judge_layers(tracks: &[Facts], profile: Profile, verdicts: &mut Verdicts) {
    let Some((lead, layers)) = tracks.split_first() else { return };
    if profile == Profile::LittleBigPlanet {
        verdicts.findings.extend(layers.iter().filter_map(|layer| lbp::layer_length(lead, layer)));
    }

    // An Info frame on every stem of one layer is still on only some stems of the song.
    let mut heard = layers.iter().filter(|layer| layer.unheard.is_none());
    if lead.unheard.is_some() || heard.all(|it| it.delay_samples(0) == lead.delay_samples(0)) {
        return;
    }
    let mending_evens = layers.iter().all(|it| lbp::net_samples(it) == lbp::net_samples(lead));
    let findings = verdicts.findings.iter_mut();
    for finding in findings.filter(|it| it.rule == Rule::InfoFrame && it.mendable) {
        let track = &tracks[finding.track.unwrap_or(0)];
        let late = duration(track.delay_samples(0) as f64, track.audio.map_or(1, |it| it.rate));
        finding.level = Level::Error;
        finding.message += ", and that of another layer does not";
        finding.effect = format!("the layers play {late} apart");
        finding.mendable = mending_evens;
    }
    verdicts.mends.retain(|mend| mending_evens || !matches!(mend, Mend::DropInfoFrames { .. }));
}

fn is_duplicate(bank: &FsbBank, track: usize) -> bool {
    track > 0 && bank.entries[track].mode.contains(Mode::DUPLICATE)
}

/// Whether the file ends before the track's data does.
fn is_cut(bank: &FsbBank, track: usize) -> bool {
    let range = &bank.data_ranges[track];
    !range.is_empty() && range.end > bank.source.len()
}
