//! What is fixed for the life of an engine.

use crate::Result;
use crate::format::limits;
use crate::mix::{EVENTS, MAX_CHANNELS, Resampler, Speakers};

const MAX_VOICES: u64 = 65_536;

/// The settings for [`Engine::new`](crate::Engine::new). The default is 48,000 Hz.
#[derive(Debug, Clone)]
#[must_use]
pub struct Config {
    pub(super) rate: u32,
    pub(super) speakers: Speakers,
    pub(super) resampler: Resampler,
    pub(super) voices: usize,
    pub(super) is_offline: bool,
    /// How many events may wait for the game.
    pub(super) events: usize,
}

impl Config {
    /// Stereo at `rate` Hz, with 256 voices and the sinc resampler.
    pub fn new(rate: u32) -> Self {
        Self {
            rate,
            speakers: Speakers::Stereo,
            resampler: Resampler::Sinc,
            voices: 256,
            is_offline: false,
            events: EVENTS,
        }
    }

    /// What an output frame's samples are for.
    pub fn speakers(self, speakers: Speakers) -> Self {
        Self { speakers, ..self }
    }

    /// For the voices whose rate or pitch needs one.
    pub fn resampler(self, resampler: Resampler) -> Self {
        Self { resampler, ..self }
    }

    /// How many may play at once before one is stolen.
    pub fn voices(self, voices: usize) -> Self {
        Self { voices, ..self }
    }

    /// For offline renders of a few long voices: [`prepare`](crate::Renderer::prepare) has MPEG
    /// decoded ahead on every core, to the same samples. No loader thread is started, so a streamed
    /// sound plays only if `prepare` is called.
    pub fn decode_on_every_core(self) -> Self {
        Self { is_offline: true, ..self }
    }

    pub(super) fn require_valid(&self) -> Result<()> {
        limits::require("the output's sample rate", self.rate.into(), limits::RATE_HZ)?;
        limits::require(
            "the number of output channels",
            self.speakers.channels() as u64,
            1..=MAX_CHANNELS as u64,
        )?;
        limits::require("the number of voices", self.voices as u64, 1..=MAX_VOICES)
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::new(48_000)
    }
}
