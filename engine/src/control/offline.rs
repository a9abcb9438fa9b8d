//! Renders one sound as fast as possible, with the same renderer that feeds a device.

use crate::base::error::Result;
use crate::control::config::Config;
use crate::control::engine::Engine;
use crate::control::play::Play;
use crate::control::voice::Voice;
use crate::mix::renderer::{MAX_EVENTS, Renderer};
use crate::mix::speakers::Speakers;
use crate::sound::handle::Sound;

const MAX_BLOCK_FRAMES: f64 = 4096.0;

/// Renders a sound a block at a time, decoding on every core. To get events, take them from the
/// [`engine`](Self::engine) after each block.
///
/// It waits for the disk, so any thread but the audio thread may use it.
pub struct Offline {
    engine: Engine,
    renderer: Renderer,
    voice: Voice,
    frames: Option<u64>,
    block: Vec<f32>,
}

impl Offline {
    /// Plays `sound` on an engine of its own.
    ///
    /// # Errors
    /// As [`Engine::new`] and [`Engine::play`]. With an [end fade](Play::end_fade), also as
    /// [`Sound::scan`].
    pub fn new(sound: &Sound, play: Play, config: Config) -> Result<Self> {
        let play = play.or_defaults(sound);
        // All startpoints may be on one sample, so the queue must hold whole passes of the loop.
        let events_per_pass = sound.startpoints.len() + 1;
        let events = MAX_EVENTS.max(4 * events_per_pass);
        let (engine, renderer) = Engine::new(Config { events, ..config.decode_on_every_core() })?;
        // The end fade is placed from the track's length, which the bank may overstate.
        if play.end_fade_frames > 0 {
            sound.scan()?;
        }
        let playback = play.playback(sound, engine.rate(), engine.0.config.resampler)?;
        let frames = playback.frames_to_end(sound);
        // A very short loop gets short blocks, so that the events of one block always fit.
        let pass_samples =
            playback.region.range().map_or(f64::INFINITY, |it| (it.end - it.start) as f64);
        let pass_frames = pass_samples / playback.conversion.ratio(playback.pitch);
        let passes = events as f64 / 2.0 / events_per_pass as f64;
        let block_frames = (pass_frames * passes).clamp(1.0, MAX_BLOCK_FRAMES) as usize;
        let block = vec![0.0; block_frames * engine.speakers().channels()];
        Ok(Self { voice: engine.play(sound, play)?, engine, renderer, frames, block })
    }

    /// Renders the [raw](Play::raw) channels of `sound`, interleaved, at the sound's own rate.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn raw(sound: &Sound, play: Play) -> Result<Self> {
        Self::new(
            sound,
            play.raw(),
            Config::new(sound.rate()).speakers(Speakers::Raw(sound.channels())),
        )
    }

    /// The output frames to expect, or `None` if there is no end. Fewer come if the track's data
    /// ends early. Call [`Sound::scan`] beforehand to make the number exact.
    pub fn frames(&self) -> Option<u64> {
        self.frames
    }

    /// Renders the next output frames, interleaved. Returns `None` after the last.
    ///
    /// # Errors
    /// A failed read, or the fault that stopped a sequence.
    pub fn next_block(&mut self) -> Result<Option<&[f32]>> {
        if self.voice.is_finished() {
            return Ok(None);
        }
        let (start, channels) = (self.renderer.now(), self.engine.speakers().channels());
        self.renderer.prepare(self.block.len() / channels)?;
        self.renderer.render(&mut self.block);
        let Some(end) = self.voice.end_frame() else { return Ok(Some(&self.block)) };
        if let Some(cause) = self.engine.0.queue.lock().failure_of(self.voice.id()) {
            return Err(cause);
        }
        Ok((end > start).then(|| &self.block[..(end - start) as usize * channels]))
    }

    /// The engine, which has the events and the peak level.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The voice, which takes commands between blocks.
    pub fn voice(&self) -> &Voice {
        &self.voice
    }
}
