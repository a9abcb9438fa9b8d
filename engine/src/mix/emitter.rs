//! A sound in 3D space: how loud it arrives, at what pitch, and from where.

use std::f32::consts::FRAC_PI_2;

use crate::base::error::Result;
use crate::base::valid;
use crate::dsp::pan::constant_power;
use crate::dsp::rolloff::Rolloff;
use crate::mix::latest::{Words, words};
use crate::mix::space::{Listener, Scene, Vector, dot, length};
use crate::mix::speakers::{SpeakerGains, Speakers};

const SOUND_METRES_PER_SECOND: f32 = 340.0;
/// Speeds are limited to this fraction of the speed of sound, at which the shift is infinite.
const MAX_MACH: f32 = 15.0 / 16.0;

/// Makes a sound louder in the direction that it [points](crate::Voice::set_direction). Between the
/// two angles the gain changes linearly.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Cone {
    /// The whole width of the cone within which the sound is at full volume, from 0 to 360.
    pub inside_degrees: f32,
    /// The whole width of the cone beyond which it has `outside_gain`, up to 360.
    pub outside_degrees: f32,
    /// From 0 to 1.
    pub outside_gain: f32,
}

impl Cone {
    /// A cone with these angles.
    pub fn new(inside_degrees: f32, outside_degrees: f32, outside_gain: f32) -> Self {
        Self { inside_degrees, outside_degrees, outside_gain }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        let inside = valid::within("a cone's inside angle", self.inside_degrees, 0.0..=360.0)?;
        let outside =
            valid::within("a cone's outside angle", self.outside_degrees, inside..=360.0)?;
        Ok(Self::new(
            inside,
            outside,
            valid::within("a cone's outside gain", self.outside_gain, 0.0..=1.0)?,
        ))
    }

    /// The gain at the angle from the cone's axis that has this `cosine`.
    fn gain(&self, cosine: f32) -> f32 {
        let degrees = 2.0 * libm::acosf(cosine.clamp(-1.0, 1.0)).to_degrees();
        if degrees <= self.inside_degrees {
            return 1.0;
        }
        let beyond = (degrees - self.inside_degrees) / (self.outside_degrees - self.inside_degrees);
        1.0 + (self.outside_gain - 1.0) * beyond.min(1.0)
    }
}

impl Default for Cone {
    /// As loud in every direction.
    fn default() -> Self {
        Self::new(360.0, 360.0, 1.0)
    }
}

/// The part of an emitter that a game changes in every video frame.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Motion {
    /// `None` while the voice is not placed in space.
    pub position: Option<Vector>,
    pub velocity: Vector,
    /// The axis of the cone. While it is zero the cone has no effect.
    pub direction: Vector,
}

words!(
    Motion,
    10,
    |Motion { position, velocity: [vx, vy, vz], direction: [dx, dy, dz] }| {
        let [x, y, z] = position.unwrap_or_default();
        [position.is_some().into(), x, y, z, vx, vy, vz, dx, dy, dz].to_words()
    },
    |words| {
        let [is_placed, x, y, z, vx, vy, vz, dx, dy, dz] = Words::from_words(words);
        let position = (is_placed != 0.0).then_some([x, y, z]);
        Self { position, velocity: [vx, vy, vz], direction: [dx, dy, dz] }
    }
);

/// How an emitter's sound spreads.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shape {
    /// The minimum and the maximum.
    pub distances: [f32; 2],
    pub rolloff: Rolloff,
    pub cone: Cone,
    /// The motion is measured from the listener's head, and along its axes.
    pub is_head_relative: bool,
}

words!(
    Shape,
    7,
    |Shape { distances: [min, max], rolloff, cone, is_head_relative }| {
        let Cone { inside_degrees: inside, outside_degrees: outside, outside_gain: gain } = cone;
        let is_linear = rolloff == Rolloff::Linear;
        [min, max, is_linear.into(), inside, outside, gain, is_head_relative.into()].to_words()
    },
    |words| {
        let [min, max, is_linear, inside, outside, gain, is_relative] = Words::from_words(words);
        Self {
            distances: [min, max],
            rolloff: if is_linear != 0.0 { Rolloff::Linear } else { Rolloff::Inverse },
            cone: Cone::new(inside, outside, gain),
            is_head_relative: is_relative != 0.0,
        }
    }
);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Emitter {
    pub motion: Motion,
    pub shape: Shape,
}

