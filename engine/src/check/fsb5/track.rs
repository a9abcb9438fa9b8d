//! Judges one track's entry against its data.

use crate::base::error::{Error, Result};
use crate::check::finding::{Finding, Rule};
use crate::check::fsb::shared_rules;
use crate::check::fsb5::packets;
use crate::check::inspection::Facts;
use crate::check::timeline;
use crate::check::words::duration;
use crate::format::description::{Content, Encoding, Storage};
use crate::format::fsb5::bank::Fsb5Bank;
use crate::format::info::Audio;
use crate::stream::blocks::track::samples_held;

pub(super) fn judge(bank: &Fsb5Bank, index: usize) -> Result<(Facts, Vec<Finding>)> {
    let mut facts = Facts::stated(bank.info(index));
    let findings = match bank.describe(index).map(|description| description.content) {
        Err(cause @ Error::Io(_)) => return Err(cause),
        // The bank's own findings tell of a cut, and of a directory that breaks off.
        _ if bank.is_cut(index) => {
            facts.unheard = Some("it is cut off".into());
            Vec::new()
        }
        _ if !bank.has_entry(index) => Vec::new(),
        Ok(Content::Samples(storage)) => judge_data(&mut facts, &storage)?,
        Ok(Content::Sequence(_)) => Vec::new(),
        Err(problem) => {
            facts.unheard.get_or_insert_with(|| "it cannot be decoded".into());
            Vec::from_iter(Finding::of_error(&problem))
        }
    };
    Ok((facts, findings.into_iter().map(|finding| finding.in_track(index)).collect()))
}

fn judge_data(facts: &mut Facts, storage: &Storage) -> Result<Vec<Finding>> {
    let (stated, data) = (storage.audio, &storage.bytes);
    let mut findings = match &storage.encoding {
        Encoding::Channels(codec, interleave) => {
            let held = samples_held(codec, interleave.clone(), stated.channels, data.len());
            let bad_samples = shared_rules::bad_samples(facts, data, codec, interleave)?;
            judge_length(facts, stated, held).chain(bad_samples).collect()
        }
        Encoding::Packets(packets) => {
            let survey = packets::survey(packets, data, stated.samples)?;
            facts.blemishes.extend(survey.blemish());
            judge_length(facts, stated, survey.samples).chain(survey.finding(stated.rate)).collect()
        }
        _ => shared_rules::mpeg(facts, storage)?,
    };
    let real = facts.audio.unwrap_or(stated);
    if real.samples == 0 {
        facts.unheard.get_or_insert_with(|| "it holds no samples".into());
    }
    findings.extend(timeline::startpoint_range(&facts.info.startpoints, real));
    Ok(findings)
}

/// Judges the stated length and loop, and corrects `facts` to the samples that the data has `held`.
fn judge_length(
    facts: &mut Facts,
    stated: Audio,
    held: u64,
) -> impl Iterator<Item = Finding> + use<> {
    let (claimed, samples) = (stated.samples, held.min(stated.samples));
    facts.audio =
        Some(Audio { samples, loop_points: stated.loop_points.clamped(samples), ..stated });
    let length = (held < claimed).then(|| {
        let early = duration((claimed - held) as f64, stated.rate);
        let message = format!("the entry claims {claimed} samples, but its data holds {held}");
        Finding::error(Rule::Length, message)
            .effect(format!("the data runs out {early} before the track should end or loop"))
            .fix("copy or build the bank again")
    });
    length.into_iter().chain(timeline::loop_range(stated))
}
