//! What the control side tells the audio thread, and what comes back to be dropped.

use crate::dsp::resample::Filter;
use crate::format::info::LoopPoints;
use crate::mix::cue::Cue;
use crate::mix::event::VoiceId;
use crate::stream::cursor::Cursor;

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
    /// When this many samples have been played since the voice began or last jumped. Wraps count,
    /// and pauses do not.
    Played(u64),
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

pub(crate) enum VoiceCommand {
    /// Now, or from the frame given.
    Fade(Option<u64>, FadeCommand),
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
    Jump(JumpCommand),
    CancelJump,
    Cued(Cue, Cursor),
}

pub(crate) struct JumpCommand {
    pub target: u64,
    pub when: When,
    pub crossfade_frames: Option<u64>,
    pub cursor: Cursor,
    /// For a streamed sound: the better cursor that a loader will send.
    pub loading: Option<Cue>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum FadeCommand {
    /// With no `frames`, as quickly as makes no click.
    To { target: GainTarget, gain: f32, frames: Option<u64> },
    /// To silence, where the voice ends.
    Out { frames: u64 },
    /// The same, to arrive on `frame`.
    Stop { frame: u64 },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum GainTarget {
    Volume,
    Stem(usize),
}

pub(crate) enum GroupCommand {
    Create { parent: usize },
    Volume { target: f32, frames: Option<u64> },
    Pause(bool),
    Stop,
}
