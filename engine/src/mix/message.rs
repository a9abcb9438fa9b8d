//! What travels in the rings between the control side and the audio thread.

use std::sync::Arc;

use crate::mix::bus::{Bus, BusPart};
use crate::mix::command::{GroupCommand, VoiceCommand};
use crate::mix::controls::GroupControls;
use crate::mix::event::VoiceId;
use crate::mix::voice::ActiveVoice;
use crate::stream::cursor::Cursor;

pub(crate) enum Command {
    Play(Box<ActiveVoice>),
    Voice(VoiceId, VoiceCommand),
    Group(usize, GroupCommand),
}

/// Memory that is returned to the control side to be freed. Each command brings at most one such
/// item, though a voice or a group may keep it for a while.
#[expect(dead_code, reason = "most of it is only here to be dropped")]
pub(crate) enum Garbage {
    Voice(Box<ActiveVoice>),
    Cursor(Cursor),
    Group(Arc<GroupControls>),
    /// The bus of the group with this index.
    Bus(usize, Box<Bus>),
    BusPart(BusPart),
}
