//! The commands that the control side queues for the audio thread. Plain values go through
//! [`controls`](crate::mix::controls) instead.

use std::sync::Arc;

use crate::mix::bus::{Bus, BusPart};
use crate::mix::controls::{GainTarget, GroupControls};
use crate::mix::cue::Cue;
use crate::mix::event::VoiceId;
use crate::stream::cursor::Cursor;

/// When a jump is made. If play will never reach the place that a jump waits for, the jump is made
/// at the loop's end, or else at the end of the track.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum When {
    /// As soon as the new place is ready to play. Until then the old audio goes on.
    Now,
    /// On this output frame. A frame already past means now.
    At(u64),
    /// When play reaches the next startpoint. That startpoint's sample is not played.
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
    /// On `group_frame` of its group's clock, which at present falls on the engine's `frame`.
    InGroup {
        group_frame: u64,
        frame: u64,
    },
    After(VoiceId),
    /// At once, from that voice's position, with a crossfade of this many frames.
    Replacing(VoiceId, u64),
}

pub(crate) enum VoiceCommand {
    /// Begins a fade now, or on the given frame.
    Fade(Option<u64>, FadeCommand),
    Stop,
    Steal,
    /// Moves the voice to the group with this index.
    Group(usize),
    Jump(JumpCommand),
    CancelJump,
    /// A cursor that is ready to read, and what it was prepared for.
    Cued(Cue, Cursor),
}

pub(crate) struct JumpCommand {
    pub target: u64,
    pub when: When,
    pub crossfade_frames: Option<u64>,
    pub cursor: Cursor,
    /// Set if a loader will send a cued cursor to replace `cursor`.
    pub loading: Option<Cue>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum FadeCommand {
    /// Ramps a gain. With no `frames`, it uses the shortest ramp that makes no click.
    To { target: GainTarget, gain: f32, frames: Option<u64> },
    /// Fades to silence, and ends the voice.
    Out { frames: u64 },
    /// Fades to silence, and ends the voice on `frame`.
    Stop { frame: u64 },
}

pub(crate) enum GroupCommand {
    Create {
        parent: usize,
        controls: Arc<GroupControls>,
    },
    Fade {
        target: f32,
        frames: u64,
    },
    Stop,
    /// Gives the group the means to have effects. It is sent once, before the first effect.
    AddBus(Box<Bus>),
    /// Puts a part in the group's bus, in place of any of its kind.
    Attach(BusPart),
    /// Nothing can play in the group any more. Its bus is returned once its tail has died away.
    Retire,
}
