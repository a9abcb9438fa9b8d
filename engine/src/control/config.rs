//! The settings that are fixed for the life of an engine.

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

/// The settings for [`Engine::new`](crate::Engine::new). The default is 48,000 Hz. The setters
/// cannot fail, because `new` checks the values. Any thread may use it.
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

    /// Sets the output's speaker layout.
    pub fn speakers(self, speakers: Speakers) -> Self {
        Self { speakers, ..self }
    }

    /// Sets the resampler, which a voice uses when its rate or pitch differs from the output's.
    pub fn resampler(self, resampler: Resampler) -> Self {
        Self { resampler, ..self }
    }

    /// Sets how many voices may play at once, from 1 to 65,536. Playing one more steals a voice.
    pub fn voices(self, voices: usize) -> Self {
        Self { voices, ..self }
    }

    /// Makes [`prepare`](crate::Renderer::prepare) decode MPEG ahead on every core, which suits
    /// offline renders of a few long voices. The samples are the same. No loader thread is started,
    /// so streamed sounds and far seeks in sequences work only if `prepare` is called.
    pub fn decode_on_every_core(self) -> Self {
        Self { loading: Loading::Prepare, ..self }
    }

    /// Makes the engine start no thread. Sounds in memory play as usual; for streamed sounds and
    /// far seeks in sequences, call [`Engine::load`](crate::Engine::load) several times a second.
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
