//! Opens a sound card, detects when it is lost, and reopens it or the default card.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use ringbuf::traits::Observer;

use crate::output::scheduling::raise_priority;

use crate::base::error::Result;
use crate::control::engine::Engine;
use crate::mix::event::EventKind;
use crate::output::card::find::Card;
use crate::output::card::negotiate::Capabilities;
use crate::output::card::silence_alsa;
use crate::output::card::stream::CardStream;
use crate::output::config::{Device, PlayerConfig};
use crate::output::mixer::MixerThread;
use crate::output::shared::OutputShared;
use crate::output::worker::StopSignal;

/// The minimum time between two polls of the card. Timeouts count polls rather than seconds, so
/// that suspending the process does not make the card seem lost.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// After an error, the card counts as lost after this many polls without a callback. An error alone
/// is not enough: ALSA raises some on a normal start.
const STALLED_POLLS_AFTER_ERROR: u32 = 3;

/// The same limit when no error was raised. A wireless device can take seconds to wake.
const STALLED_POLLS_WITHOUT_ERROR: u32 = 40;

const RETRY_INTERVAL: Duration = Duration::from_millis(250);

pub(in crate::output) struct Supervisor {
    wanted: Device,
    engine: Engine,
    shared: Arc<OutputShared>,
    stream: Option<CardStream>,
}

impl Supervisor {
    /// ALSA's `plug` lists every rate, but over a fixed period it may refuse some. A rate that is
    /// only preferred then gives way to the card's own.
    pub fn open(config: &PlayerConfig) -> Result<(Self, MixerThread)> {
        Self::try_open(config).or_else(|error| match (config.rate, config.preferred_rate) {
            (None, Some(_)) => {
                let mut at_own_rate = config.clone();
                at_own_rate.preferred_rate = None;
                Self::try_open(&at_own_rate)
            }
            _ => Err(error),
        })
    }

    fn try_open(config: &PlayerConfig) -> Result<(Self, MixerThread)> {
        silence_alsa();
        let card = Card::find(&config.device)?;
        let capabilities = Capabilities::query(&card)?;
        let mix_format = capabilities.mix_format(config);
        let settings = capabilities.settings(mix_format, &card.name)?;
        let mix = MixerThread::start(config, mix_format, card.name.clone())?;
        // The driver's threads inherit this priority. They must not be real-time, because cpal's
        // thread spins when a sound server dies.
        raise_priority();
        let stream = Some(CardStream::start(card, settings, &mix.shared)?);
        let (engine, shared) = (mix.engine.clone(), Arc::clone(&mix.shared));
        Ok((Self { wanted: config.device.clone(), engine, shared, stream }, mix))
    }

    pub fn run(mut self, stop: &StopSignal) {
        loop {
            if let Some(stream) = self.stream.take() {
                self.watch(&stream, stop);
            }
            if stop.is_requested_within(RETRY_INTERVAL) {
                return;
            }
            self.stream = self.reopen(&self.wanted).or_else(|| self.reopen(&Device::Default));
        }
    }

    /// Returns when the stream has stalled, or the player is closing.
    fn watch(&self, stream: &CardStream, stop: &StopSignal) {
        let (mut callbacks, mut stalled_polls) = (stream.callbacks_before, 0);
        let interval =
            || POLL_INTERVAL.max(self.shared.mix_format.duration_of(self.shared.fill_frames()));
        while !stop.is_requested_within(interval()) {
            let seen = std::mem::replace(&mut callbacks, self.shared.callbacks.load(Relaxed));
            if callbacks != seen {
                stalled_polls = 0;
                stream.has_failed.store(false, Relaxed);
                self.report_playing(&stream.name);
                continue;
            }
            stalled_polls += 1;
            let has_failed = stream.has_failed.load(Relaxed);
            if stalled_polls
                >= if has_failed { STALLED_POLLS_AFTER_ERROR } else { STALLED_POLLS_WITHOUT_ERROR }
            {
                return self.report_lost(&stream.name);
            }
        }
    }

    fn report_playing(&self, name: &str) {
        if self.shared.is_lost.swap(false, Relaxed) {
            *self.shared.device_name.lock() = name.into();
            self.engine.post(EventKind::DeviceRestored { name: name.into() });
        }
    }

    fn report_lost(&self, name: &str) {
        if !self.shared.is_lost.swap(true, Relaxed) {
            self.engine.post(EventKind::DeviceLost { name: name.into() });
        }
    }

    fn reopen(&self, device: &Device) -> Option<CardStream> {
        // cpal does not promise to drop a stream's callback at once, and the ring allows only one
        // reader.
        if self.shared.ring.read_is_held() {
            return None;
        }
        silence_alsa();
        let card = Card::find(device).ok()?;
        let settings =
            Capabilities::query(&card).ok()?.settings(self.shared.mix_format, &card.name).ok()?;
        CardStream::start(card, settings, &self.shared).ok()
    }
}
