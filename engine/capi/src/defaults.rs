//! The settings that a sound gives to each of its voices.

use fsbplay_engine::{Defaults, LoopPoints};

use crate::boundary::{describe, growable, settings, size};
use crate::enums::{self, FsbplayRolloff};
use crate::sound::{FsbplaySound, sound_of};
use crate::status::{FsbplayStatus, Outcome, call};

/// A sound's own settings. A value counts only if its `has_` field is true. It then overrides the
/// bank's, and an FsbplayPlay overrides it in turn.
#[repr(C)]
#[derive(Default)]
pub struct FsbplayDefaults {
    /// sizeof this struct.
    size: u32,
    /// Whether `passes` is set.
    has_passes: bool,
    /// As `fsbplay_play_set_passes`.
    passes: i32,
    /// Whether `volume` is set.
    has_volume: bool,
    /// As `fsbplay_play_set_volume`.
    volume: f32,
    /// Whether `pan` is set.
    has_pan: bool,
    /// As `fsbplay_play_set_pan`.
    pan: f32,
    /// Whether `pitch` is set.
    has_pitch: bool,
    /// As `fsbplay_play_set_pitch`.
    pitch: f32,
    /// Whether `priority` is set.
    has_priority: bool,
    /// As `fsbplay_play_set_priority`.
    priority: u16,
    /// Whether `rolloff` is set.
    has_rolloff: bool,
    /// An FsbplayRolloff.
    rolloff: i32,
    /// Whether `nearest` and `farthest` are set.
    has_distances: bool,
    /// As for `fsbplay_play_set_distances`.
    nearest: f32,
    /// Likewise.
    farthest: f32,
    /// Whether `loop_start` and `loop_end` are set.
    has_loop_points: bool,
    /// As for `fsbplay_play_set_loop_points`.
    loop_start: u64,
    /// Likewise.
    loop_end: u64,
    /// The most voices that the sound may have on one engine, or 0 for no cap. One more steals one
    /// of them.
    max_instances: usize,
}

growable!(FsbplayDefaults);

impl FsbplayDefaults {
    fn for_engine(&self) -> Outcome<Defaults> {
        let mut defaults = Defaults::new();
        defaults.looping = self.has_passes.then(|| enums::looping(self.passes)).transpose()?;
        defaults.volume = self.has_volume.then_some(self.volume);
        defaults.pan = self.has_pan.then_some(self.pan);
        defaults.pitch = self.has_pitch.then_some(self.pitch);
        defaults.priority = self.has_priority.then_some(self.priority);
        defaults.rolloff = self.has_rolloff.then(|| enums::rolloff(self.rolloff)).transpose()?;
        defaults.distances = self.has_distances.then_some([self.nearest, self.farthest]);
        defaults.loop_points =
            self.has_loop_points.then(|| LoopPoints::new(self.loop_start, self.loop_end));
        defaults.max_instances = (self.max_instances > 0).then_some(self.max_instances);
        Ok(defaults)
    }
}

impl From<Defaults> for FsbplayDefaults {
    fn from(defaults: Defaults) -> Self {
        let [nearest, farthest] = defaults.distances.unwrap_or_default();
        Self {
            size: size::<Self>(),
            has_passes: defaults.looping.is_some(),
            passes: defaults.looping.map_or(0, enums::passes),
            has_volume: defaults.volume.is_some(),
            volume: defaults.volume.unwrap_or_default(),
            has_pan: defaults.pan.is_some(),
            pan: defaults.pan.unwrap_or_default(),
            has_pitch: defaults.pitch.is_some(),
            pitch: defaults.pitch.unwrap_or_default(),
            has_priority: defaults.priority.is_some(),
            priority: defaults.priority.unwrap_or_default(),
            has_rolloff: defaults.rolloff.is_some(),
            rolloff: FsbplayRolloff::from(defaults.rolloff.unwrap_or_default()) as i32,
            has_distances: defaults.distances.is_some(),
            nearest,
            farthest,
            has_loop_points: defaults.loop_points.is_some(),
            loop_start: defaults.loop_points.map_or(0, |points| points.start),
            loop_end: defaults.loop_points.map_or(0, |points| points.end),
            max_instances: defaults.max_instances.unwrap_or(0),
        }
    }
}

/// Replaces the sound's defaults. NULL clears them. Voices that have begun keep their settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_sound_set_defaults(
    sound: Option<&FsbplaySound>,
    defaults: *const FsbplayDefaults,
) -> FsbplayStatus {
    call(|| {
        // SAFETY: the header's rules.
        let defaults = unsafe { settings(defaults, "defaults") }?.for_engine()?;
        Ok(sound_of(sound)?.set_defaults(defaults)?)
    })
}

/// Gives the sound's defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_sound_defaults(
    sound: Option<&FsbplaySound>,
    out: *mut FsbplayDefaults,
) -> FsbplayStatus {
    // SAFETY: the header's rules.
    unsafe { describe(out, || Ok(sound_of(sound)?.defaults().into())) }
}
