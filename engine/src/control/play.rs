//! How a sound is to be played.

use std::time::Duration;

use crate::control::group::Group;
use crate::control::voice::Voice;
use crate::dsp::resample::Resampler;
use crate::dsp::rolloff::Rolloff;
use crate::format::info::{Layout, LoopPoints};
use crate::mix::emitter::{Cone, Motion};
use crate::sound::handle::{Position, Sound};
use crate::sound::looping::Looping;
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
    AtGroupFrame(u64),
    After(Voice),
    Replacing(Voice, Duration),
}

/// The settings for [`Engine::play`](crate::Engine::play). The setters cannot fail, because `play`
/// checks the values. Any thread but the audio thread may use it.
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
    pub(super) motion: Motion,
    pub(super) cone: Cone,
    pub(super) is_head_relative: bool,
    pub(super) distances: Option<[f32; 2]>,
    pub(super) rolloff: Option<Rolloff>,
    pub(super) lowpass_hz: f32,
    pub(super) highpass_hz: f32,
    pub(super) user_data: u64,
    pub(super) duration_frames: Option<u64>,
    pub(super) duration_samples: Option<u64>,
    /// The number of the first pass through the loop. It is above 0 when continuing another voice.
    pub(super) first_pass: u32,
    pub(super) end_fade_frames: u64,
    pub(super) seed: Option<u32>,
    pub(super) variables: Vec<(u8, i16)>,
}

impl Play {
    /// FMOD's defaults: from the beginning, with the bank's volume, pan, priority, layout and loop
    /// mode, or with the sound's [`Defaults`](crate::Defaults) where it has them.
    pub fn new() -> Self {
        Self::default()
    }

    /// Plays `sound` with the layout and the looping that its game would give it.
    /// [`Bank::game_sound`](crate::Bank::game_sound) makes the game's choice of tracks.
    pub fn as_game(sound: &Sound) -> Self {
        let looping = if sound.game_choices().loops { Looping::Forever } else { Looping::Off };
        Self {
            layout: LayoutChoice::Game,
            ..Self::new().looping(sound.defaults().looping.unwrap_or(looping))
        }
    }

    /// Fills what is not set from the defaults of `sound`. A raw voice's level and pitch stay.
    pub(super) fn or_defaults(self, sound: &Sound) -> Self {
        let defaults = sound.defaults();
        let unless_raw = |value: Option<f32>| value.filter(|_| !self.is_raw);
        Self {
            looping: self.looping.or(defaults.looping),
            loop_points: self.loop_points.or(defaults.loop_points),
            volume: self.volume.or(unless_raw(defaults.volume)),
            pan: self.pan.or(unless_raw(defaults.pan)),
            pitch: self.pitch.or(unless_raw(defaults.pitch)),
            priority: self.priority.or(defaults.priority),
            distances: self.distances.or(defaults.distances),
            rolloff: self.rolloff.or(defaults.rolloff),
            ..self
        }
    }

    /// Begins at this startpoint.
    pub fn startpoint(self, index: usize) -> Self {
        Self { from: Some(Position::Startpoint(index)), ..self }
    }

    /// Begins at this sample. Beginning past the loop's end plays to the end of the track.
    pub fn seek(self, sample: u64) -> Self {
        Self { from: Some(Position::Sample(sample)), ..self }
    }

    /// Begins at this time from the track's start.
    pub fn seek_time(self, time: Duration) -> Self {
        Self { from: Some(Position::Time(time)), ..self }
    }

    /// Overrides the bank's loop mode.
    pub fn looping(self, looping: Looping) -> Self {
        Self { looping: Some(looping), ..self }
    }

    /// Overrides the bank's loop points. They are [clamped](LoopPoints::clamped) in the same way.
    pub fn loop_points(self, loop_points: LoopPoints) -> Self {
        Self { loop_points: Some(loop_points), ..self }
    }

    /// Overrides the channel layout of each track that has more than two channels.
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

    /// Overrides the track's volume. 1 is unity.
    pub fn volume(self, volume: f32) -> Self {
        Self { volume: Some(volume), ..self }
    }

    /// Overrides the track's pan, from -1 (left) to 1 (right). It acts on each mono or stereo stem.
    /// A [`position`](Self::position) takes its place.
    pub fn pan(self, pan: f32) -> Self {
        Self { pan: Some(pan), ..self }
    }

    /// Overrides the track's pitch, as [`Voice::set_pitch`] does. 2 is an octave up.
    pub fn pitch(self, pitch: f32) -> Self {
        Self { pitch: Some(pitch), ..self }
    }

    /// Sets the gains of the [stems](Self::stems), in order. Stems beyond the list have a gain of
    /// 1.
    pub fn stem_gains(self, gains: &[f32]) -> Self {
        Self { stem_gains: gains.into(), ..self }
    }

    /// Overrides the track's priority: 0 is the most important, 128 is usual and 256 is the least.
    pub fn priority(self, priority: u16) -> Self {
        Self { priority: Some(priority), ..self }
    }

