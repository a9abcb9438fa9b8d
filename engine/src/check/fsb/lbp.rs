//! What LittleBigPlanet asks of its music.

use crate::check::finding::{Finding, Rule};
use crate::check::fsb::COMMUNITY_NOTES;
use crate::check::fsb::survey::Survey;
use crate::check::inspection::MeasuredTrack;
use crate::check::report::Profile;
use crate::format::fsb::bank::FsbBank;
use crate::format::fsb::file::FsbFile;
use crate::format::info::{Audio, Codec};

const RATE_HZ: u32 = 44_100;
const MOST_STARTPOINTS: usize = 8;

/// The profile that a file is judged by when none is asked for.
pub(super) fn default_profile(file: &FsbFile) -> Profile {
    let is_for_the_game = |bank: &FsbBank| {
        let table = bank.little_big_planet_startpoints();
        table.is_some_and(|all| all.iter().all(|at| at.name == "startpoint"))
    };
    if file.banks.iter().all(is_for_the_game) { Profile::LittleBigPlanet } else { Profile::Fmod }
}

/// Whether all tracks play together. The game's music counts as layered even if its startpoints are
/// wrong, so that this fault does not hide others.
pub(super) fn is_layered(bank: &FsbBank, profile: Profile) -> bool {
    match profile {
        Profile::LittleBigPlanet => bank.is_meant_as_layers(),
        Profile::Fmod => bank.is_layered_song(),
    }
}

pub(super) fn format(
    bank: &FsbBank,
    track: &MeasuredTrack,
    survey: Option<&Survey>,
) -> Vec<Finding> {
    let Some(Audio { codec, rate, .. }) = track.audio else { return Vec::new() };
    // With several streams, `multichannel-vbr` reports it.
    let is_vbr = survey.is_some_and(
        |survey| matches!(&survey.streams[..], [only] if only.bitrate_change.is_some()),
    );
    let coding = (codec != Codec::Mp3 || rate != RATE_HZ || is_vbr).then(|| {
        let bitrate = if is_vbr { " and a variable bitrate" } else { "" };
        (
            format!("the track is {codec} at {rate} Hz{bitrate}, and the game's music is mp3 at 44100 Hz and a constant bitrate"),
            "build it again with `fsbplay build`, whose defaults are the game's",
        )
    });
    let startpoints = match (track.info.index - bank.first_track, track.info.startpoints.len()) {
        (0, ..=MOST_STARTPOINTS) | (_, 0) => None,
        (0, count) => Some((
            format!("the track has {count} startpoints, and the game's music has 8 at most"),
            "keep eight",
        )),
        _ => Some((
            "the track has startpoints, and the game's music has them on track 0 alone".into(),
            "move them to track 0",
        )),
    };
    let finding = |(message, fix): (String, &str)| {
        Finding::warning(Rule::LbpFormat, message)
            .in_track(track.info.index)
            .effect(format!("the game may play it wrongly, or not at all {COMMUNITY_NOTES}"))
            .fix(fix)
    };
    coding.into_iter().chain(startpoints).map(finding).collect()
}

/// How `layer` differs from the track that it plays with.
pub(super) fn layer_length(lead: &MeasuredTrack, layer: &MeasuredTrack) -> Option<Finding> {
    let (first, own) = (lead.audio?, layer.audio?);
    let points = |audio: Audio| format!("{}..{}", audio.loop_points.start, audio.loop_points.end);
    let is_whole =
        |audio: Audio| audio.loop_points.end + 1 - audio.loop_points.start == audio.samples;
    let (what, own, first) = if own.rate != first.rate {
        ("rate", format!("{} Hz", own.rate), format!("{} Hz", first.rate))
    } else if own.samples != first.samples && net_samples(lead) != net_samples(layer) {
        ("length", format!("{} samples", own.samples), first.samples.to_string())
    } else if own.loop_points != first.loop_points && !(is_whole(own) && is_whole(first)) {
        ("loop", points(own), points(first))
    } else {
        return None;
    };
    let lead = lead.info.index;
    let message =
        format!("its {what} is {own}, but it plays with track {lead}, whose {what} is {first}");
    Some(
        Finding::error(Rule::LayerLength, message)
            .in_track(layer.info.index)
            .effect(format!("the layers drift apart with every pass {COMMUNITY_NOTES}"))
            .fix("export every stem over the same range at the same rate, with the same loop"),
    )
}

/// The track's length without its Info frames.
pub(super) fn net_samples(track: &MeasuredTrack) -> Option<u64> {
    Some(track.audio?.samples.saturating_sub(track.delay_samples(0)))
}
