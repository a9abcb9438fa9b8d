//! The handle that plays sounds.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::base::error::{Error, InvalidKind, Result};
use crate::control::config::{Config, Loading};
use crate::control::group_slot::GroupSlot;
use crate::control::queue::CommandQueue;
use crate::control::shared::{EngineShared, RendererShare};
use crate::dsp::simd;
use crate::mix::DECLICK_FRAMES;
use crate::mix::clock::OutputClock;
use crate::mix::command::VoiceCommand;
use crate::mix::event::Event;
use crate::mix::message::Command;
use crate::mix::renderer::{Renderer, RendererSetup};
use crate::mix::speakers::Speakers;
use crate::mix::status::EngineStatus;
use crate::sound::handle::Sound;

/// Plays sounds, by sending commands to a [`Renderer`]. Clones share one engine and compare equal.
///
/// Any thread but the audio thread may call it. No call waits for the audio thread, and only
/// [`load`](Self::load) waits for the disk.
///
/// Dropping the last of an engine's handles and its renderer ends its loader threads, and waits for
/// any read that they have begun. After that the engine calls none of the host's readers.
#[derive(Clone)]
pub struct Engine(pub(super) Arc<EngineShared>);

/// What an engine has counted since it was made.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The voices that are playing, paused or waiting now.
    pub voices: usize,
    /// Those of them that were being decoded and mixed at the end of the last render.
    pub real_voices: usize,
    /// Output frames for which a voice was silent because its bytes were late, summed over the
    /// voices.
    pub starved_frames: u64,
    /// Events that were dropped because 8,192 were already waiting.
    pub lost_events: u64,
    /// The largest sample of the mix. Above 1 an output clips, unless there is a
    /// [limiter](crate::Group::set_limiter).
    pub peak: f32,
}

impl Engine {
    /// Makes an engine with no device, and the renderer for the caller to drive.
    ///
    /// # Errors
    /// [`Error::Limit`] if the rate, the number of output channels or the number of voices is out
    /// of range.
    pub fn new(config: Config) -> Result<(Self, Renderer)> {
        config.require_valid()?;
        simd::detect();
        let Config { rate, speakers, voices, events, loading, .. } = config;
        let (status, clock) = (Arc::new(EngineStatus::default()), OutputClock::new(rate));
        let decodes_ahead = loading == Loading::Prepare;
        let master = GroupSlot::master();
        let setup = RendererSetup {
            rate,
            speakers,
            voices,
            events,
            decodes_ahead,
            clock: clock.clone(),
            master: Arc::clone(&master.controls),
        };
        let (mut renderer, rings) = Renderer::new(setup, Arc::clone(&status));
        let queue = CommandQueue::new(rings, status);
        let shared = Arc::new(EngineShared::new(config, clock, master, queue));
        renderer.keep_alive(Box::new(RendererShare(Arc::clone(&shared))));
        Ok((Self(shared), renderer))
    }

    /// Whether its renderer has been dropped, after which every command fails with
    /// [`Error::Finished`].
    pub fn is_closed(&self) -> bool {
        self.0.queue.status.is_closed.load(Relaxed)
    }

    /// For an engine [without threads](Config::without_threads): does one bounded step of reading
    /// ahead, and returns whether more is waiting. It waits for the disk, so never call it from the
    /// audio thread.
    pub fn load(&self) -> bool {
        self.0.load()
    }

    /// Decodes and mixes only `count` voices: the most important, and among those the most audible.
    /// The others are *virtual*. They keep their time, loops and events, and come back on the right
    /// sample with a ramp of 128 frames. The choice is made after each change, and every 1,024
    /// frames. A voice that is silent is virtual at any count.
    ///
    /// Virtual voices count against [`Config::voices`]. From this call on, it is the least audible
    /// voice that is [stolen](Self::play).
    ///
    /// # Errors
    /// [`Error::Finished`] if the engine [is closed](Self::is_closed).
    pub fn set_real_voices(&self, count: usize) -> Result<()> {
        let count = count.try_into().unwrap_or(u32::MAX);
        self.0.set(&self.0.settings.lock(), &self.0.controls().real_voices, Some(count))
    }

