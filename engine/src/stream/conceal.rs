//! Goes into a gap in the bytes, and comes out of it, without a click.

use crate::base::planes::Planes;

/// There is nothing to fade out in a gap, so the last sample falls by this with each that is missing.
const DECAY: f32 = 31.0 / 32.0;
/// Half a 16-bit step.
const INAUDIBLE: f32 = 1.0 / 65_536.0;
const RECOVERY_SAMPLES: usize = 64;

pub(super) struct Concealer {
    /// For each channel, the last sample; during a recovery, the last of the gap.
    held: Box<[f32]>,
    recovery_left: usize,
}

impl Concealer {
    pub(super) fn new(channels: usize) -> Self {
        Self { held: vec![0.0; channels].into(), recovery_left: 0 }
    }

    /// What comes next comes out of silence.
    pub(super) fn forget(&mut self) {
        self.held.fill(0.0);
    }

    /// Stands in for samples that could not be read.
    pub(super) fn fill(&mut self, gap: &mut Planes) {
        for (channel, held) in gap.each().zip(&mut self.held) {
            channel.fill_with(|| {
                *held = if held.abs() < INAUDIBLE { 0.0 } else { *held * DECAY };
                *held
            });
        }
        self.recovery_left = RECOVERY_SAMPLES;
    }

    /// Takes note of samples that could, and blends them in after a gap.
    pub(super) fn pass(&mut self, samples: &mut Planes) {
        let left = self.recovery_left;
        self.recovery_left = left.saturating_sub(samples.len());
        for (channel, held) in samples.each().zip(&mut self.held) {
            for (sample, still_left) in channel.iter_mut().zip((0..left).rev()) {
                *sample += (*held - *sample) * (still_left as f32 / RECOVERY_SAMPLES as f32);
            }
            if self.recovery_left == 0 {
                *held = channel.last().copied().unwrap_or(*held);
            }
        }
    }
}
