//! The 3D space that sounds are placed in, and the listener who hears them.

use crate::mix::latest::{Words, words};

pub(crate) type Vector = [f32; 3];

/// The point that 3D sounds are heard from. As in FMOD, x is to the right, y is up and z is ahead,
/// unless the space is [right-handed](Space::right_handed).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Listener {
    /// The listener's position.
    pub position: [f32; 3],
    /// The direction that the listener faces. Its length does not matter.
    pub forward: [f32; 3],
    /// The listener's upward direction, at right angles to `forward`. Its length does not matter.
    pub up: [f32; 3],
    /// In units a second, for the Doppler shift.
    pub velocity: [f32; 3],
}

impl Listener {
    /// A listener at rest at `position` that faces `forward`.
    pub fn new(position: [f32; 3], forward: [f32; 3], up: [f32; 3]) -> Self {
        Self { position, forward, up, velocity: [0.0; 3] }
    }

    /// Sets the listener's velocity.
    #[must_use]
    pub fn velocity(self, velocity: [f32; 3]) -> Self {
        Self { velocity, ..self }
    }

    /// Whether the two directions give an orientation.
    pub(crate) fn is_oriented(&self) -> bool {
        length(cross(self.up, self.forward)).is_normal()
    }
}

impl Default for Listener {
    /// At the origin, facing along z.
    fn default() -> Self {
        Space::default().origin()
    }
}

words!(Listener, 12, |it| bytemuck::cast([it.position, it.forward, it.up, it.velocity]), |words| {
    let [position, forward, up, velocity] = bytemuck::cast(words);
    Self { position, forward, up, velocity }
});

/// The units and axes of a game's world, and how strongly distance and speed are heard.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Space {
    /// How many of the game's units make a metre. Sound travels 340 m a second. It affects only the
    /// Doppler shift, since a sound's distances are in the game's units. The default is 1.
    pub units_per_metre: f32,
    /// How fast the [inverse](crate::Rolloff::Inverse) roll-off falls: 1 as in the open air, 0 not
    /// at all.
    pub rolloff_scale: f32,
    /// Multiplies every speed: 1 is true to life, and 0 turns the Doppler shift off.
    pub doppler_scale: f32,
    /// Whether z points backwards when x is to the right and y is up, as in OpenGL.
    pub is_right_handed: bool,
}

impl Space {
    /// FMOD's defaults: left-handed, in metres, and true to life.
    pub fn new() -> Self {
        Self {
            units_per_metre: 1.0,
            rolloff_scale: 1.0,
            doppler_scale: 1.0,
            is_right_handed: false,
        }
    }

    /// Sets how many units make a metre.
    pub fn units_per_metre(self, units_per_metre: f32) -> Self {
        Self { units_per_metre, ..self }
    }

    /// Sets how fast the inverse roll-off falls.
    pub fn rolloff_scale(self, rolloff_scale: f32) -> Self {
        Self { rolloff_scale, ..self }
    }

    /// Sets how strong the Doppler shift is.
    pub fn doppler_scale(self, doppler_scale: f32) -> Self {
        Self { doppler_scale, ..self }
    }

    /// Makes the axes right-handed.
    pub fn right_handed(self) -> Self {
        Self { is_right_handed: true, ..self }
    }

    /// A listener at the origin, with x to the right and y up.
    pub(crate) fn origin(&self) -> Listener {
        Listener::new([0.0; 3], [0.0, 0.0, self.handedness()], [0.0, 1.0, 0.0])
    }

    /// The direction to the right of `listener`.
    pub(super) fn right_of(&self, listener: &Listener) -> Vector {
        cross(listener.up, listener.forward).map(|x| x * self.handedness())
    }

    fn handedness(&self) -> f32 {
        if self.is_right_handed { -1.0 } else { 1.0 }
    }
}

impl Default for Space {
    fn default() -> Self {
        Self::new()
    }
}

words!(
    Space,
    4,
    |it| [it.units_per_metre, it.rolloff_scale, it.doppler_scale, it.is_right_handed.into()]
        .to_words(),
    |words| {
        let [units_per_metre, rolloff_scale, doppler_scale, hand] = Words::from_words(words);
        Self { units_per_metre, rolloff_scale, doppler_scale, is_right_handed: hand != 0.0 }
    }
);

/// All that a 3D voice is heard against.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Scene {
    pub listener: Listener,
    pub space: Space,
}

pub(super) fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn length(vector: Vector) -> f32 {
    dot(vector, vector).sqrt()
}

fn cross([ax, ay, az]: Vector, [bx, by, bz]: Vector) -> Vector {
    [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx]
}
