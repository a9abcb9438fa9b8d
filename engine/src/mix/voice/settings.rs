//! How a voice takes the values that the game has set on it.

use std::sync::Arc;

use crate::dsp::filter::Pass;
use crate::mix::command::FadeCommand;
use crate::mix::controls::{GainTarget, VoiceControls};
use crate::mix::emitter::{Arrival, Emitter};
use crate::mix::latest::Stamp;
use crate::mix::packed::PackedCells;
use crate::mix::routing::Placement;
use crate::mix::voice::{ActiveVoice, Environment};
use crate::stream::transport::LoopRegion;

/// Where the voice is.
#[derive(Clone, Copy)]
pub(super) struct Spatial {
    emitter: Emitter,
    /// The gain by distance and cone. It is 1 for a voice with no position.
    pub distance_gain: f32,
    /// The version of the scene that the gain and the Doppler shift were found in.
    scene_version: u64,
    pan: Option<f32>,
}

impl Spatial {
    pub(super) fn new(controls: &VoiceControls, pan: Option<f32>) -> Self {
        let emitter = Emitter { motion: controls.packed.motion.get(), shape: controls.shape.get() };
        Self { emitter, distance_gain: 1.0, scene_version: 0, pan }
    }

    /// Takes a move up to `limit`. Returns whether there was one, or a change in the scene.
    #[inline]
    pub(super) fn take_motion(
        &mut self,
        cells: &PackedCells,
        env: &Environment,
        limit: Stamp,
    ) -> bool {
        let motion = cells.motion.take(limit).inspect(|&motion| self.emitter.motion = motion);
        motion.is_some() || self.scene_version != env.scene_version
    }

    /// Finds the gain and the Doppler shift anew, if the voice has a position.
    #[inline]
    pub(super) fn arrive(&mut self, env: &Environment) -> Option<Arrival> {
        self.scene_version = env.scene_version;
        self.emitter.arrival(&env.scene).inspect(|arrival| self.distance_gain = arrival.gain)
    }
}

impl ActiveVoice {
    /// Applies the values that were set up to `limit`, and what has changed in `env`. A sleeping
    /// voice that has only moved stays asleep.
    #[inline]
    pub(in crate::mix) fn take_settings(&mut self, env: &Environment, limit: Stamp) {
        if self.reporter.status.controls.packed.changes.take(limit) {
            self.take_changes(env, limit);
        }
        self.take_motion(env, limit);
        self.follow_group(env);
        if self.is_coasting() && !self.is_silent(env.now, &env.groups) {
            self.wake(env.now);
        }
    }

    fn take_changes(&mut self, env: &Environment, limit: Stamp) {
        let status = Arc::clone(&self.reporter.status);
        self.wake(env.now);
        // A pause decides whether a change is ramped, so it keeps its place among the changes.
        if let Some(stamp) = status.controls.is_paused.waiting(limit) {
            self.take_values(&status.controls, env, stamp);
            self.take_motion(env, stamp);
            self.follow_group(env);
            self.life.is_paused =
                status.controls.is_paused.take(stamp).unwrap_or(self.life.is_paused);
            self.update_pause(env.now);
        }
        self.take_values(&status.controls, env, limit);
    }

    fn take_values(&mut self, controls: &VoiceControls, env: &Environment, limit: Stamp) {
        let (now, declick) = (env.now, self.declick_frames(env.now));
        let stems =
            controls.stem_gains.iter().enumerate().map(|(stem, it)| (GainTarget::Stem(stem), it));
        for (target, control) in stems.chain([(GainTarget::Volume, &controls.volume)]) {
            if let Some(gain) = control.set.take(limit) {
                self.fade(FadeCommand::To { target, gain, frames: None }, now);
            }
        }
        if let Some(is_muted) = controls.is_muted.take(limit) {
            self.gains.unmuted.retarget((!is_muted).into(), now, declick);
        }
        if let Some(pan) = controls.pan.take(limit) {
            self.spatial.pan = Some(pan);
            self.update_pan(env, declick);
        }
        if let Some(shape) = controls.shape.take(limit) {
            self.spatial.emitter.shape = shape;
            self.update_space(env);
        }
        if let Some(pitch) = controls.pitch.take(limit) {
            self.pitch.own = pitch;
            self.update_pitch(now);
        }
        for pass in Pass::BOTH {
            if let Some(hz) = controls.cutoffs[pass as usize].take(limit) {
                self.filters.set(pass, hz, now, self.is_heard(now));
            }
        }
        self.priority = controls.priority.take(limit).unwrap_or(self.priority);
        self.is_metered = controls.is_metered.take(limit).unwrap_or(self.is_metered);
        self.take_playback(controls, limit);
    }

    /// Takes the values that change which samples are played.
    fn take_playback(&mut self, controls: &VoiceControls, limit: Stamp) {
        if let Some(passes) = controls.passes.take(limit) {
            self.input.splice(|splicer| splicer.set_passes(passes));
        }
        if let Some(loop_points) = controls.loop_points.take(limit) {
            self.input.splice(|it| it.set_region(LoopRegion { loop_points, ..it.region() }));
        }
        for (index, variable) in (0..).zip(&controls.variables) {
            variable.take(limit).inspect(|&value| self.input.splicer.set_variable(index, value));
        }
    }

    #[inline]
    fn take_motion(&mut self, env: &Environment, limit: Stamp) {
        if self.spatial.take_motion(&self.reporter.status.controls.packed, env, limit) {
            self.update_space(env);
        }
    }

    /// Finds a 3D voice's gain, pitch and direction anew.
    #[inline]
    pub(super) fn update_space(&mut self, env: &Environment) {
        let old_gain = self.spatial.distance_gain;
        let Some(arrival) = self.spatial.arrive(env) else { return };
        if arrival.doppler != self.pitch.doppler {
            self.set_doppler(arrival.doppler, env.now);
        }
        // Finding the direction is most of the cost, so it waits until the voice can be heard.
        let is_out_of_range = self.is_coasting() && old_gain == 0.0 && arrival.gain == 0.0;
        if self.gains.has_place(env.now) && !is_out_of_range {
            self.update_pan(env, self.declick_frames(env.now));
        }
    }

    /// Ramps the gains at the speakers to the voice's place, over `frames`.
    pub(super) fn update_pan(&mut self, env: &Environment, frames: u64) {
        let Spatial { emitter, distance_gain, pan, .. } = &self.spatial;
        let placement = match emitter.direction_gains(&env.scene, self.panner.speakers) {
            Some(gains) => Placement::Point(gains.map(|gain| gain * distance_gain)),
            None => Placement::Panned(*pan),
        };
        self.panner.update(placement, env.now, frames);
    }

    /// Glides to the product of the voice's pitch and its groups'. At 0 it pauses instead.
    pub(super) fn update_pitch(&mut self, now: u64) {
        self.pitch.retarget(now, self.declick_frames(now));
        self.publish_speed(now);
        self.update_pause(now);
    }
}
