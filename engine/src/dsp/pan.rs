//! Pan laws: FMOD's, and the Wii's nine curves and two ways of panning a stereo wave.

use std::f32::consts::FRAC_PI_2;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum PanLaw {
    #[default]
    Fmod,
    Wii(WiiPan),
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct WiiPan {
    pub mode: PanMode,
    /// The pan curve, 0 to 8. Any other value acts as 0.
    pub curve: u8,
}

/// How the Wii pans a stereo wave.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum PanMode {
    /// As two mono sources, one to each side of the pan.
    #[default]
    Dual,
    /// Each channel stays on its side.
    Balance,
}

/// The left and right gains of a mono source, as FMOD pans it.
pub(crate) fn constant_power(pan: f32) -> [f32; 2] {
    [1.0 - pan, 1.0 + pan].map(|share| (share / 2.0).sqrt())
}

impl WiiPan {
    /// The left and right gains of a mono source at `pan`, which is limited to -1 to 1.
    pub(crate) fn mono(self, pan: f32) -> [f32; 2] {
        let x = ((pan.clamp(-1.0, 1.0) + 1.0) * 128.0).round() / 256.0;
        [self.gain(1.0 - x), self.gain(x)]
    }

    /// The left and right gains of each channel of a stereo source.
    pub(crate) fn stereo(self, pan: f32) -> [[f32; 2]; 2] {
        let pan = pan.clamp(-1.0, 1.0);
        match self.mode {
            PanMode::Dual => [self.mono(pan - 1.0), self.mono(pan + 1.0)],
            PanMode::Balance => {
                let [left, right] = self.mono(pan);
                [[left, 0.0], [0.0, right]]
            }
        }
    }

    /// One speaker's gain. `nearness` is 1 for a source panned fully to this speaker, and 0 for one
    /// panned fully to the other.
    fn gain(self, nearness: f32) -> f32 {
        let curve = if self.curve <= 8 { self.curve } else { 0 };
        let law = |nearness: f32| match curve / 3 {
            0 => nearness.sqrt(),
            1 => libm::sinf(nearness * FRAC_PI_2),
            _ => nearness,
        };
        match curve % 3 {
            0 => law(nearness),
            1 => law(nearness) / law(0.5),
            _ => (law(nearness) / law(0.5)).min(1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

    use super::*;

    #[test]
    fn each_curve_has_its_gains_at_the_centre_halfway_and_at_the_side() {
        let expected = [
            [FRAC_1_SQRT_2, 0.5, 1.0],
            [1.0, FRAC_1_SQRT_2, SQRT_2],
            [1.0, FRAC_1_SQRT_2, 1.0],
            [FRAC_1_SQRT_2, 0.382_683, 1.0],
            [1.0, 0.541_196, SQRT_2],
            [1.0, 0.541_196, 1.0],
            [0.5, 0.25, 1.0],
            [1.0, 0.5, 2.0],
            [1.0, 0.5, 1.0],
            [FRAC_1_SQRT_2, 0.5, 1.0],
        ];
        for (curve, expected) in (0..).zip(expected) {
            let law = WiiPan { curve, ..WiiPan::default() };
            for (pan, expected) in [0.0, 0.5, -1.0].into_iter().zip(expected) {
                assert!((law.mono(pan)[0] - expected).abs() < 1e-6, "curve {curve} at {pan}");
            }
            assert_eq!(law.mono(-3.0)[1], 0.0);
        }
    }

    #[test]
    fn dual_passes_a_centred_pair_at_unity_and_balance_lowers_it() {
        let law = |mode| WiiPan { mode, curve: 0 };
        assert_eq!(law(PanMode::Dual).stereo(0.0), [[1.0, 0.0], [0.0, 1.0]]);
        assert_eq!(law(PanMode::Dual).stereo(1.0), [[FRAC_1_SQRT_2; 2], [0.0, 1.0]]);
        assert_eq!(law(PanMode::Balance).stereo(0.0), [[FRAC_1_SQRT_2, 0.0], [0.0, FRAC_1_SQRT_2]]);
        assert_eq!(law(PanMode::Balance).stereo(1.0), [[0.0, 0.0], [0.0, 1.0]]);
    }
}
