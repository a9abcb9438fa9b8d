//! Plays on an ALSA device that is in no list, such as `plug:dmix` or `hw:0,0`. cpal opens only
//! the devices that it lists, so these go to ALSA directly.

use std::any::Any;
use std::ffi::CString;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use alsa::pcm::{Access, Format, HwParams, IoFormat};
use alsa::{Direction, PCM, ValueOr};
use cpal::{BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample};
use cpal::{SupportedBufferSize, SupportedStreamConfigRange};

use crate::output::card::callback::Callback;
use crate::output::card::errors::StreamErrors;
use crate::output::card::settings::StreamSettings;
use crate::output::card::silence_alsa;
use crate::output::shared::OutputShared;
use crate::output::worker::{StopSignal, Worker};

const FORMATS: [(SampleFormat, Format); 3] = [
    (SampleFormat::F32, Format::float()),
    (SampleFormat::I32, Format::s32()),
    (SampleFormat::I16, Format::s16()),
];

/// The rates to try on a device that does not take a whole range.
const COMMON_RATES: [u32; 11] =
    [8000, 11_025, 16_000, 22_050, 32_000, 44_100, 48_000, 88_200, 96_000, 176_400, 192_000];

/// Caps the channel counts that are tried, since ALSA's `plug` claims to support thousands.
const MAX_CHANNELS: u16 = 64;

/// The longest wait for an unresponsive device before checking for a stop request.
const WAIT_MS: u32 = 100;

/// An open ALSA device.
pub(super) struct Pcm(PCM);

impl Pcm {
    /// `None` if ALSA knows no such device.
    pub fn open(name: &str) -> Result<Option<Self>, cpal::Error> {
        let Ok(name) = CString::new(name) else { return Ok(None) };
        // Non-blocking, so that a busy device gives an error instead of a wait.
        match PCM::open(&name, Direction::Playback, true).map_err(cpal::Error::from) {
            Ok(pcm) => Ok(Some(Self(pcm))),
            Err(error) => match error.kind() {
                ErrorKind::DeviceNotAvailable | ErrorKind::UnsupportedConfig => Ok(None),
                _ => Err(error),
            },
        }
    }

    /// The rates, channels and sample formats that it takes.
    pub fn ranges(&self) -> Result<Vec<SupportedStreamConfigRange>, cpal::Error> {
        let any = HwParams::any(&self.0)?;
        let (lowest, highest) = (any.get_rate_min()?, any.get_rate_max()?);
        let rates = if lowest == highest || any.test_rate(lowest + 1).is_ok() {
            vec![(lowest, highest)]
        } else {
            let taken = COMMON_RATES.into_iter().filter(|&rate| any.test_rate(rate).is_ok());
            taken.map(|rate| (rate, rate)).collect()
        };
        let mut ranges = Vec::new();
        for (format, _) in FORMATS.into_iter().filter(|&(_, alsa)| any.test_format(alsa).is_ok()) {
            for channels in (1..=MAX_CHANNELS).filter(|&n| any.test_channels(n.into()).is_ok()) {
                ranges.extend(rates.iter().map(|&(min, max)| {
                    let buffer = SupportedBufferSize::Unknown;
                    SupportedStreamConfigRange::new(channels, min, max, buffer, format)
                }));
            }
        }
        Ok(ranges)
    }

    /// Plays from a thread of its own, until the result is dropped.
    pub fn start(
        self,
        settings: StreamSettings,
        shared: &Arc<OutputShared>,
        errors: StreamErrors,
    ) -> Result<Box<dyn Any>, cpal::Error> {
        match settings.format {
            SampleFormat::F32 => self.start_as::<f32>(settings, shared, errors),
            SampleFormat::I32 => self.start_as::<i32>(settings, shared, errors),
            _ => self.start_as::<i16>(settings, shared, errors),
        }
    }

    fn start_as<T: IoFormat + SizedSample + FromSample<f32> + Send + 'static>(
        self,
        settings: StreamSettings,
        shared: &Arc<OutputShared>,
        errors: StreamErrors,
    ) -> Result<Box<dyn Any>, cpal::Error> {
        let period_frames = self.configure(settings, <T as IoFormat>::FORMAT)?;
        let channels = usize::from(settings.stream.channels);
        let writer = Writer {
            pcm: self.0,
            callback: Callback::new(shared, settings),
            rate: settings.stream.sample_rate,
            channels,
            period: vec![T::EQUILIBRIUM; period_frames * channels].into(),
            written: period_frames * channels,
        };
        shared.fill_for_period(period_frames);
        match Worker::spawn("fsbplay alsa", move |stop| writer.run(stop, &errors)) {
            Ok(thread) => Ok(Box::new(thread)),
            Err(error) => {
                Err(cpal::Error::with_message(ErrorKind::BackendError, error.to_string()))
            }
        }
    }

    /// Sets up a buffer of two periods, as cpal does, and returns the frames in a period.
    fn configure(&self, settings: StreamSettings, format: Format) -> alsa::Result<usize> {
        let params = HwParams::any(&self.0)?;
        params.set_access(Access::RWInterleaved)?;
        params.set_format(format)?;
        params.set_channels(settings.stream.channels.into())?;
        params.set_rate(settings.stream.sample_rate, ValueOr::Nearest)?;
        if let BufferSize::Fixed(frames) = settings.stream.buffer_size {
            let period = params.set_period_size_near(frames as _, ValueOr::Nearest)?;
            params.set_buffer_size_near(2 * period)?;
        }
        self.0.hw_params(&params)?;
        let (_, period) = self.0.get_params()?;
        Ok(period as usize)
    }
}

/// Moves one period at a time from the callback to the device.
struct Writer<T> {
    pcm: PCM,
    callback: Callback,
    rate: u32,
    channels: usize,
    period: Box<[T]>,
    /// The samples of `period` that the device has taken.
    written: usize,
}

impl<T: IoFormat + SizedSample + FromSample<f32>> Writer<T> {
    fn run(mut self, stop: &StopSignal, errors: &StreamErrors) {
        silence_alsa();
        while !stop.is_requested() {
            let Err(error) = self.write_when_ready() else { continue };
            if io::Error::from_raw_os_error(error.errno()).kind() == io::ErrorKind::WouldBlock {
                continue;
            }
            errors.note(&error.into());
            if let Err(lasting) = self.pcm.try_recover(error, true) {
                return errors.note(&lasting.into());
            }
        }
    }

    fn write_when_ready(&mut self) -> alsa::Result<()> {
        if !self.pcm.wait(Some(WAIT_MS))? {
            return Ok(());
        }
        if self.written == self.period.len() {
            // A sound server has no delay to report until the stream has started.
            let queued_frames = self.pcm.delay().unwrap_or(0).max(0);
            let latency = Duration::from_secs(queued_frames as u64) / self.rate;
            self.callback.write(Some(&mut self.period), latency);
            self.written = 0;
        }
        let frames = self.pcm.io_checked()?.writei(&self.period[self.written..])?;
        self.written += frames * self.channels;
        Ok(())
    }
}
