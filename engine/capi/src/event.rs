//! Events from the engine to the game.

use std::ffi::c_char;

use fsbplay_engine::{EndReason, Engine, Event, EventKind};

use crate::boundary::{describe, growable, required, size};
use crate::engine::{FsbplayEngine, FsbplayVoice};
use crate::status::{FsbplayStatus, Outcome};
use crate::text::{FSBPLAY_TEXT_BYTES, field};

/// What happened. Later versions may add more kinds: ignore those that you do not know.
#[repr(i32)]
pub enum FsbplayEventKind {
    /// No event is waiting.
    None,
    /// The voice played `sample`, which is its startpoint number `startpoint`.
    Startpoint,
    /// The voice wrapped, and played `sample`.
    Loop,
    /// The voice sought or jumped, and played `sample`.
    Jump,
    /// A scheduled start or jump was not ready, and skipped `late_frames` to stay in time.
    Late,
    /// The voice's data has not been read in time. The voice is silent, but its position keeps
    /// advancing.
    Starved,
    /// The voice ended for `reason`. `frame` and `sample` are one past its last.
    End,
    /// The device named in `text` has gone. The clock stands still.
    DeviceLost,
    /// Playback has resumed, on the device named in `text`.
    DeviceRestored,
}

/// Why a voice ended.
#[repr(i32)]
pub enum FsbplayEndReason {
    /// It played to its end.
    Finished,
    /// It, or its group, was stopped.
    Stopped,
    /// A sound that is at least as important took its place.
    Stolen,
    /// Its data could not be read: see `error` and `text`.
    Failed,
}

/// An event on one frame. Fields that its kind does not mention are 0.
#[repr(C)]
pub struct FsbplayEvent {
    /// sizeof this struct.
    size: u32,
    /// What happened.
    kind: FsbplayEventKind,
    /// The event's frame. It is heard once the engine's `audible_frame` reaches it.
    frame: u64,
    /// The voice, or 0.
    voice: FsbplayVoice,
    /// The position in the voice's sound.
    sample: u64,
    /// The startpoint's index.
    startpoint: usize,
    /// How many frames were skipped.
    late_frames: u64,
    /// Why the voice ended.
    reason: FsbplayEndReason,
    /// The status of the failure.
    error: FsbplayStatus,
    /// The failure's message, or the device's name.
    text: [c_char; FSBPLAY_TEXT_BYTES],
    /// The voice's user data at the time.
    user_data: u64,
}

growable!(FsbplayEvent, first: text);

impl FsbplayEvent {
    const NONE: Self = Self {
        size: size::<Self>(),
        kind: FsbplayEventKind::None,
        frame: 0,
        voice: 0,
        sample: 0,
        startpoint: 0,
        late_frames: 0,
        reason: FsbplayEndReason::Finished,
        error: FsbplayStatus::Ok,
        text: [0; FSBPLAY_TEXT_BYTES],
        user_data: 0,
    };

    /// `None` for a kind that C has no name for.
    fn from_event(event: Event) -> Option<Self> {
        use FsbplayEventKind as Kind;
        let voice = event.voice.map_or(0, |voice| voice.get());
        let bare = |kind| Self {
            kind,
            frame: event.frame,
            voice,
            user_data: event.user_data,
            ..Self::NONE
        };
        Some(match event.kind {
            EventKind::Startpoint { index, sample, .. } => {
                Self { startpoint: index, sample, ..bare(Kind::Startpoint) }
            }
            EventKind::Loop { sample, .. } => Self { sample, ..bare(Kind::Loop) },
            EventKind::Jump { sample, .. } => Self { sample, ..bare(Kind::Jump) },
            EventKind::Late { frames, .. } => Self { late_frames: frames, ..bare(Kind::Late) },
            EventKind::Starved => bare(Kind::Starved),
            EventKind::End { sample, reason, .. } => {
                Self { sample, ..bare(Kind::End) }.ended(reason)
            }
            EventKind::DeviceLost { name, .. } => {
                Self { text: field(&name), ..bare(Kind::DeviceLost) }
            }
            EventKind::DeviceRestored { name, .. } => {
                Self { text: field(&name), ..bare(Kind::DeviceRestored) }
            }
            _ => return None,
        })
    }

    fn ended(self, reason: EndReason) -> Self {
        match reason {
            EndReason::Finished => self,
            EndReason::Stolen => Self { reason: FsbplayEndReason::Stolen, ..self },
            EndReason::Failed(error) => Self {
                reason: FsbplayEndReason::Failed,
                error: (&error).into(),
                text: field(&error.to_string()),
                ..self
            },
            _ => Self { reason: FsbplayEndReason::Stopped, ..self },
        }
    }
}

fn next(
    engine: Option<&FsbplayEngine>,
    take: fn(&Engine) -> Option<Event>,
) -> Outcome<FsbplayEvent> {
    let handle = required(engine, "engine")?;
    let event = std::iter::from_fn(|| take(&handle.engine)).find_map(FsbplayEvent::from_event);
    if event.is_none() {
        handle.forget_ended();
    }
    Ok(event.unwrap_or(FsbplayEvent::NONE))
}

/// Takes the oldest event, or gives the kind FSBPLAY_EVENT_KIND_NONE. In every video frame, call it
/// until it gives that kind: it also frees what ended voices held.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_engine_next_event(
    engine: Option<&FsbplayEngine>,
    out: *mut FsbplayEvent,
) -> FsbplayStatus {
    // SAFETY: the header's rules.
    unsafe { describe(out, || next(engine, Engine::next_event)) }
}

/// Like `fsbplay_engine_next_event`, but holds each event back until its frame is heard, so that a
/// game can act in sync with the sound. Device events come at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_engine_next_heard_event(
    engine: Option<&FsbplayEngine>,
    out: *mut FsbplayEvent,
) -> FsbplayStatus {
    // SAFETY: the header's rules.
    unsafe { describe(out, || next(engine, Engine::next_heard_event)) }
}
