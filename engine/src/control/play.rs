//! How a sound is to be played.

use std::time::Duration;

use crate::control::group::Group;
use crate::control::playback::Looping;
use crate::control::voice::Voice;
use crate::dsp::resample::Resampler;
use crate::format::info::{Layout, LoopPoints};
use crate::mix::space::Rolloff;
use crate::sound::handle::{Position, Sound};
use crate::sound::streaming::Streaming;

#[derive(Debug, Clone, Copy, Default)]
pub(super) enum LayoutChoice {
    #[default]
    Bank,
    Game,
    Given(Layout),
}

#[derive(Debug, Clone, Default)]
pub(super) enum Timing {
    #[default]
    Now,
    At(u64),
    After(Voice),
    Replacing(Voice, Duration),
}

/// The settings for [`Engine::play`](crate::Engine::play), which is where they are checked.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Play {
    pub(super) from: Option<Position>,
    pub(super) looping: Option<Looping>,
    pub(super) loop_points: Option<LoopPoints>,
    pub(super) layout: LayoutChoice,
    pub(super) is_raw: bool,
    pub(super) streaming: Streaming,
    pub(super) resampler: Option<Resampler>,
    pub(super) volume: Option<f32>,
    pub(super) pan: Option<f32>,
    pub(super) pitch: Option<f32>,
    pub(super) stem_gains: Vec<f32>,
    pub(super) priority: Option<u16>,
    pub(super) group: Option<Group>,
    pub(super) is_paused: bool,
    pub(super) timing: Timing,
    pub(super) position: Option<[f32; 3]>,
    pub(super) distances: Option<[f32; 2]>,
    pub(super) rolloff: Rolloff,
    pub(super) duration_frames: Option<u64>,
    pub(super) duration_samples: Option<u64>,
    /// The number that its first pass through the loop has.
    pub(super) first_pass: u32,
    pub(super) end_fade_frames: u64,
    pub(super) seed: Option<u32>,
    pub(super) variables: Vec<(u8, i16)>,
}

impl Play {
    /// As FMOD would: from the beginning, with the bank's volume, pan, priority, layout and loop bits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Plays `sound` with the layout and the looping that its game would give it.
    /// [`Bank::game_sound`](crate::Bank::game_sound) makes the game's choice of tracks.
    pub fn as_game(sound: &Sound) -> Self {
        let looping = if sound.game_choices().loops { Looping::Forever } else { Looping::Off };
        Self { layout: LayoutChoice::Game, ..Self::new().looping(looping) }
    }

    /// Begins at this startpoint.
    pub fn startpoint(self, index: usize) -> Self {
        Self { from: Some(Position::Startpoint(index)), ..self }
    }

    /// Begins at this sample. Beginning past the loop's end plays to the end of the track.
    pub fn seek(self, sample: u64) -> Self {
        Self { from: Some(Position::Sample(sample)), ..self }
    }

    /// In place of what the bank's loop bits say.
    pub fn looping(self, looping: Looping) -> Self {
        Self { looping: Some(looping), ..self }
    }

    /// In place of the bank's, and [clamped](LoopPoints::clamped) as those are.
    pub fn loop_points(self, loop_points: LoopPoints) -> Self {
        Self { loop_points: Some(loop_points), ..self }
    }

