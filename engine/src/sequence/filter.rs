//! A note's low-pass filter and its biquad.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use crate::sequence::{FRAME_SAMPLES, RATE_HZ};

/// Cutoffs about a third of an octave apart. No formula reproduces their rounding.
const LOW_PASS_HZ: [u16; 23] = [
    80, 100, 128, 160, 200, 256, 320, 400, 500, 640, 800, 1000, 1280, 1600, 2000, 2560, 3200, 4000,
    5120, 6400, 8000, 10_240, 12_800,
];

/// The filter settings of a track.
#[derive(Debug, Clone, Copy)]
pub(super) struct FilterSettings {
    pub low_pass: u8,
    pub biquad_kind: u8,
    pub biquad_strength: u8,
}

/// `y = b0 x + b1 x1 + b2 x2 - a1 y1 - a2 y2`
#[derive(Debug, Clone, Copy)]
pub(super) struct Coefficients {
    b: [f32; 3],
    a: [f32; 2],
}

impl FilterSettings {
    /// The filters in series, where they are on.
    pub(super) fn filters(self) -> [Option<Coefficients>; 2] {
        [self.one_pole(), self.biquad()]
    }

    fn one_pole(self) -> Option<Coefficients> {
        let openness = f32::from(self.low_pass) / 64.0;
        if openness >= 0.9 {
            return None;
        }
        let hz = *LOW_PASS_HZ.get((30.0 * (openness - 0.135_614_38)) as usize)?;
        let q = 2.0 - libm::cos(f64::from(TAU) * f64::from(hz) / f64::from(RATE_HZ));
        let pole = (q - (q * q - 1.0).sqrt()) as f32;
        Some(Coefficients { b: [1.0 - pole, 0.0, 0.0], a: [-pole, 0.0] })
    }

    /// The console's coefficients are tables with no known formula. These are textbook filters that
    /// likewise go from barely audible to strong.
    fn biquad(self) -> Option<Coefficients> {
        if self.biquad_strength == 0 {
            return None;
        }
        let strength = f32::from(self.biquad_strength.min(127)) / 127.0;
        let between = |weak: f32, strong: f32| weak * libm::powf(strong / weak, strength);
        let (hz, q) = match self.biquad_kind {
            1 => (between(14_000.0, 250.0), FRAC_1_SQRT_2),
            2 => (between(40.0, 6_000.0), FRAC_1_SQRT_2),
            kind @ 3..=5 => (f32::from(512_u16 << (kind - 3)), between(0.05, 2.0)),
            _ => return None,
        };
        let (sin, cos) = libm::sincosf(TAU * hz / RATE_HZ as f32);
        let alpha = sin / (2.0 * q);
        let b = match self.biquad_kind {
            1 => [0.5, 1.0, 0.5].map(|tap| tap * (1.0 - cos)),
            2 => [0.5, -1.0, 0.5].map(|tap| tap * (1.0 + cos)),
            _ => [alpha, 0.0, -alpha],
        };
        let scale = |tap: f32| tap / (1.0 + alpha);
        Some(Coefficients { b: b.map(scale), a: [-2.0 * cos, 1.0 - alpha].map(scale) })
    }
}

/// The last two inputs and outputs of one filter on one channel.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct BiquadState {
    x: [f32; 2],
    y: [f32; 2],
}

impl BiquadState {
    /// The state after a constant input of `sample`, so that enabling the filter does not click.
    pub(super) fn resting_at(sample: f32) -> Self {
        Self { x: [sample; 2], y: [sample; 2] }
    }

    pub(super) fn run(
        &mut self,
        Coefficients { b, a }: Coefficients,
        samples: &mut [f32; FRAME_SAMPLES],
    ) {
        let Self { mut x, mut y } = *self;
        for sample in samples {
            let output = b[0] * *sample + b[1] * x[0] + b[2] * x[1] - a[1] * y[1] - a[0] * y[0];
            (x, y) = ([*sample, x[0]], [output, y[0]]);
            *sample = output;
        }
        // A decay through silence would end in denormals, which are slow.
        *self = Self { x, y: y.map(|y| if y.abs() < 1e-10 { 0.0 } else { y }) };
    }
}