/// What the way to the listener does to a sound.
#[derive(Debug, Clone, Copy)]
pub(super) struct Arrival {
    pub gain: f32,
    /// Multiplies the pitch.
    pub doppler: f32,
}

impl Emitter {
    /// `None` if the voice has no position.
    #[inline(always)]
    pub(super) fn arrival(&self, scene: &Scene) -> Option<Arrival> {
        let (listener, offset) = self.offset(scene)?;
        let (Motion { velocity, direction, .. }, shape) = (self.motion, &self.shape);
        let distance = length(offset);
        let mut gain = shape.rolloff.gain(distance, shape.distances, scene.space.rolloff_scale);
        // A source at the listener, or one whose coordinates overflow, has no direction.
        let away = |vector| Some(dot(vector, offset) / distance).filter(|it| it.is_finite());
        if shape.cone.outside_gain < 1.0 {
            let cosine = away(direction).map(|away| -away / length(direction));
            gain *= cosine.filter(|it| it.is_finite()).map_or(1.0, |it| shape.cone.gain(it));
        }
        if [velocity, listener.velocity] == [[0.0; 3]; 2] {
            return Some(Arrival { gain, doppler: 1.0 });
        }
        let scale =
            scene.space.doppler_scale / (SOUND_METRES_PER_SECOND * scene.space.units_per_metre);
        // A scale that overflows gives NaN with a speed of 0.
        let mach = |velocity| {
            let mach = away(velocity).map(|speed| speed * scale).filter(|it| !it.is_nan());
            mach.map_or(0.0, |it| it.clamp(-MAX_MACH, MAX_MACH))
        };
        Some(Arrival { gain, doppler: (1.0 + mach(listener.velocity)) / (1.0 + mach(velocity)) })
    }

    /// The speaker gains of a point source in this direction. `None` if the voice has no position.
    pub(super) fn direction_gains(
        &self,
        scene: &Scene,
        speakers: Speakers,
    ) -> Option<SpeakerGains> {
        let (listener, offset) = self.offset(scene)?;
        let along = |axis: Vector| dot(offset, axis) / length(axis);
        let angle = libm::atan2f(along(scene.space.right_of(&listener)), along(listener.forward));
        // A source with no direction is heard straight ahead.
        Some(pan(if angle.is_finite() && offset != [0.0; 3] { angle } else { 0.0 }, speakers))
    }

    /// The listener in the emitter's coordinates, and the way from there to the emitter.
    #[inline]
    fn offset(&self, scene: &Scene) -> Option<(Listener, Vector)> {
        let position = self.motion.position?;
        let listener =
            if self.shape.is_head_relative { scene.space.origin() } else { scene.listener };
        Some((listener, [0, 1, 2].map(|axis| position[axis] - listener.position[axis])))
    }
}

/// Constant-power gains for a source at `angle` radians to the right of straight ahead.
fn pan(angle: f32, speakers: Speakers) -> SpeakerGains {
    let mut gains = SpeakerGains::default();
    // Each speaker's channel and degrees, clockwise from behind.
    let ring: &[(usize, f32)] = match speakers {
        Speakers::Quad => &[(2, -135.0), (0, -45.0), (1, 45.0), (3, 135.0)],
        Speakers::Surround51 => &[(4, -135.0), (0, -45.0), (2, 0.0), (1, 45.0), (5, 135.0)],
        Speakers::Surround71 => {
            &[(4, -135.0), (6, -90.0), (0, -45.0), (2, 0.0), (1, 45.0), (7, 90.0), (5, 135.0)]
        }
        Speakers::Stereo => {
            gains[..2].copy_from_slice(&constant_power(libm::sinf(angle)));
            return gains;
        }
        Speakers::Mono | Speakers::Raw(_) => return [1.0; 8],
    };
    let degrees = angle.to_degrees();
    let after = ring.partition_point(|&(_, place)| place <= degrees);
    let (from, to) = (ring[(after + ring.len() - 1) % ring.len()], ring[after % ring.len()]);
    let fraction = (degrees - from.1).rem_euclid(360.0) / (to.1 - from.1).rem_euclid(360.0);
    (gains[to.0], gains[from.0]) = libm::sincosf(fraction * FRAC_PI_2);
    gains
}
