//! Phrases that several commands use.

use fsbplay_engine::{Audio, Printable, Sound, Timestamp, TrackInfo, Warning, decibels};

/// `track 3 "name"`.
pub fn titled(track: &TrackInfo) -> String {
    match track.name.as_str() {
        "" => format!("track {}", track.index),
        name => format!("track {} \"{}\"", track.index, Printable(name)),
    }
}

/// Prefixes `message` with its track, unless it already begins with that.
pub fn of_track(index: usize, message: impl ToString) -> String {
    let message = message.to_string();
    let names_it = ["track", "sound"].iter().any(|noun| {
        let rest = message.strip_prefix(&format!("{noun} {index}"));
        rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    });
    if names_it { message } else { format!("track {index}: {message}") }
}

/// `mp3, 6 ch, 44100 Hz, 3:26.4`.
pub fn described(track: &TrackInfo) -> String {
    match track.audio {
        _ if track.problem.is_some() => "will not play".into(),
        Some(Audio { codec, channels, rate, samples, .. }) => {
            format!("{codec}, {channels} ch, {rate} Hz, {:.1}", Timestamp::new(samples, rate))
        }
        None => "sequence".into(),
    }
}

/// `its peak is 1.50 (+3.5 dB)`.
pub fn peak(level: f32) -> String {
    format!("its peak is {level:.2} ({:+.1} dB)", decibels(level))
}

/// The warning that the file ends inside `sound`, if it does, and the index of that track.
pub fn truncation(sound: &Sound) -> Option<(usize, Warning)> {
    sound.warnings().into_iter().find(|(_, warning)| matches!(warning, Warning::Truncated { .. }))
}
