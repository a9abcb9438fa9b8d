//! A group's latest samples and spectrum, for pictures.

use std::f32::consts::TAU;
use std::fmt;
use std::sync::Arc;

use realfft::RealFftPlanner;

use crate::base::error::Result;
use crate::base::ring::SampleRing;
use crate::base::{limits, valid};
use crate::mix::clock::OutputClock;

/// The most frames that can be read at once.
const MAX_FRAMES: u64 = 16_384;
/// The picture follows what is heard, as far as this behind what has been rendered.
const MAX_DELAY_FRAMES: u64 = 32_768;
/// The rest is left to the audio thread, which may write on during a read.
pub(super) const RING_FRAMES: usize = 65_536;

/// Reads what a [group](crate::Group::monitor) is playing. It takes no lock, and the audio thread
/// never waits for it. Any thread but the audio thread may use it.
pub struct Monitor {
    /// The outer `Arc` counts the group's monitors. Together they hold one reference to the ring.
    #[expect(clippy::redundant_allocation, reason = "the two counts mean different things")]
    ring: Arc<Arc<SampleRing>>,
    clock: OutputClock,
    planner: RealFftPlanner<f32>,
}

impl Monitor {
    #[expect(clippy::redundant_allocation, reason = "as for the field")]
    pub(super) fn new(ring: Arc<Arc<SampleRing>>, clock: OutputClock) -> Self {
        Self { ring, clock, planner: RealFftPlanner::new() }
    }

    /// Fills `out` with one output channel's latest samples, the oldest first. The last is the one
    /// that is being [heard](crate::Engine::audible_frame). Before the monitor began there is silence.
    ///
    /// # Errors
    /// [`Error::NoSuchIndex`](crate::Error::NoSuchIndex) for a channel that the output lacks, and
    /// [`Error::Limit`](crate::Error::Limit) for more than 16,384 samples.
    pub fn samples(&self, channel: usize, out: &mut [f32]) -> Result<()> {
        valid::index("the output", "channel", channel, self.ring.channels())?;
        limits::require("the number of samples", out.len() as u64, 0..=MAX_FRAMES)?;
        let rendered = self.ring.end();
        let end =
            self.clock.heard(rendered).clamp(rendered.saturating_sub(MAX_DELAY_FRAMES), rendered);
        let (before, latest) = out.split_at_mut((out.len() as u64).saturating_sub(end) as usize);
        before.fill(0.0);
        self.ring.read(channel, end - latest.len() as u64, latest);
        Ok(())
    }

    /// Fills `out` with the spectrum of twice as many [`samples`](Self::samples), under a Hann
    /// window. Bin `k` is at `k * rate / (2 * out.len())` Hz, and a full-scale sine there gives 1.
    ///
    /// # Errors
    /// [`Error::NoSuchIndex`](crate::Error::NoSuchIndex) for a channel that the output lacks, and
    /// [`Error::Limit`](crate::Error::Limit) unless there are 1 to 8,192 bins.
    pub fn spectrum(&mut self, channel: usize, out: &mut [f32]) -> Result<()> {
        limits::require("the number of bins", out.len() as u64, 1..=MAX_FRAMES / 2)?;
        let fft = self.planner.plan_fft_forward(2 * out.len());
        let (mut samples, mut bins) = (fft.make_input_vec(), fft.make_output_vec());
        self.samples(channel, &mut samples)?;
        let frames = samples.len() as f32;
        for (index, sample) in samples.iter_mut().enumerate() {
            // Scaled for the window's mean of 1/2, and for the half of a sine that is mirrored.
            *sample *= (1.0 - libm::cosf(TAU * index as f32 / frames)) * 2.0 / frames;
        }
        fft.process(&mut samples, &mut bins).expect("the plan made both buffers");
        out.iter_mut().zip(bins).for_each(|(level, bin)| *level = bin.norm_sqr().sqrt());
        // A constant has no mirror image.
        out[0] /= 2.0;
        Ok(())
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").field("channels", &self.ring.channels()).finish()
    }
}
