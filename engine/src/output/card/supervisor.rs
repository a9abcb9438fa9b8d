//! Opens a card, notices when it is gone, and opens one again.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use ringbuf::traits::Observer;

use crate::output::scheduling::raise_priority;

use crate::base::error::Result;
use crate::control::engine::Engine;
use crate::mix::event::EventKind;
use crate::output::card::find::Card;
use crate::output::card::negotiate::Offer;
use crate::output::card::silence_alsa;
use crate::output::card::stream::Stream;
use crate::output::config::{Device, PlayerConfig};
use crate::output::link::Link;
use crate::output::mixer::Mix;
use crate::output::worker::Stop;

/// The least time between two looks at the card. Looks are counted, and not seconds, so that a
/// process that was itself suspended does not blame the card.
const LOOK_INTERVAL: Duration = Duration::from_millis(100);

/// Looks without a callback until a card that has raised an error counts as lost. Errors alone
/// prove nothing: ALSA raises some on a healthy start.
const LOOKS_AFTER_AN_ERROR: u32 = 3;

/// The same for a card that says nothing. A wireless one can take seconds to wake.
const LOOKS_IN_SILENCE: u32 = 40;

const RETRY_INTERVAL: Duration = Duration::from_millis(250);

pub(in crate::output) struct Supervisor {
    wanted: Device,
    engine: Engine,
    link: Arc<Link>,
    stream: Option<Stream>,
}

impl Supervisor {
    pub fn open(config: &PlayerConfig) -> Result<(Self, Mix)> {
        silence_alsa();
        let card = Card::find(&config.device)?;
        let offer = Offer::of(&card)?;
        let shape = offer.shape(config);
        let terms = offer.terms(shape, &card.name)?;
        let mix = Mix::start(config, shape, card.name.clone())?;
        // For the threads that the driver is about to start. They must not be real-time, because
        // cpal's spins when a sound server dies.
        raise_priority();
        let stream = Some(Stream::start(card, terms, &mix.link)?);
        let (engine, link) = (mix.engine.clone(), Arc::clone(&mix.link));
        Ok((Self { wanted: config.device.clone(), engine, link, stream }, mix))
    }

    pub fn run(mut self, stop: &Stop) {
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
    fn watch(&self, stream: &Stream, stop: &Stop) {
        let (mut callbacks, mut stalled_looks) = (stream.callbacks_before, 0);
        let interval = || LOOK_INTERVAL.max(self.link.shape.duration_of(self.link.fill_frames()));
        while !stop.is_requested_within(interval()) {
            let seen = std::mem::replace(&mut callbacks, self.link.callbacks.load(Relaxed));
            if callbacks != seen {
                stalled_looks = 0;
                stream.has_failed.store(false, Relaxed);
                self.report_playing(&stream.name);
                continue;
            }
            stalled_looks += 1;
            let has_failed = stream.has_failed.load(Relaxed);
            if stalled_looks >= if has_failed { LOOKS_AFTER_AN_ERROR } else { LOOKS_IN_SILENCE } {
                return self.report_lost(&stream.name);
            }
        }
    }

    fn report_playing(&self, name: &str) {
        if self.link.is_lost.swap(false, Relaxed) {
            *self.link.device_name.lock() = name.into();
            self.engine.post(EventKind::DeviceRestored { name: name.into() });
        }
    }

    fn report_lost(&self, name: &str) {
        if !self.link.is_lost.swap(true, Relaxed) {
            self.engine.post(EventKind::DeviceLost { name: name.into() });
        }
    }

    fn reopen(&self, device: &Device) -> Option<Stream> {
        // cpal does not promise that a dropped stream lets go of its callback at once.
        if self.link.ring.read_is_held() {
            return None;
        }
        silence_alsa();
        let card = Card::find(device).ok()?;
        let terms = Offer::of(&card).ok()?.terms(self.link.shape, &card.name).ok()?;
        Stream::start(card, terms, &self.link).ok()
    }
}
