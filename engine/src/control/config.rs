//! What is fixed for the life of an engine.

use crate::base::error::Result;
use crate::base::limits;
use crate::base::limits::MAX_CHANNELS;
use crate::dsp::resample::Resampler;
use crate::mix::renderer::MAX_EVENTS;
use crate::mix::speakers::Speakers;

const MAX_VOICES: u64 = 65_536;

/// Who reads ahead of streamed voices.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Loading {
    /// The engine's own loader threads.
    Threads,
    /// The host, through [`Engine::load`](crate::Engine::load).
    Host,
    /// [`Renderer::prepare`](crate::Renderer::prepare), which also decodes on every core.
    Prepare,
}

/// The settings for [`Engine::new`](crate::Engine::new). The default is 48,000 Hz.
#[derive(Debug, Clone)]
#[must_use]
pub struct Config {
    pub(super) rate: u32,
    pub(super) speakers: Speakers,
    pub(super) resampler: Resampler,
    pub(super) voices: usize,
    pub(super) loading: Loading,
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
            loading: Loading::Threads,
            events: MAX_EVENTS,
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
        Self { loading: Loading::Prepare, ..self }
    }

    /// The engine starts no thread. Sounds in memory play as usual; for streamed sounds and far seeks
    /// in sequences, call [`Engine::load`](crate::Engine::load) several times a second.
    pub fn without_threads(self) -> Self {
        Self { loading: Loading::Host, ..self }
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
