//! Reports for scripts.

use std::borrow::Cow;
use std::io::{self, Write};

use fsbplay_engine::check::{Finding, Lag, StemReport, TrackReport};
use serde::Serialize;

use super::Checked;

#[derive(Serialize)]
struct Document<'a> {
    banks: Vec<Bank<'a>>,
}

#[derive(Serialize)]
struct Bank<'a> {
    path: Cow<'a, str>,
    /// Why the file could not be checked.
    error: Option<&'a str>,
    profile: Option<&'static str>,
    findings: Vec<JsonFinding<'a>>,
    tracks: Vec<Track<'a>>,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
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
struct Track<'a> {
    index: usize,
    name: &'a str,
    seam_skipped: Option<&'a str>,
    stems: Vec<Stem<'a>>,
}

#[derive(Serialize)]
struct Stem<'a> {
    peak: Option<f32>,
    seam_skipped: Option<&'a str>,
    /// In samples.
    lag: Option<i64>,
}

pub(super) fn write(mut out: &mut dyn Write, all: &[Checked]) -> io::Result<()> {
    crate::json::write_line(&mut out, &Document { banks: all.iter().map(bank).collect() })
}

fn bank(checked: &Checked) -> Bank<'_> {
    let report = checked.report.as_ref().ok();
    Bank {
        path: checked.path.to_string_lossy(),
        error: checked.report.as_ref().err().map(String::as_str),
        profile: report.and_then(|report| Some(report.profile?.name())),
        findings: report.iter().flat_map(|report| &report.findings).map(finding).collect(),
        tracks: report.iter().flat_map(|report| &report.tracks).map(track).collect(),
    }
}

fn finding(finding: &Finding) -> JsonFinding<'_> {
    let Finding { rule, level, track, stem, ref message, ref effect, ref fix, mendable, .. } =
        *finding;
    JsonFinding { id: rule.id(), level: level.name(), track, stem, message, effect, fix, mendable }
}

fn track(track: &TrackReport) -> Track<'_> {
    Track {
        index: track.info.index,
        name: &track.info.name,
        seam_skipped: track.seam_skipped.as_deref(),
        stems: track.stems.iter().map(stem).collect(),
    }
}

fn stem(stem: &StemReport) -> Stem<'_> {
    let lag = if let Some(Lag::Samples(samples)) = stem.lag { Some(samples) } else { None };
    Stem { peak: stem.peak, seam_skipped: stem.seam_skipped.as_deref(), lag }
}
