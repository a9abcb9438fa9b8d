//! A sound whose samples come from the program's callback.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use crate::base::error::Result;
use crate::base::limits;
use crate::format::info::{LoopMode, TrackInfo, TrackKind};
use crate::format::loose::contents::SignalSpec;
use crate::sound::defaults::Defaults;
use crate::sound::handle::Sound;
use crate::sound::open_track::OpenTrack;
use crate::stream::callback::{CallbackSource, CallbackTrack};

/// A loader looks at its voices every 20 ms, so a shorter buffer could not work.
const BUFFER_MS: RangeInclusive<u64> = 40..=2000;

impl Sound {
    /// A sound whose samples `callback` makes while it plays, such as a film's or a synthesiser's.
    ///
    /// The callback fills its argument with interleaved samples, and returns how many it gave.
    /// Giving fewer than were asked for ends the voice, so pad with silence if more are to come. It
    /// is called by whatever loads streamed sounds, about `buffer` ahead of play, and never by
    /// `render`. So it may lock, allocate and wait.
    ///
    /// The sound cannot seek or loop. It is capped at one voice, and each new voice goes on with
    /// the callback's next samples.
    ///
    /// ```
    /// # use std::time::Duration;
    /// let mut time = 0.0f32;
    /// let buzz = fsbplay_engine::Sound::from_callback(1, 48_000, Duration::from_millis(200), move |out| {
    ///     out.fill_with(|| { time = (time + 110.0 / 48_000.0).fract(); 0.2 * time - 0.1 });
    ///     out.len()
    /// })?;
    /// # Ok::<(), fsbplay_engine::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Limit`](crate::Error::Limit) unless there are 1 to 32 channels at 100 to 384,000 Hz,
    /// and the buffer is from 40 ms to 2 s.
    pub fn from_callback(
        channels: usize,
        rate: u32,
        buffer: Duration,
        callback: impl FnMut(&mut [f32]) -> usize + Send + 'static,
    ) -> Result<Self> {
        SignalSpec::new(channels as u64, rate.into())?;
        let milliseconds = buffer.as_millis().try_into().unwrap_or(u64::MAX);
        limits::require("the buffer's length in ms", milliseconds, BUFFER_MS)?;
        let buffer_samples = (milliseconds * u64::from(rate) / 1000) as usize;
        let callback = parking_lot::Mutex::new(Box::new(callback) as _);
        let data =
            CallbackTrack::new(CallbackSource { callback, channels, rate, buffer_samples }.into());
        let info = TrackInfo {
            loop_mode: LoopMode::Off,
            ..TrackInfo::new(0, String::new(), TrackKind::Loose)
        };
        let sound = Self::new([OpenTrack::of_program(info, rate, Arc::new(data)).into()].into());
        sound.set_defaults(Defaults::new().max_instances(1)).map(|()| sound)
    }

    pub(crate) fn callback(&self) -> Option<&CallbackTrack> {
        (&*self.tracks[0].data as &dyn Any).downcast_ref()
    }
}
