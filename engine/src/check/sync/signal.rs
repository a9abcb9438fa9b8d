//! A stem or a source as the one channel that is compared, decoded a piece at a time.

use crate::base::error::Result;
use crate::check::sync::fold::Fold;
use crate::control::config::Config;
use crate::control::offline::Offline;
use crate::control::play::Play;
use crate::mix::speakers::Speakers;
use crate::sound::handle::Sound;
use crate::sound::looping::Looping;

/// A low-pass filter, which is 30 dB down at 16 kHz of 44.1. An encoder drops what lies above.
const TREBLE_CUT: [f32; 5] = [0.0625, 0.25, 0.375, 0.25, 0.0625];
/// The samples by which the filter shortens a signal.
const FILTER_LOSS: usize = TREBLE_CUT.len() - 1;

/// One or two channels of a sound, folded into one, resampled and without their treble. The
/// engine's resampler has no delay, so a lag stays exact.
#[derive(Clone, Copy)]
pub(super) struct Signal<'a> {
    sound: &'a Sound,
    channels: &'a [usize],
    fold: Fold,
    rate: u32,
    pitch: f32,
}

impl<'a> Signal<'a> {
    pub(super) fn new(sound: &'a Sound, channels: &'a [usize], fold: Fold, rate: u32) -> Self {
        Self { sound, channels, fold, rate, pitch: 1.0 }
    }

    /// The sound at `stretch` times its own length.
    pub(super) fn stretched(self, stretch: f64) -> Self {
        Self { pitch: stretch.recip() as f32, ..self }
    }

    /// The sound's stored samples in each sample of the signal.
    pub(super) fn step(&self) -> f64 {
        f64::from(self.sound.rate()) * f64::from(self.pitch) / f64::from(self.rate)
    }

    pub(super) fn len(&self) -> u64 {
        self.len_from(0)
    }

    fn len_from(&self, stored_sample: u64) -> u64 {
        let stored = self.sound.samples().unwrap_or(0).saturating_sub(stored_sample);
        ((stored as f64 / self.step()) as u64).saturating_sub(FILTER_LOSS as u64)
    }

    pub(super) fn reader(&self, stored_sample: u64) -> Result<Reader<'a>> {
        let left = self.len_from(stored_sample);
        let play = Play::new().raw().looping(Looping::Off).pitch(self.pitch).seek(stored_sample);
        let config = Config::new(self.rate).speakers(Speakers::Raw(self.sound.channels()));
        let offline = (left > 0).then(|| Offline::new(self.sound, play, config)).transpose()?;
        Ok(Reader { signal: *self, offline, unfiltered: Vec::new(), left, peak: 0.0 })
    }

    /// `len` samples from the stored sample nearest to `start`. What lies outside is silence.
    pub(super) fn excerpt(&self, start: f64, len: usize) -> Result<Vec<f32>> {
        let mut samples = vec![0.0; len];
        let before = (-start).round().clamp(0.0, len as f64) as usize;
        self.reader((start * self.step()).round() as u64)?.fill(&mut samples[before..])?;
        Ok(samples)
    }
}

/// Reads a [`Signal`] forwards.
pub(super) struct Reader<'a> {
    signal: Signal<'a>,
    offline: Option<Offline>,
    unfiltered: Vec<f32>,
    left: u64,
    /// The largest sample so far, treble included.
    pub peak: f32,
}

impl Reader<'_> {
    /// Gives the next samples, and silence after the last.
    pub(super) fn fill(&mut self, mut out: &mut [f32]) -> Result<()> {
        while !out.is_empty() && self.left > 0 {
            let ready = self.unfiltered.len().saturating_sub(FILTER_LOSS).min(out.len());
            let (part, rest) = out.split_at_mut(self.left.min(ready as u64) as usize);
            for (sample, around) in part.iter_mut().zip(self.unfiltered.windows(TREBLE_CUT.len())) {
                *sample = around.iter().zip(TREBLE_CUT).map(|(a, b)| a * b).sum();
            }
            self.unfiltered.drain(..part.len());
            self.left -= part.len() as u64;
            if part.is_empty() {
                self.decode()?;
            }
            out = rest;
        }
        out.fill(0.0);
        Ok(())
    }

    fn decode(&mut self) -> Result<()> {
        let Signal { sound, channels, fold, .. } = self.signal;
        let block = self.offline.as_mut().map(Offline::next_block).transpose()?.flatten();
        let Some(block) = block else {
            self.left = 0;
            return Ok(());
        };
        let (left, right) = (channels[0], channels.get(1));
        let frames = block.chunks_exact(sound.channels());
        self.unfiltered.extend(frames.map(|it| fold.apply((it[left], right.map(|&n| it[n])))));
        self.peak = self.unfiltered.iter().fold(self.peak, |peak, it| peak.max(it.abs()));
        Ok(())
    }
}
