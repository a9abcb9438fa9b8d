//! Rules on one directory entry, against the data that it describes.

use crate::check::finding::{Finding, Rule};
use crate::check::fsb::Diagnostics;
use crate::check::fsb::repair::Mend;
use crate::check::timeline;
use crate::check::words::duration;
use crate::format::fsb::bank::FsbBank;
use crate::format::fsb::flags::Mode;
use crate::format::info::{Audio, TrackInfo};

/// `real` has the length and the rate that the data bears out.
pub(super) fn judge(bank: &FsbBank, info: &TrackInfo, real: Audio, diagnostics: &mut Diagnostics) {
    let (track, Some(stated)) = (info.index, info.audio) else { return };
    let entry = bank.entry(track);
    let table = entry.startpoint_table(&bank.directory);
    let (samples, rate) = (real.samples, real.rate);
    let mendable = [
        (length(stated, real), Mend::SetLength { track, samples }),
        (sample_rate(stated.rate, rate), Mend::SetRate { track, rate }),
        (timeline::loop_range(stated), Mend::ClampLoop { track }),
        (
            startpoint_flag(entry.mode, table.as_ref().map(Vec::len)),
            Mend::ToggleStartpointBit { track },
        ),
    ];
    for (finding, mend) in mendable {
        diagnostics.mendable(finding.map(|finding| finding.in_track(track)), mend);
    }
    let past_end = timeline::startpoint_range(&table.unwrap_or_default(), real);
    diagnostics.findings.extend(past_end.map(|finding| finding.in_track(track)));
}

fn length(stated: Audio, real: Audio) -> Option<Finding> {
    let (claimed, present) = (stated.samples, real.samples);
    let excess = claimed.checked_sub(present).filter(|&excess| excess > 0)?;
    let times = claimed as f64 / present as f64;
    let is_multiple = times > 1.5 && (times - times.round()).abs() < 0.05;
    let is_over_stems = is_multiple && times.round() as usize == real.channels.div_ceil(2);
    let mut message = format!("the entry claims {claimed} samples, but its data holds {present}");
    if is_multiple {
        message += &format!(": {times:.0} times as many are claimed");
    }
    if is_over_stems {
        message += ", as when the stems' lengths are added up";
    }
    Some(
        Finding::error(Rule::Length, message)
            .effect(format!(
                "the data runs out {} before the track should end or loop",
                duration(excess as f64, real.rate)
            ))
            .fix(format!("set the length to {present}, the samples in one channel")),
    )
}

fn sample_rate(stated: u32, real: u32) -> Option<Finding> {
    (stated != real).then(|| {
        let (semitones, way) = pitch_error(stated, real);
        let message = format!(
            "the entry says {stated} Hz, but its MPEG frames are {real} Hz: a pitch error of {semitones:+.2} semitones"
        );
        Finding::error(Rule::SampleRate, message)
            .effect(format!("the track plays {way}"))
            .fix(format!("set the entry's rate to {real}, or resample before encoding"))
    })
}

/// How audio of the `real` rate sounds at the `stated` one: in semitones, and in words.
pub(super) fn pitch_error(stated: u32, real: u32) -> (f64, &'static str) {
    let semitones = 12.0 * libm::log2(f64::from(stated.max(1)) / f64::from(real));
    (semitones, if semitones > 0.0 { "sharp, and fast" } else { "flat, and slow" })
}

fn startpoint_flag(mode: Mode, table_points: Option<usize>) -> Option<Finding> {
    let (message, fix) = match (mode.contains(Mode::STARTPOINTS), table_points) {
        (false, Some(1..)) => (
            "the entry has a table of startpoints, but its mode lacks bit 0x80000000",
            "set the bit",
        ),
        (true, None) => (
            "the entry's mode has bit 0x80000000, but no table of startpoints follows",
            "add the table, or clear the bit",
        ),
        _ => return None,
    };
    let finding = Finding::error(Rule::StartpointFlag, message);
    Some(finding.effect("the game finds no startpoints to begin at").fix(fix))
}
