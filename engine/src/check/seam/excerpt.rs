//! What is heard around a loop's wrap.

use std::iter::zip;
use std::ops::Range;
use std::rc::Rc;

use crate::base::error::Result;
use crate::check::report::CloseUp;
use crate::control::offline::Offline;
use crate::control::play::Play;
use crate::format::info::Audio;
use crate::sound::handle::Sound;
use crate::sound::looping::Looping;
use crate::sound::streaming::Streaming;

/// Some channels of a sound, from before a wrap to as far after it.
pub(in crate::check) struct Excerpt {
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
        let play = Play::new().seek(start);
        Ok(Self { decoder_lag, ..Self::around(sound, audio, play, side as u64, side)? })
    }

    /// The same as FMOD streams it, around the wrap that comes `after_samples`. It plays from
    /// sample 0, since a seek may land elsewhere and so move the seam.
    pub(in crate::check) fn render_as_fmod(
        sound: &Sound,
        audio: Audio,
        after_samples: u64,
        side: usize,
    ) -> Result<Self> {
        Self::around(sound, audio, Play::new().streaming(Streaming::Fmod), after_samples, side)
    }

    /// Keeps `side` samples on each side of the output frame `wrap`. What is not played is silence.
    fn around(sound: &Sound, audio: Audio, play: Play, wrap: u64, side: usize) -> Result<Self> {
        let (points, count) = (audio.loop_points, sound.channels());
        let play = play.loop_points(points).looping(Looping::Forever).duration(wrap + side as u64);
        let mut offline = Offline::raw(sound, play)?;
        let (mut channels, mut place) =
            (vec![vec![0.0; 2 * side]; count], side as i64 - wrap as i64);
        while let Some(block) = offline.next_block()? {
            for frame in block.chunks_exact(count) {
                if let Ok(place) = usize::try_from(place) {
                    zip(&mut channels, frame).for_each(|(kept, &sample)| kept[place] = sample);
                }
                place += 1;
            }
        }
        let (channels, loop_samples) =
            (channels.into_iter().map(Rc::new).collect(), (points.end + 1 - points.start) as usize);
        Ok(Self { channels, rate: audio.rate, wrap: side, decoder_lag: 0, loop_samples })
    }

    pub(in crate::check) fn close_up(&self, channels: &[usize], side: usize) -> CloseUp {
        let cut = |&it: &usize| self.channels[it][self.wrap - side..self.wrap + side].to_vec();
        CloseUp { channels: channels.iter().map(cut).collect(), wrap: side }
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
