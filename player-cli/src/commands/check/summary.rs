//! What a check covered, in the words that the terminal and the page share.

use std::collections::HashMap;

use fsbplay_engine::check::{Lag, Report, TrackReport};
use fsbplay_engine::counted;

use crate::base::words::index_ranges;

/// What was verified and what was not, as labelled lines.
pub fn coverage(report: &Report) -> Vec<(&'static str, String)> {
    let stems = || report.tracks.iter().flat_map(|track| &track.stems);
    let mut examined = report.examined.clone();
    let decoded = stems().filter(|stem| stem.peak.is_some()).count();
    examined.extend((decoded > 0).then(|| format!("{} decoded", counted(decoded, "stem"))));
    let mut lines =
        Vec::from_iter((!examined.is_empty()).then(|| ("examined", examined.join(", "))));

    let heard = |track: &&TrackReport| track.stems.iter().any(|stem| stem.seam_skipped.is_none());
    let listened = Vec::from_iter(report.tracks.iter().filter(heard).map(|track| track.info.index));
    if !listened.is_empty() {
        let count = counted(stems().filter(|stem| stem.seam_skipped.is_none()).count(), "stem");
        lines.push(("seams listened to", format!("{} ({count})", tracks(&listened))));
    }
    lines.extend(skipped_seams(report).map(|line| ("seams not listened to", line)));
    for track in &report.tracks {
        let rate = track.audio.map_or(1, |audio| audio.rate);
        lines.extend(track.stems.iter().enumerate().filter_map(|(index, stem)| {
            let lag = lag(stem.lag?, rate);
            Some(("lag", format!("track {}, stem {index}: {lag}", track.info.index)))
        }));
    }
    lines
}

fn skipped_seams(report: &Report) -> impl Iterator<Item = String> {
    let (mut by_reason, mut lines) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for TrackReport { info, loops, seam_skipped, stems, .. } in &report.tracks {
        if let Some(reason) = seam_skipped {
            let hint = if *loops || stems.is_empty() { "" } else { "; --loop listens anyway" };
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
        _ => "unknown: the source does not match".into(),
    }
}

/// "track 3", "tracks 0-4, 7".
fn tracks(indexes: &[usize]) -> String {
    let plural = if indexes.len() == 1 { "" } else { "s" };
    format!("track{plural} {}", index_ranges(indexes).join(", "))
}
