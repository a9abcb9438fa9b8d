//! What is heard around a loop's wrap.

use std::ops::Range;
use std::rc::Rc;

use crate::base::error::Result;
use crate::control::offline::Offline;
use crate::control::play::Play;
use crate::control::playback::Looping;
use crate::format::info::Audio;
use crate::sound::handle::Sound;

/// Some channels of a sound, from before a wrap to as far after it.
pub(super) struct Excerpt {
    pub channels: Vec<Rc<Vec<f32>>>,
    pub rate: u32,
    /// The first sample after the wrap.
    pub wrap: usize,
    /// How long after the wrap the join may be heard, if a decoder runs on across it.
    pub decoder_lag: usize,
    pub loop_samples: usize,
}

impl Excerpt {
    /// Plays `sound` with the loop of `audio`, for `side` samples on each side of a wrap.
    pub(super) fn render(
        sound: &Sound,
        audio: Audio,
        side: usize,
        decoder_lag: usize,
    ) -> Result<Self> {
        let points = audio.loop_points;
        let loop_samples = (points.end + 1 - points.start) as usize;
        let start = points.start + (side.next_multiple_of(loop_samples) - side) as u64;
        let play = Play::new().loop_points(points).looping(Looping::Forever).seek(start);
        let mut offline = Offline::raw(sound, play.duration(2 * side as u64))?;
        let mut channels =
            Vec::from_iter((0..sound.channels()).map(|_| Vec::with_capacity(2 * side)));
        while let Some(block) = offline.next_block()? {
            for (index, samples) in channels.iter_mut().enumerate() {
                samples.extend(block.iter().skip(index).step_by(sound.channels()));
            }
        }
        channels.iter_mut().for_each(|samples| samples.resize(2 * side, 0.0));
        let channels = channels.into_iter().map(Rc::new).collect();
        Ok(Self { channels, rate: audio.rate, wrap: side, decoder_lag, loop_samples })
    }

    pub(super) fn pick(&self, channels: &[usize]) -> Self {
        Self { channels: channels.iter().map(|&n| self.channels[n].clone()).collect(), ..*self }
    }

    pub(super) fn len(&self) -> usize {
        2 * self.wrap
    }

    /// At least 1.
    pub(super) fn samples_in_ms(&self, ms: f64) -> usize {
        ((ms * f64::from(self.rate) / 1000.0).round() as usize).max(1)
    }

    /// The mean square of the part of `range` that is there.
    pub(super) fn power(&self, range: Range<usize>) -> f64 {
        let range = range.start.min(self.len())..range.end.min(self.len());
        let samples = self.channels.iter().flat_map(|samples| &samples[range.clone()]);
        let sum: f64 = samples.map(|&sample| f64::from(sample).powi(2)).sum();
        sum / (range.len() * self.channels.len()).max(1) as f64
    }
}
