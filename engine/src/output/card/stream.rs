//! Starts a card, and closes it.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, StreamConfig};

use crate::base::error::Result;
use crate::output::card::callback::Callback;
use crate::output::card::errors::StreamErrors;
use crate::output::card::find::{Card, Handle};
use crate::output::card::settings::StreamSettings;
use crate::output::card::{cause, open_error};
use crate::output::shared::OutputShared;

/// A card that has been started. Dropping it closes the card.
pub(super) struct CardStream {
    _playing: Box<dyn Any>,
    pub name: String,
    /// The shared callback count when this stream started.
    pub callbacks_before: u64,
    pub has_failed: Arc<AtomicBool>,
}

impl CardStream {
    pub fn start(card: Card, settings: StreamSettings, shared: &Arc<OutputShared>) -> Result<Self> {
        let errors = StreamErrors { shared: Arc::clone(shared), has_failed: Arc::default() };
        let has_failed = Arc::clone(&errors.has_failed);
        let callbacks_before = shared.callbacks.load(Relaxed);
        let playing = match card.handle {
            Handle::Listed(device) => start_listed(device, settings, shared, &errors),
            #[cfg(target_os = "linux")]
            Handle::Unlisted(pcm) => pcm.start(settings, shared, errors),
        };
        let _playing = playing.map_err(|error| open_error(&card.name, cause(&error)))?;
        Ok(Self { _playing, name: card.name, callbacks_before, has_failed })
    }
}

fn start_listed(
    device: cpal::Device,
    settings: StreamSettings,
    shared: &Arc<OutputShared>,
    errors: &StreamErrors,
) -> Result<Box<dyn Any>, cpal::Error> {
    let restore =
        settings.rate_to_restore.map(|rate| RestoreRate { device: device.clone(), settings, rate });
    let build = |buffer_size| {
        let (mut callback, errors) = (Callback::new(shared, settings), errors.clone());
        let on_data = move |out: &mut cpal::Data, info: &cpal::OutputCallbackInfo| {
            let time = info.timestamp();
            callback.fill(out, time.playback.saturating_duration_since(time.callback));
        };
        let config = StreamConfig { buffer_size, ..settings.stream };
        device.build_output_stream_raw(
            config,
            settings.format,
            on_data,
            move |e| errors.note(&e),
            None,
        )
    };
    // cpal reports the buffer sizes of all rates together, and may refuse one at this rate. ALSA's
    // `dmix` takes a single size.
    let stream = build(settings.stream.buffer_size).or_else(|error| match error.kind() {
        ErrorKind::UnsupportedConfig => build(BufferSize::Default),
        _ => Err(error),
    })?;
    shared.fill_for_period(stream.buffer_size().unwrap_or(0) as usize);
    stream.play()?;
    // A tuple drops in order, so the stream closes first.
    Ok(Box::new((stream, restore)))
}

/// When dropped, sets the hardware's rate back, by opening a stream at that rate.
struct RestoreRate {
    device: cpal::Device,
    settings: StreamSettings,
    rate: u32,
}

impl Drop for RestoreRate {
    fn drop(&mut self) {
        let config = StreamConfig {
            sample_rate: self.rate,
            buffer_size: BufferSize::Default,
            ..self.settings.stream
        };
        // This fails if the device has gone, and then there is nothing to restore.
        let _ = self.device.build_output_stream_raw(
            config,
            self.settings.format,
            |_, _| {},
            drop,
            None,
        );
    }
}
