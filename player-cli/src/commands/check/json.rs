//! Reports for scripts.

use std::borrow::Cow;
use std::io::{self, Write};

use fsbplay_engine::check::{Finding, Lag, StemReport, TrackReport};
use serde::Serialize;

use crate::base::json::write_line;
use crate::commands::check::CheckedFile;

#[derive(Serialize)]
struct CheckJson<'a> {
    banks: Vec<CheckedBankJson<'a>>,
}

#[derive(Serialize)]
struct CheckedBankJson<'a> {
    path: Cow<'a, str>,
    /// Why the file could not be checked.
    error: Option<&'a str>,
    profile: Option<&'static str>,
    findings: Vec<FindingJson<'a>>,
    tracks: Vec<CheckedTrackJson<'a>>,
}

#[derive(Serialize)]
struct FindingJson<'a> {
    id: &'static str,
    level: &'static str,
    track: Option<usize>,
    stem: Option<usize>,
    message: &'a str,
    effect: &'a str,
    fix: &'a str,
    mendable: bool,
}

#[derive(Serialize)]
struct CheckedTrackJson<'a> {
    index: usize,
    name: &'a str,
    seam_skipped: Option<&'a str>,
    /// In samples.
    fmod_drift: Option<i64>,
    stems: Vec<StemJson<'a>>,
}

#[derive(Serialize)]
struct StemJson<'a> {
    peak: Option<f32>,
    seam_skipped: Option<&'a str>,
    /// In samples.
    lag: Option<i64>,
}

pub(super) fn write(mut out: &mut dyn Write, all: &[CheckedFile]) -> io::Result<()> {
    write_line(&mut out, &CheckJson { banks: all.iter().map(bank).collect() })
}

fn bank(checked: &CheckedFile) -> CheckedBankJson<'_> {
    let report = checked.report.as_ref().ok();
    CheckedBankJson {
        path: checked.path.to_string_lossy(),
        error: checked.report.as_ref().err().map(String::as_str),
        profile: report.and_then(|report| Some(report.profile?.name())),
        findings: report.iter().flat_map(|report| &report.findings).map(finding).collect(),
        tracks: report.iter().flat_map(|report| &report.tracks).map(track).collect(),
    }
}

fn finding(finding: &Finding) -> FindingJson<'_> {
    let Finding { rule, level, track, stem, ref message, ref effect, ref fix, mendable, .. } =
        *finding;
    FindingJson { id: rule.id(), level: level.name(), track, stem, message, effect, fix, mendable }
}

fn track(track: &TrackReport) -> CheckedTrackJson<'_> {
    CheckedTrackJson {
        index: track.info.index,
        name: &track.info.name,
        seam_skipped: track.seam_skipped.as_deref(),
        fmod_drift: track.fmod_drift,
        stems: track.stems.iter().map(stem).collect(),
    }
}

fn stem(stem: &StemReport) -> StemJson<'_> {
    let lag = if let Some(Lag::Samples(samples)) = stem.lag { Some(samples) } else { None };
    StemJson { peak: stem.peak, seam_skipped: stem.seam_skipped.as_deref(), lag }
}
