//! The choices that a game would make, where a file leaves them to its caller.

use crate::format::info::{Layout, LoopMode, TrackInfo, TrackKind};

/// How a game would play a sound, and why. Each reason is a phrase to show to a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameChoices {
    /// The meaning of the channels, in the sound's track with the most channels.
    pub layout: Layout,
    /// The reason for `layout`.
    pub layout_reason: &'static str,
    /// Whether the sound loops for ever.
    pub loops: bool,
    /// The reason for `loops`.
    pub loop_reason: &'static str,
}

impl GameChoices {
    /// Follows the track's own layout and loop mode. With no loop mode, a track loops if it has
    /// startpoints or a loop start, as music does.
    pub(crate) fn as_stated(info: &TrackInfo) -> Self {
        let has_intro = info.audio.is_some_and(|audio| audio.loop_points.start > 0);
        let (loops, loop_reason) = match info.loop_mode {
            LoopMode::Forward | LoopMode::PingPong => (true, "it has a loop"),
            LoopMode::Off => (false, "it has no loop"),
            LoopMode::Unstated if !info.startpoints.is_empty() => (true, "it has startpoints"),
            LoopMode::Unstated if has_intro => (true, "it has a loop start"),
            LoopMode::Unstated => (false, "it has no loop bit, loop start or startpoint"),
        };
        let layout_reason = match (info.layout, info.kind) {
            (Layout::Stems, TrackKind::Stream) => "a Wii stream's tracks are stems",
            (Layout::Stems, TrackKind::Wave) => "a Wii plays only the first two channels of a wave",
            _ => "nothing in the file says otherwise",
        };
        Self { layout: info.layout, layout_reason, loops, loop_reason }
    }
}
