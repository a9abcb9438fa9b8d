//! Derives a game's likely layout and looping from an FSB track's mode bits.

use crate::format::fsb::flags::Mode;
use crate::format::game::GameChoices;
use crate::format::info::{Layout, LoopMode, TrackInfo};

pub(super) fn game_choices(info: &TrackInfo, mode: Mode) -> GameChoices {
    let stated = GameChoices::as_stated(info);
    let has_six_channels = info.audio.is_some_and(|audio| audio.channels == 6);
    let (layout, layout_reason) = match info.layout {
        _ if has_six_channels && mode - Mode::STARTPOINTS == Mode::LITTLE_BIG_PLANET_STEMS => {
            (Layout::Stems, "LittleBigPlanet's six channels are three stereo stems")
        }
        Layout::Stems => (info.layout, "the all-stereo bit is set"),
        Layout::MonoStems => (info.layout, "the all-mono bit is set"),
        Layout::ProTools => (info.layout, "the Pro Tools bit is set"),
        Layout::Surround if has_six_channels => (info.layout, "no bit says otherwise"),
        // The Pro Tools bit may be set, but it counts only for six channels.
        Layout::Surround => {
            (info.layout, "no bit that applies to this many channels says otherwise")
        }
    };
    let loop_reason = match info.loop_mode {
        LoopMode::Forward | LoopMode::PingPong => "its loop bit is set",
        LoopMode::Off => "its loop-off bit is set",
        LoopMode::Unstated => stated.loop_reason,
    };
    GameChoices { layout, layout_reason, loop_reason, ..stated }
}
