//! Starts a card, and closes it.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, StreamConfig};

use crate::base::error::Result;
use crate::output::card::callback::Callback;
use crate::output::card::find::{Card, Handle};
use crate::output::card::negotiate::Terms;
use crate::output::card::{cause, refusal};
use crate::output::link::Link;

/// A card that has been started. Dropping it closes the card.
pub(super) struct Stream {
    _playing: Box<dyn Any>,
    pub name: String,
    /// The link's count of callbacks when this stream started.
    pub callbacks_before: u64,
    pub has_failed: Arc<AtomicBool>,
}

impl Stream {
    pub fn start(card: Card, terms: Terms, link: &Arc<Link>) -> Result<Self> {
        let errors = Errors { link: Arc::clone(link), has_failed: Arc::default() };
        let has_failed = Arc::clone(&errors.has_failed);
        let callbacks_before = link.callbacks.load(Relaxed);
        let playing = match card.handle {
            Handle::Listed(device) => start_listed(device, terms, link, &errors),
            #[cfg(target_os = "linux")]
            Handle::Unlisted(pcm) => pcm.start(terms, link, errors),
        };
        let _playing = playing.map_err(|error| refusal(&card.name, cause(&error)))?;
        Ok(Self { _playing, name: card.name, callbacks_before, has_failed })
    }
}

/// Takes note of a stream's errors, and no more: when a sound server dies they come without pause.
#[derive(Clone)]
pub(super) struct Errors {
    link: Arc<Link>,
    has_failed: Arc<AtomicBool>,
}

impl Errors {
    pub fn note(&self, error: &cpal::Error) {
        match error.kind() {
            ErrorKind::Xrun => _ = self.link.underruns.fetch_add(1, Relaxed),
            _ => self.has_failed.store(true, Relaxed),
        }
    }
}

fn start_listed(
    device: cpal::Device,
    terms: Terms,
    link: &Arc<Link>,
    errors: &Errors,
) -> Result<Box<dyn Any>, cpal::Error> {
    let restore =
        terms.rate_to_restore.map(|rate| RestoreRate { device: device.clone(), terms, rate });
    let build = |buffer_size| {
        let (mut callback, errors) = (Callback::new(link, terms), errors.clone());
        let on_data = move |out: &mut cpal::Data, info: &cpal::OutputCallbackInfo| {
            let time = info.timestamp();
            callback.fill(out, time.playback.saturating_duration_since(time.callback));
        };
        let config = StreamConfig { buffer_size, ..terms.stream };
        device.build_output_stream_raw(
            config,
            terms.format,
            on_data,
            move |e| errors.note(&e),
            None,
        )
    };
    // cpal reports the buffer sizes of all rates together, and may refuse one at this rate. ALSA's
    // `dmix` takes a single size.
    let stream = build(terms.stream.buffer_size).or_else(|error| match error.kind() {
        ErrorKind::UnsupportedConfig => build(BufferSize::Default),
        _ => Err(error),
    })?;
    link.fill_for_period(stream.buffer_size().unwrap_or(0) as usize);
    stream.play()?;
    // A tuple drops in order, so the stream closes first.
    Ok(Box::new((stream, restore)))
}

/// When dropped, sets the hardware's rate back, by opening a stream at that rate.
struct RestoreRate {
    device: cpal::Device,
    terms: Terms,
    rate: u32,
}

impl Drop for RestoreRate {
    fn drop(&mut self) {
        let config = StreamConfig {
            sample_rate: self.rate,
            buffer_size: BufferSize::Default,
            ..self.terms.stream
        };
        // This fails if the device has gone, and then there is nothing to restore.
        let _ =
            self.device.build_output_stream_raw(config, self.terms.format, |_, _| {}, drop, None);
    }
}
