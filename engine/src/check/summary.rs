//! What a check found and covered, in the words that the terminal and the pages share.

use std::collections::HashMap;

use crate::base::text::{counted, index_ranges};
use crate::check::finding::{Finding, Level};
use crate::check::report::{Report, TrackReport};
use crate::check::sync::lag::Lag;

/// "1 error, 2 warnings", or that there are none.
pub fn tally<'a>(findings: impl Iterator<Item = &'a Finding> + Clone) -> String {
    let count = |level: Level| findings.clone().filter(|finding| finding.level == level).count();
    let mut parts = Vec::new();
    if count(Level::Error) + count(Level::Warning) == 0 {
        parts.push("no errors or warnings".into());
    }
    for level in [Level::Error, Level::Warning, Level::Note] {
        parts.extend((count(level) > 0).then(|| counted(count(level), level.name())));
    }
    parts.join(", ")
}

impl Report {
    /// The [`tally`] of the findings, and the profile that was used.
    pub fn verdict(&self) -> String {
        let profile = self.profile.map(|profile| format!(" (profile {profile})"));
        tally(self.findings.iter()) + &profile.unwrap_or_default()
    }

    /// What was verified and what was not, as labelled lines. `loop_option` is the caller's name for
    /// [`Checker::loop_every_track`](super::Checker::loop_every_track).
    pub fn coverage(&self, loop_option: &str) -> Vec<(&'static str, String)> {
        let stems = || self.tracks.iter().flat_map(|track| &track.stems);
        let mut examined = self.examined.clone();
        let decoded = stems().filter(|stem| stem.peak.is_some()).count();
        examined.extend((decoded > 0).then(|| format!("{} decoded", counted(decoded, "stem"))));
        let mut lines =
            Vec::from_iter((!examined.is_empty()).then(|| ("examined", examined.join(", "))));

        let heard =
            |track: &&TrackReport| track.stems.iter().any(|stem| stem.seam_skipped.is_none());
        let listened =
            Vec::from_iter(self.tracks.iter().filter(heard).map(|track| track.info.index));
        if !listened.is_empty() {
            let count = counted(stems().filter(|stem| stem.seam_skipped.is_none()).count(), "stem");
            lines.push(("seams listened to", format!("{} ({count})", tracks(&listened))));
        }
        lines.extend(skipped_seams(self, loop_option).map(|line| ("seams not listened to", line)));
        for track in &self.tracks {
            let rate = track.audio.map_or(1, |audio| audio.rate);
            lines.extend(track.stems.iter().enumerate().filter_map(|(index, stem)| {
                let lag = lag(stem.lag?, rate);
                Some(("lag", format!("track {}, stem {index}: {lag}", track.info.index)))
            }));
        }
        lines
    }
}

fn skipped_seams(report: &Report, loop_option: &str) -> impl Iterator<Item = String> {
    let advice = format!("; {loop_option} listens anyway");
    let (mut by_reason, mut lines) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for TrackReport { info, loops, seam_skipped, stems, .. } in &report.tracks {
        if let Some(reason) = seam_skipped {
            let hint = if *loops || stems.is_empty() { "" } else { &advice[..] };
            by_reason.entry((reason, hint)).or_default().push(info.index);
            continue;
        }
        lines.extend(stems.iter().enumerate().filter_map(|(index, stem)| {
            let reason = stem.seam_skipped.as_ref()?;
            Some((info.index, format!("track {}, stem {index}: {reason}", info.index)))
        }));
    }
    for ((reason, hint), indexes) in by_reason {
        let each = if indexes.len() > 1 { "each of " } else { "" };
        lines.push((indexes[0], format!("{each}{}: {reason}{hint}", tracks(&indexes))));
    }
    lines.sort();
    lines.into_iter().map(|(_, line)| line)
}

fn lag(lag: Lag, rate: u32) -> String {
    match lag {
        Lag::Samples(samples) => {
            let ms = samples as f64 * 1000.0 / f64::from(rate);
            format!("{samples} samples ({ms:.2} ms) behind its source")
        }
        Lag::Silent => "none to measure: the stem and its source are silent".into(),
        Lag::Ambiguous => "unknown: several lags fit".into(),
        Lag::NoMatch => "unknown: the source does not match".into(),
    }
}

/// "track 3", "tracks 0-4, 7".
fn tracks(indexes: &[usize]) -> String {
    let plural = if indexes.len() == 1 { "" } else { "s" };
    format!("track{plural} {}", index_ranges(indexes).join(", "))
}
