//! Sounds in three dimensions: how loud they are at a distance, and where they come from.

use std::f32::consts::FRAC_PI_2;

use crate::dsp::pan::constant_power;
use crate::mix::speakers::{SpeakerGains, Speakers};

type Vector = [f32; 3];

/// The point that 3D sounds are heard from. As in FMOD, x is to the right, y is up and z is ahead.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Listener {
    /// The listener's position.
    pub position: [f32; 3],
    /// The direction that the listener faces. Its length does not matter.
    pub forward: [f32; 3],
    /// The listener's upward direction, at right angles to `forward`. Its length does not matter.
    pub up: [f32; 3],
}

impl Listener {
    /// A listener at `position` that faces `forward`.
    pub fn new(position: [f32; 3], forward: [f32; 3], up: [f32; 3]) -> Self {
        Self { position, forward, up }
    }

    /// Whether the position is finite and the two directions give an orientation.
    pub(crate) fn is_valid(&self) -> bool {
        self.position.iter().all(|x| x.is_finite()) && length(self.right()).is_normal()
    }

    fn right(&self) -> Vector {
        let ([ux, uy, uz], [fx, fy, fz]) = (self.up, self.forward);
        [uy * fz - uz * fy, uz * fx - ux * fz, ux * fy - uy * fx]
    }
}

impl Default for Listener {
    /// At the origin, facing along z.
    fn default() -> Self {
        Self::new([0.0; 3], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0])
    }
}

/// How a sound gets quieter between its minimum and maximum distance.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rolloff {
    /// By half for each doubling of the distance, as in the open air.
    #[default]
    Inverse,
    /// Linearly, to silence at the maximum distance.
    Linear,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Emitter {
    /// `None` while the voice is not placed in space.
    pub position: Option<Vector>,
    pub min_distance: f32,
    pub max_distance: f32,
    pub rolloff: Rolloff,
}

impl Emitter {
    /// The speaker gains of a point source at this position. `None` if the voice has no position.
    pub(super) fn speaker_gains(
        &self,
        listener: &Listener,
        speakers: Speakers,
    ) -> Option<SpeakerGains> {
        let position = self.position?;
        let offset = [0, 1, 2].map(|axis| position[axis] - listener.position[axis]);
        let along = |axis: Vector| dot(offset, axis) / length(axis);
        let angle = libm::atan2f(along(listener.right()), along(listener.forward));
        // A source at the listener, or one whose coordinates overflow, is heard straight ahead.
        let angle = if angle.is_finite() && offset != [0.0; 3] { angle } else { 0.0 };
        Some(pan(angle, speakers).map(|gain| gain * self.gain(length(offset))))
    }

    fn gain(&self, distance: f32) -> f32 {
        let (min, max) = (self.min_distance, self.max_distance);
        let distance = distance.min(max);
        match self.rolloff {
            _ if distance <= min => 1.0,
            Rolloff::Inverse => min / distance,
            Rolloff::Linear => (max - distance) / (max - min),
        }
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

fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn length(vector: Vector) -> f32 {
    dot(vector, vector).sqrt()
}
