//! The engine's listener and 3D space.

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::valid;
use crate::control::engine::Engine;
use crate::dsp::resample::build_doppler_filters;
use crate::mix::space::{Listener, Space, Vector};

/// Checks a velocity, and gets the resampler ready for its Doppler shift.
pub(super) fn prepared_velocity(velocity: Vector) -> Result<Vector> {
    if valid::vector("a velocity", velocity)? != [0.0; 3] {
        build_doppler_filters();
    }
    Ok(velocity)
}

impl Engine {
    /// Moves the listener, which sets the pan, volume and Doppler shift of every voice that has a
    /// position.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the position or the velocity is not finite, or if `forward` and `up` are
    /// zero or parallel. [`Error::Finished`] if the engine [is closed](Self::is_closed).
    pub fn set_listener(&self, listener: Listener) -> Result<()> {
        self.change_listener(|_| listener)
    }

    /// Changes part of the listener, with no other thread's change in between. `change` must not
    /// call the engine.
    ///
    /// # Errors
    /// As [`set_listener`](Self::set_listener).
    pub fn change_listener(&self, change: impl FnOnce(Listener) -> Listener) -> Result<()> {
        let mut settings = self.0.settings.lock();
        let listener = change(self.listener());
        valid::vector("a listener's position", listener.position)?;
        prepared_velocity(listener.velocity)?;
        if !listener.is_oriented() {
            let problem = "a listener needs a forward and an up that point different ways";
            return Err(Error::invalid(InvalidKind::OutOfRange, problem));
        }
        settings.has_listener = true;
        self.0.set(&settings, &self.0.controls().listener, listener)
    }

    /// The listener, as last set.
    pub fn listener(&self) -> Listener {
        self.0.controls().listener.get()
    }

    /// Sets the units and axes of the 3D space, and the strength of its roll-off and Doppler shift.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a scale that is negative or not finite, or for 0 units to a metre.
    /// [`Error::Finished`] if the engine [is closed](Self::is_closed).
    pub fn set_space(&self, space: Space) -> Result<()> {
        if !(space.units_per_metre.is_normal() && space.units_per_metre > 0.0) {
            let problem =
                format!("the units to a metre must be above 0, not {}", space.units_per_metre);
            return Err(Error::invalid(InvalidKind::OutOfRange, problem));
        }
        let space = space
            .rolloff_scale(valid::amount("the roll-off scale", space.rolloff_scale)?)
            .doppler_scale(valid::amount("the Doppler scale", space.doppler_scale)?);
        let (settings, controls) = (self.0.settings.lock(), self.0.controls());
        if !settings.has_listener {
            self.0.set(&settings, &controls.listener, space.origin())?;
        }
        self.0.set(&settings, &controls.space, space)
    }

    /// The 3D space, as last set.
    pub fn space(&self) -> Space {
        self.0.controls().space.get()
    }
}
