//! Judges one track's entry against its data.

use crate::base::error::{Error, Result};
use crate::check::finding::{Finding, Rule};
use crate::check::fsb::shared_rules;
use crate::check::fsb5::packets;
use crate::check::inspection::MeasuredTrack;
use crate::check::timeline;
use crate::check::words::duration;
use crate::format::description::{Content, Encoding, Storage};
use crate::format::fsb5::bank::Fsb5Bank;
use crate::format::info::Audio;
use crate::stream::blocks::track::samples_held;

pub(super) fn judge(bank: &Fsb5Bank, index: usize) -> Result<(MeasuredTrack, Vec<Finding>)> {
    let mut measured = MeasuredTrack::stated(bank.info(index));
    let findings = match bank.describe(index).map(|description| description.content) {
        Err(cause @ Error::Io(_)) => return Err(cause),
        // The bank's own findings tell of a cut, and of a directory that breaks off.
        _ if bank.is_cut(index) => {
            measured.skip_reason = Some("it is cut off".into());
            Vec::new()
        }
        _ if !bank.has_entry(index) => Vec::new(),
        Ok(Content::Samples(storage)) => judge_data(&mut measured, &storage)?,
        Ok(Content::Sequence(_)) => Vec::new(),
        Err(problem) => {
            measured.skip_reason.get_or_insert_with(|| "it cannot be decoded".into());
            Vec::from_iter(Finding::of_error(&problem))
        }
    };
    Ok((measured, findings.into_iter().map(|finding| finding.in_track(index)).collect()))
}

fn judge_data(measured: &mut MeasuredTrack, storage: &Storage) -> Result<Vec<Finding>> {
    let (stated, data) = (storage.audio, &storage.bytes);
    let mut findings = match &storage.encoding {
        Encoding::Channels(codec, interleave) => {
            let held = samples_held(codec, interleave.clone(), stated.channels, data.len());
            let bad_samples = shared_rules::bad_samples(measured, data, codec, interleave)?;
            judge_length(measured, stated, held).chain(bad_samples).collect()
        }
        Encoding::Packets(packets) => {
            let survey = packets::survey(packets, data, stated.samples)?;
            measured.known_faults.extend(survey.known_fault());
            judge_length(measured, stated, survey.samples)
                .chain(survey.finding(stated.rate))
                .collect()
        }
        _ => shared_rules::mpeg(measured, storage)?,
    };
    let real = measured.audio.unwrap_or(stated);
    if real.samples == 0 {
        measured.skip_reason.get_or_insert_with(|| "it holds no samples".into());
    }
    findings.extend(timeline::startpoint_range(&measured.info.startpoints, real));
    Ok(findings)
}

/// Judges the stated length and loop, and corrects `measured` to the samples that the data has
/// `held`.
fn judge_length(
    measured: &mut MeasuredTrack,
    stated: Audio,
    held: u64,
) -> impl Iterator<Item = Finding> + use<> {
    let (claimed, samples) = (stated.samples, held.min(stated.samples));
    measured.audio =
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
