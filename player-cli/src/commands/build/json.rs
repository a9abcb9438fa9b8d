//! What was built, for scripts.

use std::io::{self, Write};

use fsbplay_build::{Built, BuiltSound, Remark};
use fsbplay_engine::check::Finding;
use serde::Serialize;

use super::advice;
use crate::base::json::write_line;

#[derive(Serialize)]
struct BuiltJson<'a> {
    tracks: usize,
    /// The song, the replacement or the first effect.
    #[serde(flatten)]
    first: SoundJson<'a>,
    findings: Vec<NoteJson<'a>>,
    gain: f32,
    sounds: Vec<SoundJson<'a>>,
}

#[derive(Serialize)]
struct SoundJson<'a> {
    samples: u64,
    #[serde(rename = "loop")]
    loop_points: Option<LoopJson>,
    first_sample: u64,
    stretch: f64,
    startpoints: &'a [u64],
    track: usize,
    rate: u32,
    peak: f32,
}

#[derive(Serialize)]
struct LoopJson {
    start: u64,
    end: u64,
}

/// A finding or a remark, with the keys that `check` gives a finding.
#[derive(Serialize)]
struct NoteJson<'a> {
    id: &'static str,
    level: &'static str,
    track: Option<usize>,
    stem: Option<usize>,
    message: String,
    effect: &'a str,
    fix: &'a str,
    mendable: bool,
}

pub(super) fn write(mut out: &mut dyn Write, built: &Built) -> io::Result<()> {
    let remarks = built.sounds.iter().flat_map(|of| of.remarks.iter().map(|it| remark(it, of)));
    let json = BuiltJson {
        tracks: built.bank.len(),
        first: sound(&built.sounds[0]),
        findings: built.report.findings.iter().map(finding).chain(remarks).collect(),
        gain: built.gain,
        sounds: built.sounds.iter().map(sound).collect(),
    };
    write_line(&mut out, &json)
}

fn sound(sound: &BuiltSound) -> SoundJson<'_> {
    let timeline = sound.timeline;
    SoundJson {
        samples: timeline.samples,
        loop_points: timeline.loop_points.map(|it| LoopJson { start: it.start, end: it.end }),
        first_sample: timeline.first_sample,
        stretch: timeline.stretch,
        startpoints: &sound.startpoints,
        track: sound.tracks.start,
        rate: timeline.rate,
        peak: sound.peak,
    }
}

fn finding(finding: &Finding) -> NoteJson<'_> {
    let Finding { rule, level, track, stem, ref effect, ref fix, mendable, .. } = *finding;
    let (id, level, message) = (rule.id(), level.name(), finding.message.clone());
    NoteJson { id, level, track, stem, message, effect, fix, mendable }
}

fn remark(remark: &Remark, sound: &BuiltSound) -> NoteJson<'static> {
    NoteJson {
        id: remark.id(),
        level: remark.level().name(),
        track: Some(sound.tracks.start),
        stem: None,
        message: remark.to_string(),
        effect: "",
        fix: advice::fix(remark).unwrap_or("nothing"),
        mendable: false,
    }
}
