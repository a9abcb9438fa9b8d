//! Conceals a gap in the loaded bytes, so that neither end of the gap clicks.

use crate::base::planes::Planes;

/// A gap has no audio to fade out, so the last sample is held, and multiplied by this for each
/// missing sample.
const DECAY: f32 = 31.0 / 32.0;
/// Half a 16-bit step.
const INAUDIBLE: f32 = 1.0 / 65_536.0;
const RECOVERY_SAMPLES: usize = 64;

pub(super) struct Concealer {
    /// Each channel's last sample. During a recovery it stays at the gap's last sample.
    held: Box<[f32]>,
    recovery_left: usize,
}

impl Concealer {
    pub(super) fn new(channels: usize) -> Self {
        Self { held: vec![0.0; channels].into(), recovery_left: 0 }
    }

    /// Clears the held samples, so that a gap from here on is silent.
    pub(super) fn clear(&mut self) {
        self.held.fill(0.0);
    }

    /// Fills a gap with the decaying held samples.
    pub(super) fn fill(&mut self, gap: &mut Planes) {
        for (channel, held) in gap.each().zip(&mut self.held) {
            channel.fill_with(|| {
                *held = if held.abs() < INAUDIBLE { 0.0 } else { *held * DECAY };
                *held
            });
        }
        self.recovery_left = RECOVERY_SAMPLES;
    }

    /// Holds the last of `samples`, which were read successfully. After a gap it also fades them
    /// in.
    pub(super) fn process(&mut self, samples: &mut Planes) {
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
