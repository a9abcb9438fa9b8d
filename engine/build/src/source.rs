//! An audio file, read through the engine a range at a time.

use std::ops::Range;
use std::path::{Path, PathBuf};

use fsbplay_engine::{
    Bank, Config, Engine, Error as EngineError, LoopMode, LoopPoints, Looping, Play, Sound,
    Speakers, Timestamp, Warning,
};
use rayon::prelude::*;

use crate::error::{Error, Result};

/// A source of fewer samples is loaded, so that thousands of effects do not each keep a file open.
const LOADED_SAMPLES: u64 = 1 << 20;

/// One run of samples for each channel.
pub(crate) type Planes = Vec<Vec<f32>>;

pub(crate) struct Source {
    pub path: PathBuf,
    pub sound: Sound,
    pub samples: u64,
}

impl Source {
    /// Opens at least one source. Of several faults, the first source's is reported.
    pub(crate) fn open_all(paths: &[impl AsRef<Path>]) -> Result<Vec<Self>> {
        if paths.is_empty() {
            return Err(Error::NoSource);
        }
        let paths = Vec::from_iter(paths.iter().map(AsRef::as_ref));
        let opened: Vec<_> = paths.into_par_iter().map(Self::open).collect();
        opened.into_iter().collect()
    }

    fn open(path: &Path) -> Result<Self> {
        let not_audio = |what| Error::NotAudio { path: path.into(), what };
        let failed = |cause| match cause {
            EngineError::NotABank { what, .. } => not_audio(what),
            EngineError::NeedsKey => not_audio("its format is unknown"),
            EngineError::Truncated { .. } | EngineError::Corrupt { .. } => {
                Error::Damaged { path: path.into(), problem: cause.to_string() }
            }
            cause => Error::Unreadable { path: path.into(), cause },
        };
        let bank = Bank::open(path).map_err(failed)?;
        if bank.len() != 1 {
            return Err(not_audio("it is a bank of tracks"));
        }
        let is_short =
            bank.info(0).map_err(failed)?.audio.is_some_and(|it| it.samples < LOADED_SAMPLES);
        let sound = if is_short { bank.load(0) } else { bank.sound(0) }.map_err(failed)?;
        sound.scan().map_err(failed)?;
        let samples = sound.samples().ok_or_else(|| not_audio("it is a sequence"))?;
        let source = Self { path: path.into(), sound, samples };
        source.require_whole()?;
        Ok(source)
    }

    /// Some damage shows only when it is decoded, so this is asked again after the encoding.
    pub(crate) fn require_whole(&self) -> Result<()> {
        let loses_audio = |warning: &Warning| {
            matches!(
                warning,
                Warning::Truncated { .. }
                    | Warning::LengthBeyondData { .. }
                    | Warning::DamagedFrames { .. }
            )
        };
        match self.sound.warnings().into_iter().map(|(_, warning)| warning).find(loses_audio) {
            Some(warning) => Err(self.damaged(warning.to_string())),
            None if self.samples == 0 => Err(self.damaged("it holds no audio".into())),
            None => Ok(()),
        }
    }

    fn damaged(&self, problem: String) -> Error {
        Error::Damaged { path: self.path.clone(), problem }
    }

    pub(crate) fn rate(&self) -> u32 {
        self.sound.rate()
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.samples as f64 / f64::from(self.rate())
    }

    /// The loop that the file states, or an error if that does not fit the audio.
    pub(crate) fn loop_points(&self) -> Result<Option<LoopPoints>> {
        if self.sound.warnings().iter().any(|(_, it)| matches!(it, Warning::StatedLoop { .. })) {
            return Err(Error::BadLoop { path: self.path.clone() });
        }
        let loops = matches!(self.sound.info().loop_mode, LoopMode::Forward | LoopMode::PingPong);
        Ok(self.sound.loop_points().filter(|_| loops))
    }

    /// Its channels two by two. The last may be alone.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        pairs(self.sound.channels())
    }

    /// A time in this source, for a message.
    pub(crate) fn timestamp(&self, seconds: f64) -> Timestamp {
        Timestamp::new((seconds * f64::from(self.rate())).round() as u64, self.rate())
    }

    pub(crate) fn read(&self, channels: Range<usize>, samples: Range<u64>) -> Result<Planes> {
        decode(&self.sound, channels, samples)
            .map_err(|cause| Error::Unreadable { path: self.path.clone(), cause })
    }
}

/// So many channels two by two. The last may be alone.
pub(crate) fn pairs(channels: usize) -> impl Iterator<Item = Range<usize>> {
    (0..channels).step_by(2).map(move |first| first..channels.min(first + 2))
}

const DECODE_FRAMES: usize = 8192;

/// The stored `samples` of some `channels`. They must begin inside the sound.
pub(crate) fn decode(
    sound: &Sound,
    channels: Range<usize>,
    samples: Range<u64>,
) -> fsbplay_engine::Result<Planes> {
    let (len, width) = ((samples.end - samples.start) as usize, sound.channels());
    let mut planes = Vec::from_iter(channels.clone().map(|_| Vec::with_capacity(len)));
    // `Offline` would decode far past so short a range, on cores that are already busy.
    let (engine, mut renderer) =
        Engine::new(Config::new(sound.rate()).speakers(Speakers::Raw(width)))?;
    engine.play(sound, Play::new().raw().looping(Looping::Off).seek(samples.start))?;
    let mut block = vec![0.0; DECODE_FRAMES * width];
    while let frames @ 1.. = DECODE_FRAMES.min(len - planes[0].len()) {
        let block = &mut block[..frames * width];
        renderer.prepare(frames)?;
        renderer.render(block);
        for (plane, channel) in planes.iter_mut().zip(channels.clone()) {
            plane.extend(block.chunks_exact(width).map(|frame| frame[channel]));
        }
    }
    Ok(planes)
}
