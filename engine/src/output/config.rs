//! A player's requested settings, and the mix format that is agreed with the device.

use std::time::Duration;

use crate::control::config::Config;
use crate::dsp::resample::Resampler;
use crate::mix::speakers::Speakers;

/// Where a [`Player`](crate::Player) sends its sound.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// The system's default.
    #[default]
    Default,
    /// The one of [`devices`](crate::devices) with this id or name; failing that, the only one
    /// whose id or name contains this, in any case; failing that, on Linux, the ALSA device of this
    /// name, such as `plug:dmix` or `hw:0,0`.
    Named(String),
    /// Discards the sound, in real time. Needs no sound card.
    Null,
}

impl From<&str> for Device {
    /// Reads a user's setting: `default`, `null`, or a device's id or name.
    fn from(name: &str) -> Self {
        match name {
            "" | "default" => Self::Default,
            "null" => Self::Null,
            _ => Self::Named(name.into()),
        }
    }
}

/// A sound card that can be opened.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The name to show to a user. Several devices may share one.
    pub name: String,
    /// For [`Device::Named`], and to keep in a settings file.
    pub id: String,
    /// Whether [`Device::Default`] means this one.
    pub is_default: bool,
    /// The default channel count.
    pub channels: usize,
    /// The default sample rate in Hz.
    pub rate: u32,
}

/// How to open a [`Player`](crate::Player). What is left unset is the device's own choice.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct PlayerConfig {
    pub(super) device: Device,
    pub(super) rate: Option<u32>,
    pub(super) preferred_rate: Option<u32>,
    pub(super) speakers: Option<Speakers>,
    pub(super) buffer_frames: Option<u32>,
    resampler: Option<Resampler>,
    voices: Option<usize>,
}

impl PlayerConfig {
    /// The default device, with its default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Plays on this device.
    pub fn device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// Mixes at this rate in Hz, and fails if the device does not take it.
    pub fn rate(self, rate: u32) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// Mixes at this rate in Hz if the device takes it. [`rate`](Self::rate) overrides it. On macOS
    /// it is ignored, because it would change the device's rate for every program.
    pub fn preferred_rate(self, rate: u32) -> Self {
        Self { preferred_rate: Some(rate), ..self }
    }

    /// Mixes for these speakers, and fails if the device has too few.
    pub fn speakers(self, speakers: Speakers) -> Self {
        Self { speakers: Some(speakers), ..self }
    }

    /// Sets the device's buffer size in frames, from 16 to 65,536; the nearest supported size is
    /// used. The default is 10 ms. A command is heard about four buffers later. A larger buffer
    /// prevents underruns on a busy machine.
    pub fn buffer_frames(self, frames: u32) -> Self {
        Self { buffer_frames: Some(frames), ..self }
    }

    /// As [`Config::resampler`].
    pub fn resampler(self, resampler: Resampler) -> Self {
        Self { resampler: Some(resampler), ..self }
    }

    /// As [`Config::voices`].
    pub fn voices(self, voices: usize) -> Self {
        Self { voices: Some(voices), ..self }
    }

    pub(super) fn buffer_frames_at(&self, rate: u32) -> u32 {
        self.buffer_frames.unwrap_or(rate.div_ceil(100))
    }

    pub(super) fn for_engine(&self, mix_format: MixFormat) -> Config {
        let mut config = Config::new(mix_format.rate).speakers(mix_format.speakers);
        if let Some(resampler) = self.resampler {
            config = config.resampler(resampler);
        }
        if let Some(voices) = self.voices {
            config = config.voices(voices);
        }
        config
    }
}

/// The format of the mix. It is agreed with the first device, and any later device must accept it.
#[derive(Debug, Clone, Copy)]
pub(super) struct MixFormat {
    pub rate: u32,
    pub speakers: Speakers,
    pub buffer_frames: u32,
}

impl MixFormat {
    pub fn duration_of(self, frames: usize) -> Duration {
        Duration::from_secs(frames as u64) / self.rate
    }

    pub fn buffer_duration(self) -> Duration {
        self.duration_of(self.buffer_frames as usize)
    }
}
