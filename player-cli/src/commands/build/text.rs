//! What was built, for a terminal.

use std::io::{self, Write};
use std::path::Path;

use fsbplay_build::{Built, BuiltSound, Timeline};
use fsbplay_engine::{LoopPoints, Timestamp, counted, decibels};

use super::advice;
use crate::base::failure::shown;
use crate::base::findings::write_findings;
use crate::base::words::{described, titled};

pub(super) fn write(
    out: &mut dyn Write,
    built: &Built,
    output: &Path,
    mus: Option<&Path>,
) -> io::Result<()> {
    let mus = mus.map(|path| format!(", and {}", shown(path))).unwrap_or_default();
    writeln!(out, "wrote {} ({}){mus}", shown(output), counted(built.bank.len(), "track"))?;
    for sound in &built.sounds {
        for info in sound.tracks.clone().flat_map(|track| built.bank.info(track)) {
            writeln!(out, "{}  {}", titled(&info), described(&info))?;
        }
        write_sound(out, sound)?;
    }
    if built.gain != 1.0 {
        writeln!(out, "gain: {:.3} ({:+.1} dB)", built.gain, decibels(built.gain))?;
    }
    writeln!(out, "check: {}", built.report.verdict())?;
    write_findings(out, &built.report.findings)
}

fn write_sound(out: &mut dyn Write, sound: &BuiltSound) -> io::Result<()> {
    if sound.stem_count() > 1 {
        let silent = std::iter::repeat("silence".into());
        let stems = sound.stems.iter().map(|path| shown(path)).chain(silent);
        let stems = Vec::from_iter(stems.take(sound.stem_count()));
        writeln!(out, "  stems: {}", stems.join(", "))?;
    }
    writeln!(out, "  loop: {}", looping(&sound.timeline))?;
    if !sound.startpoints.is_empty() {
        let time = |&sample| Timestamp::new(sample, sound.timeline.rate).to_string();
        let times = Vec::from_iter(sound.startpoints.iter().map(time));
        writeln!(out, "  startpoints: {}", times.join(", "))?;
    }
    writeln!(out, "  peak: {:.2} ({:+.1} dBFS)", sound.peak, decibels(sound.peak))?;
    for remark in &sound.remarks {
        let fix = advice::fix(remark).map(|fix| format!("; {fix}")).unwrap_or_default();
        writeln!(out, "  {} [{}] {remark}{fix}", remark.level(), remark.id())?;
    }
    Ok(())
}

fn looping(timeline: &Timeline) -> String {
    let Some(LoopPoints { start, end, .. }) = timeline.loop_points else { return "none".into() };
    let [from, to] = [start, end + 1].map(|sample| Timestamp::new(sample, timeline.rate));
    let stretch = match timeline.cents() {
        0.0 => "not stretched".into(),
        cents => format!("stretched by {cents:+.2} cents"),
    };
    format!("{from} to {to} (samples {start}..{end}), {stretch}")
}
