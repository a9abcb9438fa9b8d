//! The settings that a sound gives to each of its voices.

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::valid;
use crate::dsp::rolloff::Rolloff;
use crate::format::info::LoopPoints;
use crate::sound::looping::Looping;

/// A sound's own settings. Each overrides the bank's value, and a [`Play`](crate::Play) overrides
/// it in turn. `None` leaves the bank's value.
///
/// ```
/// # use fsbplay_engine::*;
/// # let engine_hum = Sound::from_samples(vec![0.0; 100], 1, 48_000)?;
/// engine_hum.set_defaults(Defaults::new().looping(Looping::Forever).distances(2.0, 80.0))?;
/// assert_eq!(engine_hum.defaults().looping, Some(Looping::Forever));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Defaults {
    /// As [`Play::looping`](crate::Play::looping).
    pub looping: Option<Looping>,
    /// As [`Play::loop_points`](crate::Play::loop_points).
    pub loop_points: Option<LoopPoints>,
    /// As [`Play::volume`](crate::Play::volume).
    pub volume: Option<f32>,
    /// As [`Play::pan`](crate::Play::pan).
    pub pan: Option<f32>,
    /// As [`Play::pitch`](crate::Play::pitch).
    pub pitch: Option<f32>,
    /// As [`Play::priority`](crate::Play::priority).
    pub priority: Option<u16>,
    /// As [`Play::distances`](crate::Play::distances): the minimum and the maximum.
    pub distances: Option<[f32; 2]>,
    /// As [`Play::rolloff`](crate::Play::rolloff).
    pub rolloff: Option<Rolloff>,
    /// The most voices that the sound may have on one engine. One more steals one of them.
    pub max_instances: Option<usize>,
}

impl Defaults {
    /// No settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how often the sound loops.
    pub fn looping(self, looping: Looping) -> Self {
        Self { looping: Some(looping), ..self }
    }

    /// Sets the loop.
    pub fn loop_points(self, loop_points: LoopPoints) -> Self {
        Self { loop_points: Some(loop_points), ..self }
    }

    /// Sets the volume.
    pub fn volume(self, volume: f32) -> Self {
        Self { volume: Some(volume), ..self }
    }

    /// Sets the pan.
    pub fn pan(self, pan: f32) -> Self {
        Self { pan: Some(pan), ..self }
    }

    /// Sets the pitch.
    pub fn pitch(self, pitch: f32) -> Self {
        Self { pitch: Some(pitch), ..self }
    }

    /// Sets the priority.
    pub fn priority(self, priority: u16) -> Self {
        Self { priority: Some(priority), ..self }
    }

    /// Sets the 3D distances.
    pub fn distances(self, min: f32, max: f32) -> Self {
        Self { distances: Some([min, max]), ..self }
    }

    /// Sets the 3D roll-off.
    pub fn rolloff(self, rolloff: Rolloff) -> Self {
        Self { rolloff: Some(rolloff), ..self }
    }

    /// Caps the number of voices.
    pub fn max_instances(self, voices: usize) -> Self {
        Self { max_instances: Some(voices), ..self }
    }

    /// The same with each value checked, but for the loop points, which only a sound can judge.
    pub(super) fn checked(self) -> Result<Self> {
        self.looping.map(Looping::passes).transpose()?;
        if self.max_instances == Some(0) {
            let problem = "a sound's cap must allow at least 1 instance";
            return Err(Error::invalid(InvalidKind::OutOfRange, problem));
        }
        Ok(Self {
            volume: self.volume.map(valid::gain).transpose()?,
            pan: self.pan.map(valid::pan).transpose()?,
            pitch: self.pitch.map(valid::pitch).transpose()?,
            priority: self.priority.map(valid::priority).transpose()?,
            distances: self.distances.map(valid::distances).transpose()?,
            ..self
        })
    }
}