    /// Plays in this group instead of directly in the master group.
    pub fn group(self, group: &Group) -> Self {
        Self { group: Some(group.clone()), ..self }
    }

    /// Starts paused on the first sample, until [`Voice::resume`] is called.
    pub fn paused(self) -> Self {
        Self { is_paused: true, ..self }
    }

    /// Begins on this output frame. A frame already past means now. If the sound is not loaded by
    /// then, it skips ahead to stay in time, and a [`Late`](crate::EventKind::Late) event says how
    /// far.
    pub fn at(self, frame: u64) -> Self {
        Self { timing: Timing::At(frame), ..self }
    }

    /// As [`at`](Self::at), on the [clock of its group](Group::now). A pause of the group delays the
    /// start by as much as it delays the group's other voices.
    pub fn at_group_frame(self, frame: u64) -> Self {
        Self { timing: Timing::AtGroupFrame(frame), ..self }
    }

    /// Begins on the frame that `voice` ends on, with no gap and no start ramp. Stopping `voice`
    /// also starts this sound. If `voice` is stopped before it begins, this sound begins when
    /// `voice` would have.
    pub fn after(self, voice: &Voice) -> Self {
        Self { timing: Timing::After(voice.clone()), ..self }
    }

    /// Crossfades from `voice` to this sound, at the position that `voice` has reached. Use it for
    /// a rebuilt sound or another mix of the same music. [Load](crate::Bank::load) the new sound
    /// first, or it may come in late.
    ///
    /// If the sound is a sequence, or `voice` has already ended, it begins where the other settings
    /// say. Since `voice` is stopped, any sound that was to [follow](Self::after) it starts too.
    pub fn replacing(self, voice: &Voice, crossfade: Duration) -> Self {
        Self { timing: Timing::Replacing(voice.clone(), crossfade), ..self }
    }

    /// Places the sound in 3D space, as a point source. The [`Listener`](crate::Listener) then
    /// decides its pan.
    pub fn position(self, position: [f32; 3]) -> Self {
        Self { motion: Motion { position: Some(position), ..self.motion }, ..self }
    }

    /// Sets its [velocity](Voice::set_velocity), for the Doppler shift.
    pub fn velocity(self, velocity: [f32; 3]) -> Self {
        Self { motion: Motion { velocity, ..self.motion }, ..self }
    }

    /// Makes it louder in `direction` than elsewhere.
    pub fn cone(self, cone: Cone, direction: [f32; 3]) -> Self {
        Self { cone, motion: Motion { direction, ..self.motion }, ..self }
    }

    /// Measures its position, velocity and direction from the listener's head, with x to the right
    /// and y up. It then moves and turns with the listener.
    pub fn head_relative(self) -> Self {
        Self { is_head_relative: true, ..self }
    }

    /// Starts with a [low-pass](Voice::set_lowpass) at `hz`.
    pub fn lowpass(self, hz: f32) -> Self {
        Self { lowpass_hz: hz, ..self }
    }

    /// Starts with a [high-pass](Voice::set_highpass) at `hz`.
    pub fn highpass(self, hz: f32) -> Self {
        Self { highpass_hz: hz, ..self }
    }

    /// Gives the voice its [user data](Voice::set_user_data).
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Overrides the bank's distances. The sound is at full volume within `min`, and gets no
    /// quieter beyond `max`. With a `min` of 0, the inverse roll-off is silent at any distance.
    pub fn distances(self, min: f32, max: f32) -> Self {
        Self { distances: Some([min, max]), ..self }
    }

    /// Sets how the sound gets quieter with distance.
    pub fn rolloff(self, rolloff: Rolloff) -> Self {
        Self { rolloff: Some(rolloff), ..self }
    }

    /// Ends after this many output frames, or sooner if the track does.
    pub fn duration(self, frames: u64) -> Self {
        Self { duration_frames: Some(frames), ..self }
    }

    /// Ends after this many samples, or sooner if the track does. They are converted to output
    /// frames at the starting pitch.
    pub fn duration_in_samples(self, samples: u64) -> Self {
        Self { duration_samples: Some(samples), ..self }
    }

    /// Fades out linearly over the last `frames` output frames. A fade that is longer than the
    /// sound is shortened to fit.
    ///
    /// With [`Looping::Passes`] and no [`duration`](Self::duration), the fade comes after the last
    /// pass, and the loop goes on during it. The end is fixed when the voice begins, so a later
    /// seek or change of pitch does not move it.
    pub fn end_fade(self, frames: u64) -> Self {
        Self { end_fade_frames: frames, ..self }
    }

    /// Seeds a sequence's random numbers. The default is the console's seed.
    pub fn seed(self, seed: u32) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets one of a sequence's variables, 0 to 31, before it begins.
    pub fn variable(mut self, index: u8, value: i16) -> Self {
        self.variables.push((index, value));
        self
    }
}
