//! The values that a game sets on a voice, a group or the engine, each in a [`Latest`] cell.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use crate::format::info::LoopPoints;
use crate::mix::emitter::{Emitter, Shape};
use crate::mix::latest::{Changes, Latest, words};
use crate::mix::packed::Packed;
use crate::mix::space::{Listener, Scene, Space};

words!(LoopPoints, 4, |points| bytemuck::cast([points.start, points.end]), |words| {
    let [start, end] = bytemuck::cast(words);
    LoopPoints::new(start, end)
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum GainTarget {
    Volume,
    Stem(usize),
}

/// A gain that can be set, and also faded by a command.
pub(crate) struct GainControl {
    pub set: Latest<f32, 1>,
    /// The bits of the gain that was last set or faded to.
    target: AtomicU32,
}

impl GainControl {
    pub(crate) fn new(gain: f32) -> Self {
        Self { set: Latest::new(gain), target: gain.to_bits().into() }
    }

    pub(crate) fn target(&self) -> f32 {
        f32::from_bits(self.target.load(Relaxed))
    }

    pub(crate) fn set_target(&self, gain: f32) {
        self.target.store(gain.to_bits(), Relaxed);
    }
}

pub(crate) struct VoiceControls {
    pub packed: Packed,
    pub shape: Latest<Shape, 7>,
    pub volume: GainControl,
    pub stem_gains: Box<[GainControl]>,
    pub pan: Latest<f32, 1>,
    pub pitch: Latest<f32, 1>,
    pub priority: Latest<u16, 1>,
    pub is_paused: Latest<bool, 1>,
    pub is_muted: Latest<bool, 1>,
    pub is_metered: Latest<bool, 1>,
    /// The cutoffs in Hz, by [`Pass`](crate::dsp::filter::Pass).
    pub cutoffs: [Latest<f32, 1>; 2],
    /// How many more times the loop's end is reached; `None` for ever.
    pub passes: Latest<Option<u32>, 2>,
    pub loop_points: Latest<LoopPoints, 4>,
    /// Empty unless the sound is a sequence.
    pub variables: Box<[Latest<i16, 1>]>,
    pub user_data: AtomicU64,
}

impl VoiceControls {
    pub(crate) fn gain(&self, target: GainTarget) -> &GainControl {
        match target {
            GainTarget::Volume => &self.volume,
            GainTarget::Stem(stem) => &self.stem_gains[stem],
        }
    }

    /// The voice's gain from its own settings, as last set.
    pub(crate) fn level(&self, scene: &Scene) -> f32 {
        self.level_at(self.volume.target(), scene)
    }

    /// The [`level`](Self::level) that the voice would have at `volume`.
    pub(crate) fn level_at(&self, volume: f32, scene: &Scene) -> f32 {
        let emitter = Emitter { motion: self.packed.motion.get(), shape: self.shape.get() };
        let distance_gain = emitter.arrival(scene).map_or(1.0, |arrival| arrival.gain);
        let loudest_stem = self.stem_gains.iter().map(GainControl::target).fold(0.0, f32::max);
        volume * loudest_stem * distance_gain * f32::from(!self.is_muted.get())
    }
}

pub(crate) struct GroupControls {
    pub volume: GainControl,
    pub pitch: Latest<f32, 1>,
    pub is_paused: Latest<bool, 1>,
    pub is_muted: Latest<bool, 1>,
    /// The cutoffs in Hz, by [`Pass`](crate::dsp::filter::Pass).
    pub cutoffs: [Latest<f32, 1>; 2],
    /// The wet gain and the decay in seconds.
    pub reverb: Latest<[f32; 2], 2>,
    pub limiter_ceiling: Latest<f32, 1>,
    pub user_data: AtomicU64,
    /// The group's clock, which the audio thread sets after each block.
    pub now: AtomicU64,
}

impl GroupControls {
    /// A group that changes nothing, with its clock at `now`.
    pub(crate) fn new(now: u64) -> Self {
        Self {
            volume: GainControl::new(1.0),
            pitch: Latest::new(1.0),
            is_paused: Latest::new(false),
            is_muted: Latest::new(false),
            cutoffs: [0.0; 2].map(Latest::new),
            reverb: Latest::new([0.0; 2]),
            limiter_ceiling: Latest::new(0.0),
            user_data: 0.into(),
            now: now.into(),
        }
    }
}

pub(crate) struct EngineControls {
    /// Covers these cells, and those of every group.
    pub changes: Changes,
    pub listener: Latest<Listener, 12>,
    pub space: Latest<Space, 4>,
    /// `None` if every voice that can be heard is real.
    pub real_voices: Latest<Option<u32>, 2>,
}

impl EngineControls {
    pub(crate) fn scene(&self) -> Scene {
        Scene { listener: self.listener.get(), space: self.space.get() }
    }
}

impl Default for EngineControls {
    fn default() -> Self {
        Self {
            changes: Changes::default(),
            listener: Latest::new(Listener::default()),
            space: Latest::new(Space::default()),
            real_voices: Latest::new(None),
        }
    }
}
