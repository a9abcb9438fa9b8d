//! What the control side tells the audio thread, and what comes back to be dropped.

use super::resample::Filter;
use super::{Listener, Voice, VoiceId};
use crate::LoopPoints;
use crate::stream::Cursor;

/// When a jump is made. One that waits for a place that play will never reach is made at the loop's
/// end, or else at the end of the track.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum When {
    /// As soon as the new place is ready to play. Until then the old audio goes on.
    Now,
    /// On this output frame. A frame already past means now.
    At(u64),
    /// In place of the sample of the next startpoint that play comes to.
    NextStartpoint,
    /// After the last sample of the loop, whether or not the voice is looping.
    LoopEnd,
}

/// When a voice begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    WhenReady,
    At(u64),
    After(VoiceId),
    /// At once, where that voice is, which fades out over so many frames.
    Replacing(VoiceId, u64),
}

pub(crate) enum Command {
    Play(Box<Voice>),
    Voice(VoiceId, Change),
    Group(usize, GroupChange),
    Listener(Listener),
}

pub(crate) enum Change {
    /// Now, or from the frame given.
    Fade(Option<u64>, Fade),
    Stop,
    Steal,
    Pause(bool),
    Pan(f32),
    Position([f32; 3]),
    Pitch(f32, Filter),
    /// How many more times the loop's end is reached; `None` for ever.
    Passes(Option<u32>),
    LoopPoints(LoopPoints),
    Variable(u8, i16),
    Jump(Jump),
    CancelJump,
    Cued(Cue, Cursor),
}

pub(crate) struct Jump {
    pub target: u64,
    pub when: When,
    pub crossfade_frames: Option<u64>,
    pub cursor: Cursor,
    /// For a streamed sound: the better cursor that a loader will send.
    pub awaited: Option<Cue>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Fade {
    /// With no `frames`, as quickly as makes no click.
    To { level: Level, gain: f32, frames: Option<u64> },
    /// To silence, where the voice ends.
    Out { frames: u64 },
    /// The same, to arrive on `frame`.
    Stop { frame: u64 },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    Volume,
    Stem(usize),
}

/// What a cursor was prepared for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cue {
    Start,
    /// The voice's jumps are numbered, since a later one replaces one that still waits.
    Jump(u64),
    /// A jump that is to be made [now](When::Now). Only another such replaces it.
    Seek(u64),
    /// The loop's start, which is this sample.
    Head(u64),
}

impl Cue {
    /// Tells it from the voice's other starts and jumps.
    pub(super) fn number(self) -> Option<u64> {
        match self {
            Self::Start => Some(0),
            Self::Jump(number) | Self::Seek(number) => Some(number),
            Self::Head(_) => None,
        }
    }
}

pub(crate) enum GroupChange {
    Create { parent: usize },
    Volume { target: f32, frames: Option<u64> },
    Pause(bool),
    Stop,
}

/// Memory on its way back to the control side. Each command brings at most one, which a voice may hold
/// back for a while.
pub(crate) enum Garbage {
    Voice(Box<Voice>),
    Cursor(#[expect(dead_code, reason = "it is only here to be dropped")] Cursor),
}
