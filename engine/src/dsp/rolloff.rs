//! How a sound gets quieter with distance.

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

impl Rolloff {
    /// The gain at `distance`. As in FMOD, `scale` multiplies the distance beyond the minimum, and
    /// only for the inverse law.
    pub(crate) fn gain(self, distance: f32, [min, max]: [f32; 2], scale: f32) -> f32 {
        let distance = distance.min(max);
        match self {
            _ if distance <= min => 1.0,
            Self::Inverse if scale == 0.0 => 1.0,
            Self::Inverse if scale == 1.0 => min / distance,
            Self::Inverse => min / (min + scale * (distance - min)).max(f32::MIN_POSITIVE),
            Self::Linear => (max - distance) / (max - min),
        }
    }
}