    /// What the channels mean, in each track that has more than two.
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout: LayoutChoice::Given(layout), ..self }
    }

    /// Streams MPEG exactly, which is the default, or as FMOD does.
    pub fn streaming(self, streaming: Streaming) -> Self {
        Self { streaming, ..self }
    }

    /// Overrides the engine's [resampler](crate::Config::resampler) for this voice.
    pub fn resampler(self, resampler: Resampler) -> Self {
        Self { resampler: Some(resampler), ..self }
    }

    /// Sends each stored channel to the output channel of the same number, without the track's
    /// volume, pan, pitch or envelope, and with no ramp at the start or at a seek.
    pub fn raw(self) -> Self {
        Self { is_raw: true, ..self }
    }

    /// In place of the track's own. 1 is unity.
    pub fn volume(self, volume: f32) -> Self {
        Self { volume: Some(volume), ..self }
    }

    /// In place of the track's own, from -1 (left) to 1. It acts on each mono or stereo stem.
    pub fn pan(self, pan: f32) -> Self {
        Self { pan: Some(pan), ..self }
    }

    /// The speed, from 1/256 to 16, in place of the track's own. 2 is an octave up.
    pub fn pitch(self, pitch: f32) -> Self {
        Self { pitch: Some(pitch), ..self }
    }

    /// A gain for each of the first [stems](Self::stems). Those left out are 1.
    pub fn stem_gains(self, gains: &[f32]) -> Self {
        Self { stem_gains: gains.into(), ..self }
    }

    /// In place of the track's own: 0 is the most important, 128 usual and 256 the least.
    pub fn priority(self, priority: u16) -> Self {
        Self { priority: Some(priority), ..self }
    }

    /// Plays in this group, and not straight in the master.
    pub fn group(self, group: &Group) -> Self {
        Self { group: Some(group.clone()), ..self }
    }

    /// Waits on its first sample for [`Voice::resume`].
    pub fn paused(self) -> Self {
        Self { is_paused: true, ..self }
    }

    /// Begins on this output frame. A frame already past means now. If the sound is not ready by
    /// then, it comes in late and in time, and an event says so.
    pub fn at(self, frame: u64) -> Self {
        Self { timing: Timing::At(frame), ..self }
    }

    /// Begins on the frame that `voice` ends on, with no gap and no start ramp. Stopping `voice`
    /// starts this too; if that had not begun, this takes its turn.
    pub fn after(self, voice: &Voice) -> Self {
        Self { timing: Timing::After(voice.clone()), ..self }
    }

    /// Takes over from `voice` at the place that it has reached, with a crossfade: for a sound that
    /// was rebuilt, or another mix of it. [Load](crate::Bank::load) the sound, or it comes in late.
    /// A sequence begins where the other settings say, as any sound does once `voice` has ended.
    /// This stops `voice`, and so starts whatever was to [follow](Self::after) that.
    pub fn replacing(self, voice: &Voice, crossfade: Duration) -> Self {
        Self { timing: Timing::Replacing(voice.clone(), crossfade), ..self }
    }

    /// Places it in space, as one point. The [`Listener`](crate::Listener) then decides its pan.
    pub fn position(self, position: [f32; 3]) -> Self {
        Self { position: Some(position), ..self }
    }

    /// In place of the bank's: it is at full volume within `min`, and no quieter beyond `max`.
    pub fn distances(self, min: f32, max: f32) -> Self {
        Self { distances: Some([min, max]), ..self }
    }

    /// How it gets quieter with distance.
    pub fn rolloff(self, rolloff: Rolloff) -> Self {
        Self { rolloff, ..self }
    }

    /// Ends after this many output frames, or sooner if the track does.
    pub fn duration(self, frames: u64) -> Self {
        Self { duration_frames: Some(frames), ..self }
    }

    /// Ends after this many samples of the sound at its first pitch, or sooner if the track does.
    pub fn duration_in_samples(self, samples: u64) -> Self {
        Self { duration_samples: Some(samples), ..self }
    }

    /// Fades out in a line over its last output frames. With [`Looping::Passes`] and no
    /// [`duration`](Self::duration), it goes on looping after the last pass and fades over that.
    /// A fade that is longer than the sound is shortened to fit.
    /// The end is fixed when it begins, so a later seek or change of pitch does not move it.
    pub fn end_fade(self, frames: u64) -> Self {
        Self { end_fade_frames: frames, ..self }
    }

    /// Starts a sequence's random numbers from this, in place of the console's seed.
    pub fn seed(self, seed: u32) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets one of a sequence's variables, 0 to 31, before it begins.
    pub fn variable(mut self, index: u8, value: i16) -> Self {
        self.variables.push((index, value));
        self
    }
}
