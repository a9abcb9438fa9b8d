//! A voice's volume, pan and stems.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::valid;
use crate::control::voice::Voice;
use crate::mix::command::{FadeCommand, VoiceCommand};
use crate::mix::controls::GainTarget;

impl Voice {
    /// Sets its volume, which overrides the track's own. 1 is unity.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a volume outside 0 to [`MAX_GAIN`](crate::MAX_GAIN).
    pub fn set_volume(&self, volume: f32) -> Result<()> {
        self.set_gain(GainTarget::Volume, volume)
    }

    /// Ramps its volume linearly.
    ///
    /// # Errors
    /// As [`set_volume`](Self::set_volume).
    pub fn fade(&self, volume: f32, time: Duration) -> Result<()> {
        self.fade_gain(None, GainTarget::Volume, volume, time)
    }

    /// A [`fade`](Self::fade) that begins on this output frame.
    ///
    /// # Errors
    /// As [`set_volume`](Self::set_volume) and [`stop_at`](Self::stop_at).
    pub fn fade_at(&self, frame: u64, volume: f32, time: Duration) -> Result<()> {
        self.fade_gain(Some(frame), GainTarget::Volume, volume, time)
    }

    /// Its own volume. Once a fade has begun, it is the fade's target.
    pub fn volume(&self) -> f32 {
        self.controls().volume.target()
    }

    /// Silences it, or undoes that. It keeps its time and its volume.
    pub fn set_muted(&self, is_muted: bool) -> Result<()> {
        self.set(&self.controls().is_muted, is_muted)
    }

    /// Whether the voice itself is muted.
    pub fn is_muted(&self) -> bool {
        self.controls().is_muted.get()
    }

    /// Its gain by volume, loudest stem, groups, distance and cone together. This is what decides
    /// which voices are [real](crate::Engine::set_real_voices).
    pub fn audibility(&self) -> f32 {
        let group_level = self.group().map_or(0.0, |group| group.slot.level());
        self.controls().level(&self.engine.0.controls().scene()) * group_level
    }

    /// The number of its stems.
    pub fn stems(&self) -> usize {
        self.controls().stem_gains.len()
    }

    /// Sets one stem's gain. A stem at 0 is not decoded.
    ///
    /// # Errors
    /// [`Error::NoSuchIndex`] for a stem that the sound lacks, and [`Error::Invalid`] for a gain
    /// outside 0 to [`MAX_GAIN`](crate::MAX_GAIN).
    pub fn set_stem_gain(&self, stem: usize, gain: f32) -> Result<()> {
        self.set_gain(self.stem(stem)?, gain)
    }

    /// Ramps one stem's gain linearly.
    ///
    /// # Errors
    /// As [`set_stem_gain`](Self::set_stem_gain).
    pub fn fade_stem(&self, stem: usize, gain: f32, time: Duration) -> Result<()> {
        self.fade_gain(None, self.stem(stem)?, gain, time)
    }

    /// A [`fade_stem`](Self::fade_stem) that begins on this output frame.
    ///
    /// # Errors
    /// As [`set_stem_gain`](Self::set_stem_gain) and [`stop_at`](Self::stop_at).
    pub fn fade_stem_at(&self, frame: u64, stem: usize, gain: f32, time: Duration) -> Result<()> {
        self.fade_gain(Some(frame), self.stem(stem)?, gain, time)
    }

    /// One stem's gain. Once a fade has begun, it is the fade's target.
    ///
    /// # Errors
    /// [`Error::NoSuchIndex`] for a stem that the sound lacks.
    pub fn stem_gain(&self, stem: usize) -> Result<f32> {
        Ok(self.controls().gain(self.stem(stem)?).target())
    }

    /// Each stem's largest sample since the last call, after that stem's gain. Metering starts with
    /// the first call, which returns zeros. A metered voice is decoded even at a volume of 0.
    pub fn take_stem_peaks(&self) -> Vec<f32> {
        if !self.controls().is_metered.get() {
            // A voice that has ended has nothing more to meter.
            let _ = self.set(&self.controls().is_metered, true);
        }
        let peaks = self.state.status.stem_peak_bits.iter();
        peaks.map(|bits| f32::from_bits(bits.swap(0, Relaxed))).collect()
    }

    /// Sets its pan, from -1 (left) to 1. It has no effect on a surround track.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a pan outside that range, or if the voice has a 3D position, which
    /// decides its pan.
    pub fn set_pan(&self, pan: f32) -> Result<()> {
        self.require_unfinished()?;
        if self.position().is_some() {
            let problem = "the voice has a position in 3D, which decides its pan";
            return Err(Error::invalid(InvalidKind::WrongKind, problem));
        }
        self.set(&self.controls().pan, valid::pan(pan)?)
    }

    /// Its pan: at first the play's, or else its first track's.
    pub fn pan(&self) -> f32 {
        self.controls().pan.get()
    }

    fn stem(&self, stem: usize) -> Result<GainTarget> {
        valid::index("the sound", "stem", stem, self.stems()).map(|()| GainTarget::Stem(stem))
    }

    fn set_gain(&self, target: GainTarget, gain: f32) -> Result<()> {
        let (gain, control) = (valid::gain(gain)?, self.controls().gain(target));
        let settings = self.state.settings.lock();
        self.set_locked(&settings, &control.set, gain).map(|()| control.set_target(gain))
    }

    /// Begins a fade on `frame`, or else now.
    fn fade_gain(
        &self,
        frame: Option<u64>,
        target: GainTarget,
        gain: f32,
        time: Duration,
    ) -> Result<()> {
        let gain = valid::gain(gain)?;
        let fade = FadeCommand::To { target, gain, frames: Some(self.engine.fade_frames(time)) };
        if let Some(frame) = frame {
            return self.schedule(frame, fade);
        }
        let _in_order = self.state.settings.lock();
        self.send(VoiceCommand::Fade(None, fade))
            .map(|()| self.controls().gain(target).set_target(gain))
    }
}
