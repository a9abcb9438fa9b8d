//! The handle that plays sounds.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::base::error::{Error, InvalidKind, Result};
use crate::control::config::{Config, Loading};
use crate::control::queue::CommandQueue;
use crate::control::shared::EngineShared;
use crate::dsp::simd;
use crate::mix::DECLICK_FRAMES;
use crate::mix::clock::OutputClock;
use crate::mix::event::Event;
use crate::mix::renderer::{Command, Renderer, RendererSetup};
use crate::mix::space::Listener;
use crate::mix::speakers::Speakers;
use crate::mix::status::EngineStatus;

/// Plays sounds, by sending commands to a [`Renderer`]. Clones share one engine.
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
    /// Output frames for which a voice was silent because its bytes were late, summed over the
    /// voices.
    pub starved_frames: u64,
    /// Events that were dropped because 8,192 were already waiting.
    pub lost_events: u64,
    /// The largest sample of the mix. The mix is not limited: above 1, an output clips.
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
        let setup =
            RendererSetup { rate, speakers, voices, events, decodes_ahead, clock: clock.clone() };
        let (mut renderer, rings) = Renderer::new(setup, Arc::clone(&status));
        let shared = Arc::new(EngineShared::new(config, clock, CommandQueue::new(rings, status)));
        // Sounds go on streaming after the last handle is dropped.
        renderer.keep_alive(shared.clone());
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

    /// Moves the listener, which sets the pan and volume of every voice that has a position.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the position is not finite, or if `forward` and `up` are zero or
    /// parallel. Also the errors of [any command](crate::Voice#errors).
    pub fn set_listener(&self, listener: Listener) -> Result<()> {
        if !listener.is_valid() {
            return Err(Error::invalid(
                InvalidKind::OutOfRange,
                "a listener needs a finite position, and a forward and an up that point different ways",
            ));
        }
        self.0.queue.send(Command::Listener(listener))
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
        let was_posted = self.0.queue.lock().post(Event { frame: self.now(), voice: None, kind });
        self.0.queue.status.lost_events.fetch_add((!was_posted).into(), Relaxed);
    }

    /// Refuses a voice or group that `other` made.
    pub(super) fn require_same(&self, other: &Self, what: &str) -> Result<()> {
        Arc::ptr_eq(&self.0, &other.0).then_some(()).ok_or_else(|| {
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

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("config", &self.0.config).field("now", &self.now()).finish()
    }
}
