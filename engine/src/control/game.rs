//! The choices that a game would make, where a bank leaves them to its caller.

use super::play::LayoutChoice;
use super::sound::Layer;
use super::{Bank, Contents, Looping, Play, Sound};
use crate::{Layout, LoopMode, Result, TrackKind};

/// How a game would play a sound, and why. Each reason is a phrase to show to a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameChoices {
    /// What the channels above two mean, in the sound's widest track.
    pub layout: Layout,
    /// Why that layout.
    pub layout_reason: &'static str,
    /// Whether it loops for ever.
    pub loops: bool,
    /// Why it does or does not.
    pub loop_reason: &'static str,
}

impl Bank {
    /// The tracks that a game would play together: all those of a LittleBigPlanet song, else track 0.
    pub fn game_tracks(&self) -> Vec<usize> {
        match self.contents() {
            Contents::Fsb(file) if file.bank_of(0).is_layered_song() => {
                file.bank_of(0).tracks().collect()
            }
            _ => vec![0],
        }
    }

    /// The [`game_tracks`](Self::game_tracks), layered and streamed.
    pub fn game_sound(&self) -> Result<Sound> {
        Sound::layered(
            &self
                .game_tracks()
                .into_iter()
                .map(|index| self.sound(index))
                .collect::<Result<Vec<_>>>()?,
        )
    }
}

impl Layer {
    pub(super) fn game_layout(&self) -> (Layout, &'static str) {
        if self.voicing.is_little_big_planet_stems {
            return (Layout::Stems, "LittleBigPlanet's six channels are three stereo stems");
        }
        let reason = match self.info.layout {
            Layout::Stems if self.info.kind == TrackKind::Stream => {
                "a Wii stream's tracks are stems"
            }
            Layout::Stems if self.info.kind == TrackKind::Wave => {
                "a Wii plays only the first two channels of a wave"
            }
            Layout::Stems => "the all-stereo bit is set",
            Layout::MonoStems => "the all-mono bit is set",
            Layout::ProTools => "the Pro Tools bit is set",
            Layout::Surround if self.channels() == 6 => "no bit says otherwise",
            // The Pro Tools bit may be set, but it counts only for six.
            Layout::Surround => "no bit that applies to this many channels says otherwise",
        };
        (self.info.layout, reason)
    }
}

impl Sound {
    /// What [`Play::as_game`] chooses for it.
    pub fn game_choices(&self) -> GameChoices {
        let widest = self.layers.iter().rev().max_by_key(|layer| layer.channels());
        let (layout, layout_reason) = widest.unwrap_or(&self.layers[0]).game_layout();
        let info = self.info();
        let is_fsb = info.kind == TrackKind::Subsound;
        let (loops, loop_reason) = match info.loop_mode {
            LoopMode::Forward | LoopMode::PingPong if is_fsb => (true, "its loop bit is set"),
            LoopMode::Forward | LoopMode::PingPong => (true, "it has a loop"),
            LoopMode::Off if is_fsb => (false, "its loop-off bit is set"),
            LoopMode::Off => (false, "it has no loop"),
            LoopMode::Unstated if !info.startpoints.is_empty() => (true, "it has startpoints"),
            LoopMode::Unstated if info.audio.is_some_and(|audio| audio.loop_points.start > 0) => {
                (true, "it has a loop start")
            }
            LoopMode::Unstated => (false, "it has no loop bit, loop start or startpoint"),
        };
        GameChoices { layout, layout_reason, loops, loop_reason }
    }
}

impl Play {
    /// Plays `sound` with the layout and the looping that its game would give it.
    /// [`Bank::game_sound`] makes the game's choice of tracks.
    pub fn as_game(sound: &Sound) -> Self {
        let looping = if sound.game_choices().loops { Looping::Forever } else { Looping::Off };
        Self { layout: LayoutChoice::Game, ..Self::new().looping(looping) }
    }
}
