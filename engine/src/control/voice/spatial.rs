//! A voice in 3D space. All of these settings take effect once the voice has a position.

use crate::base::error::Result;
use crate::base::valid;
use crate::control::scene::prepared_velocity;
use crate::control::voice::Voice;
use crate::dsp::rolloff::Rolloff;
use crate::mix::emitter::{Cone, Motion, Shape};

impl Voice {
    /// Moves the voice in 3D space. To move it in its track, use [`seek`](Self::seek).
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for a coordinate that is not finite.
    pub fn set_position(&self, position: [f32; 3]) -> Result<()> {
        let position = Some(valid::vector("a position", position)?);
        self.change_motion(|motion| Motion { position, ..motion })
    }

    /// Its position in 3D space, if it has one.
    pub fn position(&self) -> Option<[f32; 3]> {
        self.packed.motion.get().position
    }

    /// Sets its velocity in units a second, for the Doppler shift. It does not move the voice. A
    /// source that nears a still listener at `v` is pitched by `340 / (340 - v)`.
    ///
    /// # Errors
    /// As [`set_position`](Self::set_position).
    pub fn set_velocity(&self, velocity: [f32; 3]) -> Result<()> {
        let velocity = prepared_velocity(velocity)?;
        self.change_motion(|motion| Motion { velocity, ..motion })
    }

    /// Its velocity.
    pub fn velocity(&self) -> [f32; 3] {
        self.packed.motion.get().velocity
    }

    /// Points its [cone](Self::set_cone). The length does not matter. While it is zero, as at first,
    /// the cone has no effect.
    ///
    /// # Errors
    /// As [`set_position`](Self::set_position).
    pub fn set_direction(&self, direction: [f32; 3]) -> Result<()> {
        let direction = valid::vector("a direction", direction)?;
        self.change_motion(|motion| Motion { direction, ..motion })
    }

    /// The direction that its cone points in.
    pub fn direction(&self) -> [f32; 3] {
        self.packed.motion.get().direction
    }

    /// Makes it quieter away from its [direction](Self::set_direction).
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) for a value outside the range that [`Cone`] gives.
    pub fn set_cone(&self, cone: Cone) -> Result<()> {
        let cone = cone.checked()?;
        self.change_shape(|shape| Shape { cone, ..shape })
    }

    /// Its cone.
    pub fn cone(&self) -> Cone {
        self.controls().shape.get().cone
    }

    /// Changes its [distances](crate::Play::distances).
    ///
    /// # Errors
    /// [`Error::Invalid`](crate::Error::Invalid) unless `min` is from 0 to `max`, and `max` is finite.
    pub fn set_distances(&self, min: f32, max: f32) -> Result<()> {
        let distances = valid::distances([min, max])?;
        self.change_shape(|shape| Shape { distances, ..shape })
    }

    /// Its minimum and maximum distance.
    pub fn distances(&self) -> (f32, f32) {
        self.controls().shape.get().distances.into()
    }

    /// Changes how it gets quieter with distance.
    pub fn set_rolloff(&self, rolloff: Rolloff) -> Result<()> {
        self.change_shape(|shape| Shape { rolloff, ..shape })
    }

    /// How it gets quieter with distance.
    pub fn rolloff(&self) -> Rolloff {
        self.controls().shape.get().rolloff
    }

    /// Makes it [move with the listener](crate::Play::head_relative), or puts it back in the world.
    pub fn set_head_relative(&self, is_head_relative: bool) -> Result<()> {
        self.change_shape(|shape| Shape { is_head_relative, ..shape })
    }

    /// Whether it moves with the listener.
    pub fn is_head_relative(&self) -> bool {
        self.controls().shape.get().is_head_relative
    }

    fn change_motion(&self, change: impl FnOnce(Motion) -> Motion) -> Result<()> {
        let (_only_writer, cell) = (self.packed.motion_writer.lock(), &self.packed.motion);
        self.require_unfinished()?;
        // It is not noted among the voice's changes, which would wake a sleeping voice.
        self.engine.0.queue.status.stamps.set(cell, change(cell.get()), None);
        Ok(())
    }

    fn change_shape(&self, change: impl FnOnce(Shape) -> Shape) -> Result<()> {
        let (settings, cell) = (self.state.settings.lock(), &self.controls().shape);
        self.set_locked(&settings, cell, change(cell.get()))
    }
}