    /// The limit on real voices, if one has been set.
    pub fn real_voices(&self) -> Option<usize> {
        self.0.controls().real_voices.get().map(|count| count as usize)
    }

    /// Stops every voice of `sound` or of a clone of it, as FMOD does when a sound is released.
    ///
    /// # Errors
    /// [`Error::Finished`] if the engine [is closed](Self::is_closed).
    pub fn stop_sound(&self, sound: &Sound) -> Result<()> {
        let mut state = self.0.queue.reserve(0)?;
        // Newest first, because stopping a voice starts the one that follows it.
        for id in state.voices.ids(|slot| slot.state.sound == *sound).into_iter().rev() {
            state.push_stop(&[id], Command::Voice(id, VoiceCommand::Stop));
        }
        Ok(())
    }

    /// Output frames per second.
    pub fn rate(&self) -> u32 {
        self.0.config.rate
    }

    /// The output's speaker layout.
    pub fn speakers(&self) -> Speakers {
        self.0.config.speakers
    }

    /// The nearest number of output frames to `time`.
    pub fn frames(&self, time: Duration) -> u64 {
        (time.as_secs_f64() * f64::from(self.rate())).round() as u64
    }

    /// The time that `frames` output frames last.
    pub fn time_of(&self, frames: u64) -> Duration {
        Duration::from_secs(frames) / self.rate()
    }

    /// The engine's clock: the number of the next frame to be rendered. On a device the clock keeps
    /// moving, so schedule a little after this frame.
    pub fn now(&self) -> u64 {
        self.0.queue.status.now()
    }

    /// The clock at the speakers: how many frames have been heard. It never runs backwards.
    pub fn audible_frame(&self) -> u64 {
        self.0.clock.heard(self.now())
    }

    /// Takes the oldest event. Events come in the order of their frames.
    pub fn next_event(&self) -> Option<Event> {
        self.0.queue.lock().next_event(u64::MAX)
    }

    /// Like [`next_event`](Self::next_event), but holds each event back until its frame is heard,
    /// so that a game can act in time with the sound. Device events are not held back, because
    /// nothing is heard while a device is lost.
    pub fn next_heard_event(&self) -> Option<Event> {
        self.0.queue.lock().next_event(self.audible_frame())
    }

    /// The engine's counters.
    pub fn stats(&self) -> Stats {
        let status = &self.0.queue.status;
        Stats {
            voices: self.0.queue.lock().voices.len(),
            real_voices: status.real_voices.load(Relaxed),
            starved_frames: status.starved_frames.load(Relaxed),
            lost_events: status.lost_events.load(Relaxed),
            peak: f32::from_bits(status.peak_bits.load(Relaxed)),
        }
    }

    /// Resets the [peak](Stats::peak) to 0.
    pub fn reset_peak(&self) {
        self.0.queue.status.peak_bits.store(0, Relaxed);
    }

    /// Adds an event that does not come from the renderer.
    #[cfg(feature = "cpal")]
    pub(crate) fn post(&self, kind: crate::mix::event::EventKind) {
        let was_posted =
            self.0.queue.lock().post(Event { frame: self.now(), voice: None, kind, user_data: 0 });
        self.0.queue.status.lost_events.fetch_add((!was_posted).into(), Relaxed);
    }

    /// Refuses a voice or group that `other` made.
    pub(super) fn require_same(&self, other: &Self, what: &str) -> Result<()> {
        (self == other).then_some(()).ok_or_else(|| {
            Error::invalid(
                InvalidKind::OtherEngine,
                format!("the {what} belongs to another engine"),
            )
        })
    }

    /// The length of a fade in output frames, raised to the shortest that makes no click.
    pub(super) fn fade_frames(&self, time: Duration) -> u64 {
        self.frames(time).max(DECLICK_FRAMES)
    }
}

impl PartialEq for Engine {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Engine {}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("config", &self.0.config).field("now", &self.now()).finish()
    }
}
