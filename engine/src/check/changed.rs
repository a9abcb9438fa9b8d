//! Compares a bank with the original that it is to replace. A game asks for tracks by index or by
//! name, and has built its mix for their channels and rates.

use std::collections::{HashMap, VecDeque};

use crate::base::text::{Printable, counted};
use crate::check::finding::{Finding, Rule};
use crate::check::words::listed;
use crate::format::info::{Format, LoopMode, TrackInfo};

/// `formats` are those of the two banks.
pub(super) fn judge(
    tracks: &[&TrackInfo],
    originals: &[TrackInfo],
    formats: [Format; 2],
) -> Vec<Finding> {
    // A loose Wii file holds no name: its track is only called after the file.
    let has_names =
        !formats.iter().any(|it| matches!(it, Format::Rstm | Format::Rwav | Format::Rseq));
    let twins = pair_up(tracks, originals);
    let pairs =
        || tracks.iter().zip(&twins).filter_map(|(new, old)| Some((*new, &originals[(*old)?])));
    let mut findings = Vec::new();
    if tracks.len() != originals.len() {
        findings.push(other_count(tracks, originals, &twins));
    }
    // Tracks that merely close up behind a missing one have not changed their order.
    let is_reordered = match tracks.len() == originals.len() {
        true => pairs().any(|(new, old)| new.index != old.index),
        false => !pairs().map(|(_, old)| old.index).is_sorted(),
    };
    if is_reordered {
        let moved = pairs().filter(|(new, old)| new.index != old.index);
        let moves =
            moved.map(|(new, old)| format!("{} from {} to {}", name(new), old.index, new.index));
        findings.push(changed(
            format!("the order of the tracks has changed: {}", listed(moves)),
            WRONG_TRACK,
        ));
    }
    findings.extend(pairs().flat_map(|(new, old)| differences(new, old, has_names)));
    findings.extend(pairs().filter_map(|(new, old)| other_settings(new, old)));
    findings
}

const WRONG_TRACK: &str = "the game plays the wrong track, or none";

/// Each track's original: the one of its name, or else the unclaimed one in its place.
fn pair_up(tracks: &[&TrackInfo], originals: &[TrackInfo]) -> Vec<Option<usize>> {
    let mut twins = Vec::from_iter(tracks.iter().map(|track| {
        originals.get(track.index).filter(|old| old.name == track.name).map(|old| old.index)
    }));
    let mut unclaimed: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for old in originals.iter().filter(|old| twins.get(old.index).is_none_or(Option::is_none)) {
        unclaimed.entry(&old.name).or_default().push_back(old.index);
    }
    for (track, twin) in tracks.iter().zip(&mut twins).filter(|(_, twin)| twin.is_none()) {
        *twin = unclaimed.get_mut(&*track.name).and_then(VecDeque::pop_front);
    }
    for index in unclaimed.into_values().flatten() {
        if let Some(twin) = twins.get_mut(index) {
            twin.get_or_insert(index);
        }
    }
    twins
}

fn other_count(tracks: &[&TrackInfo], originals: &[TrackInfo], twins: &[Option<usize>]) -> Finding {
    let mut is_kept = vec![false; originals.len()];
    twins.iter().flatten().for_each(|&old| is_kept[old] = true);
    let (what, names) = if tracks.len() < originals.len() {
        ("missing", listed(originals.iter().filter(|old| !is_kept[old.index]).map(name)))
    } else {
        ("new", listed(tracks.iter().filter(|new| twins[new.index].is_none()).map(|new| name(new))))
    };
    let (now, before) = (counted(tracks.len(), "track"), originals.len());
    changed(format!("the bank has {now}, and the original {before}; {what}: {names}"), WRONG_TRACK)
}

fn differences(new: &TrackInfo, old: &TrackInfo, has_names: bool) -> impl Iterator<Item = Finding> {
    let facets = |track: &TrackInfo| {
        let (channels, rate) = track.audio.map_or((0, 0), |audio| (audio.channels, audio.rate));
        [
            if has_names { name(track) } else { String::new() },
            channels.to_string(),
            format!("{rate} Hz"),
        ]
    };
    let meanings = [
        ("name", "a game that asks for the track by name does not find it"),
        ("channel count", "stems or speakers are missing, or the game refuses the track"),
        ("rate", "a game that sets the rate itself plays the track at the wrong pitch"),
    ];
    let (track, pairs) = (new.index, facets(new).into_iter().zip(facets(old)));
    pairs.zip(meanings).filter(|((new, old), _)| new != old).map(
        move |((new, old), (what, effect))| {
            changed(format!("its {what} is {new}, and the original's {old}"), effect)
                .in_track(track)
        },
    )
}

fn other_settings(new: &TrackInfo, old: &TrackInfo) -> Option<Finding> {
    // The settings of a track that cannot be read are only defaults.
    if [new, old].iter().any(|track| track.audio.is_none() && track.problem.is_some()) {
        return None;
    }
    let settings = |track: &TrackInfo| {
        [
            ("looping", looping(track).into()),
            ("volume", format!("{:.3}", track.volume)),
            ("pan", format!("{:.3}", track.pan)),
            ("priority", track.priority.to_string()),
            ("count of startpoints", track.startpoints.len().to_string()),
        ]
    };
    let pairs = settings(new).into_iter().zip(settings(old)).filter(|(new, old)| new != old);
    let clauses =
        Vec::from_iter(pairs.map(|((what, new), (_, old))| {
            format!("its {what} is {new}, and the original's {old}")
        }));
    (!clauses.is_empty()).then(|| {
        Finding::warning(Rule::SettingsChanged, clauses.join("; "))
            .in_track(new.index)
            .effect("a game that leaves these settings to the bank plays the track differently")
            .fix(
                "nothing, if the change is meant; otherwise give the track the original's settings",
            )
    })
}

/// With no loop bit and nothing that asks for a loop, a track plays once, as with the loop-off bit.
fn looping(track: &TrackInfo) -> &'static str {
    match track.loop_mode {
        LoopMode::Forward => "on",
        LoopMode::PingPong => "ping-pong",
        LoopMode::Unstated
            if !track.startpoints.is_empty()
                || track.audio.is_some_and(|audio| audio.loop_points.start > 0) =>
        {
            "left to the game"
        }
        LoopMode::Unstated | LoopMode::Off => "off",
    }
}

fn name(track: &TrackInfo) -> String {
    format!("\"{}\"", Printable(&track.name))
}

fn changed(message: String, effect: &str) -> Finding {
    Finding::error(Rule::Changed, message).effect(effect).fix(
        "build the bank with the original's tracks, in its order, as `fsbplay info` lists them",
    )
}
