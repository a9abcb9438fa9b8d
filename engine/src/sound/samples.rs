//! A sound made of the program's own samples.

use std::marker::PhantomData;

use bytemuck::NoUninit;

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::source::Source;
use crate::codec::pcm::PcmFormat;
use crate::format::description::{Content, Description, FmodSupport, Voicing};
use crate::format::info::{LoopMode, TrackInfo, TrackKind};
use crate::format::loose::coding::Coding;
use crate::format::loose::contents::SignalSpec;
use crate::sound::handle::Sound;

const IS_BIG_ENDIAN: bool = cfg!(target_endian = "big");

impl Sound {
    /// A sound of interleaved `samples`, whose full scale is 1. They are not copied. It plays once,
    /// unless its [`Play`](crate::Play) loops it. A sample that is not finite plays as 0.
    ///
    /// ```
    /// let beep: Vec<f32> = (0..4800).map(|n| 0.5 * (n as f32 * 0.1).sin()).collect();
    /// let sound = fsbplay_engine::Sound::from_samples(beep, 1, 48_000)?;
    /// assert_eq!(sound.samples(), Some(4800));
    /// # Ok::<(), fsbplay_engine::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Limit`] unless there are 1 to 32 channels at 100 to 384,000 Hz. [`Error::Invalid`]
    /// if the samples do not divide among the channels.
    pub fn from_samples(
        samples: impl AsRef<[f32]> + Send + Sync + 'static,
        channels: usize,
        rate: u32,
    ) -> Result<Self> {
        let format = if IS_BIG_ENDIAN { PcmFormat::F32Be } else { PcmFormat::F32Le };
        Self::from_pcm(Source::memory(Bytes(samples, PhantomData)), format, channels, rate)
    }

    /// As [`from_samples`](Self::from_samples), for 16-bit samples.
    ///
    /// # Errors
    /// The same.
    pub fn from_samples_i16(
        samples: impl AsRef<[i16]> + Send + Sync + 'static,
        channels: usize,
        rate: u32,
    ) -> Result<Self> {
        let format = if IS_BIG_ENDIAN { PcmFormat::S16Be } else { PcmFormat::S16Le };
        Self::from_pcm(Source::memory(Bytes(samples, PhantomData)), format, channels, rate)
    }

    fn from_pcm(bytes: Source, format: PcmFormat, channels: usize, rate: u32) -> Result<Self> {
        let spec = SignalSpec::new(channels as u64, rate.into())?;
        let count = bytes.len() / format.sample_bytes() as u64;
        if !count.is_multiple_of(channels as u64) {
            let problem = format!("{count} samples do not divide among {channels} channels");
            return Err(Error::invalid(InvalidKind::Channels, problem));
        }
        let storage = Coding::pcm(format).storage(spec, bytes, 0);
        let blank = TrackInfo::new(0, String::new(), TrackKind::Loose);
        Self::described(Description {
            info: TrackInfo { audio: Some(storage.audio), loop_mode: LoopMode::Off, ..blank },
            content: Content::Samples(storage),
            voicing: Voicing::default(),
            warnings: Vec::new(),
            fmod: FmodSupport::None("it is no bank"),
        })
    }
}

/// Samples of type `S`, seen as their bytes.
struct Bytes<T, S>(T, PhantomData<S>);

impl<T: AsRef<[S]>, S: NoUninit> AsRef<[u8]> for Bytes<T, S> {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(self.0.as_ref())
    }
}
