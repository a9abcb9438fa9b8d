//! What a bank says about a track, as C structs.

use std::ffi::{c_char, c_void};

use fsbplay_engine::TrackInfo;

use crate::boundary::{growable, or_unknown, required, size};
use crate::enums::{FsbplayLayout, FsbplayLoopMode, FsbplayTrackKind};
use crate::status::{Failure, FsbplayStatus, Outcome};
use crate::text::{FSBPLAY_TEXT_BYTES, field};

/// One track, as its bank states it. A sequence has no codec, channels, rate or loop: they are 0.
#[repr(C)]
pub struct FsbplayTrackInfo {
    /// sizeof this struct.
    size: u32,
    /// The kind of sound.
    kind: FsbplayTrackKind,
    /// The track's index in the bank.
    index: usize,
    /// The number of channels.
    channels: u32,
    /// Samples per second.
    rate: u32,
    /// Its length, or FSBPLAY_UNKNOWN.
    samples: i64,
    /// The loop's first sample.
    loop_start: u64,
    /// The loop's last sample.
    loop_end: u64,
    /// Whether the bank asks for it to loop.
    loop_mode: FsbplayLoopMode,
    /// What the bank says its channels mean.
    layout: FsbplayLayout,
    /// The number of startpoints.
    startpoints: usize,
    /// Its gain; 1 is unity.
    volume: f32,
    /// From -1 (left) to 1 (right).
    pan: f32,
    /// Its speed; 1 is its own rate.
    pitch: f32,
    /// 0 is the most important, and 256 the least.
    priority: u32,
    /// The distance within which it is at full volume.
    min_distance: f32,
    /// The distance beyond which it gets no quieter.
    max_distance: f32,
    /// Why the track will not play, if that is known without decoding it; else FSBPLAY_STATUS_OK.
    problem: FsbplayStatus,
    /// The message for `problem`.
    problem_text: [c_char; FSBPLAY_TEXT_BYTES],
    /// "mp3", "mp2", "pcm8", "pcm16", "pcm-float", "ima", "vag", "dsp", "xma" or "celt".
    codec: [c_char; FSBPLAY_TEXT_BYTES],
    /// As in the file: it may be empty, and may hold control characters.
    name: [c_char; FSBPLAY_TEXT_BYTES],
}

growable!(FsbplayTrackInfo);

impl From<&TrackInfo> for FsbplayTrackInfo {
    fn from(track: &TrackInfo) -> Self {
        let (audio, problem) = (track.audio, track.problem.as_ref());
        Self {
            size: size::<Self>(),
            kind: track.kind.into(),
            index: track.index,
            channels: audio.map_or(0, |audio| audio.channels as u32),
            rate: audio.map_or(0, |audio| audio.rate),
            samples: or_unknown(audio.map(|audio| audio.samples)),
            loop_start: audio.map_or(0, |audio| audio.loop_points.start),
            loop_end: audio.map_or(0, |audio| audio.loop_points.end),
            loop_mode: track.loop_mode.into(),
            layout: track.layout.into(),
            startpoints: track.startpoints.len(),
            volume: track.volume,
            pan: track.pan,
            pitch: track.pitch,
            priority: track.priority.into(),
            min_distance: track.min_distance,
            max_distance: track.max_distance,
            problem: problem.map_or(FsbplayStatus::Ok, Into::into),
            problem_text: field(&problem.map(ToString::to_string).unwrap_or_default()),
            codec: field(audio.map_or("", |audio| audio.codec.name())),
            name: field(&track.name),
        }
    }
}

/// A named position in a track, which FMOD calls a sync point.
#[repr(C)]
pub struct FsbplayStartpoint {
    /// sizeof this struct.
    size: u32,
    /// The position in samples.
    sample: u64,
    /// As in the file: it may be empty, and may hold control characters.
    name: [c_char; FSBPLAY_TEXT_BYTES],
}

growable!(FsbplayStartpoint);

impl FsbplayStartpoint {
    pub(crate) fn from_track(track: &TrackInfo, index: usize) -> Outcome<Self> {
        let point = nth(&track.startpoints, index, "startpoint")?;
        Ok(Self { size: size::<Self>(), sample: point.sample, name: field(&point.name) })
    }
}

pub(crate) fn nth<'a, T>(items: &'a [T], index: usize, kind: &str) -> Outcome<&'a T> {
    items.get(index).ok_or_else(|| {
        let problem = format!("there is no {kind} {index} among {}, counted from 0", items.len());
        Failure::new(FsbplayStatus::NotFound, problem)
    })
}

/// Receives one line of text about a track, or about the whole bank if `track` is FSBPLAY_UNKNOWN.
/// `text` is valid only during the call.
pub type FsbplayNoteFn =
    Option<unsafe extern "C" fn(user: *mut c_void, track: i64, text: *const c_char)>;

/// # Safety
/// `each` may be called with `user`.
pub(crate) unsafe fn report_notes(
    notes: impl IntoIterator<Item = (Option<usize>, impl ToString)>,
    each: FsbplayNoteFn,
    user: *mut c_void,
) -> Outcome {
    let each = required(each, "each")?;
    for (track, note) in notes {
        // SAFETY: the caller's promise.
        unsafe { each(user, or_unknown(track), field(&note.to_string()).as_ptr()) }
    }
    Ok(())
}
