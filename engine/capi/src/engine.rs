//! The control side of an engine, with the voices that C knows by number.

use std::collections::HashMap;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use fsbplay_engine::{Config, Engine, Error, Listener, Player, Speakers, Voice};
use parking_lot::Mutex;

use crate::boundary::{describe, duration, free, growable, put, required, size};
use crate::enums::{resampler, speakers};
use crate::status::{Failure, FsbplayStatus, Outcome, call};

/// Identifies a playing sound within its engine. It is never 0, and never reused.
pub type FsbplayVoice = u64;

/// Takes commands, and gives events.
pub struct FsbplayEngine {
    pub(crate) engine: Engine,
    pub(crate) player: Option<Player>,
    voices: Mutex<HashMap<FsbplayVoice, Voice>>,
}

impl FsbplayEngine {
    pub(crate) fn new(engine: Engine, player: Option<Player>) -> Self {
        Self { engine, player, voices: Mutex::default() }
    }

    /// Stores `voice` until its end has been heard, and returns its number.
    pub(crate) fn register(&self, voice: Voice) -> FsbplayVoice {
        self.forget_ended();
        let number = voice.id().get();
        self.voices.lock().insert(number, voice);
        number
    }

    /// Drops the voices whose end has been heard, which releases their sounds.
    pub(crate) fn forget_ended(&self) {
        let heard = self.engine.audible_frame();
        // Dropped outside the lock, since that may close a caller's reader.
        let _over = Vec::from_iter(self.voices.lock().extract_if(|_, voice| is_over(voice, heard)));
    }

    /// A voice whose end has not been rendered.
    pub(crate) fn voice(&self, number: FsbplayVoice) -> Result<Voice, Error> {
        self.registered(number).filter(|voice| !voice.is_finished()).ok_or(Error::Finished)
    }

    /// A voice whose end has not been heard.
    pub(crate) fn audible_voice(&self, number: FsbplayVoice) -> Result<Voice, Error> {
        let heard = self.engine.audible_frame();
        self.registered(number).filter(|voice| !is_over(voice, heard)).ok_or(Error::Finished)
    }

    fn registered(&self, number: FsbplayVoice) -> Option<Voice> {
        self.voices.lock().get(&number).cloned()
    }
}

fn is_over(voice: &Voice, heard_frames: u64) -> bool {
    voice.is_finished() && voice.end_frame().is_none_or(|end| end <= heard_frames)
}

pub(crate) fn engine_of(handle: Option<&FsbplayEngine>) -> Outcome<&Engine> {
    Ok(&required(handle, "engine")?.engine)
}

/// How to make an engine. A field left 0 takes its default. Passing NULL is the same as all fields
/// 0.
#[repr(C)]
pub struct FsbplayConfig {
    /// sizeof this struct.
    size: u32,
    /// The sample rate in Hz. The default is 48,000, or the sound card's own rate.
    pub(crate) rate: u32,
    /// An FsbplaySpeakers.
    speakers: i32,
    /// Instead of `speakers`: this many channels with no speaker layout, for
    /// `fsbplay_play_set_raw`.
    raw_channels: u32,
    /// An FsbplayResampler.
    pub(crate) resampler: i32,
    /// How many sounds can play at once. By default 256.
    pub(crate) voices: u32,
    /// For offline rendering: makes `fsbplay_renderer_prepare` decode ahead on every core.
    decode_on_every_core: bool,
    /// For `fsbplay_engine_open`: a device's id or name, or "null" to play to nowhere.
    pub(crate) device: *const c_char,
    /// For `fsbplay_engine_open`: a rate to use if the device takes it, when `rate` is 0.
    pub(crate) preferred_rate: u32,
    /// For `fsbplay_engine_open`: frames handed to the device at a time. By default 10 ms.
    pub(crate) buffer_frames: u32,
}

growable!(FsbplayConfig);

impl Default for FsbplayConfig {
    fn default() -> Self {
        // SAFETY: every field is a number, a bool or a raw pointer.
        unsafe { std::mem::zeroed() }
    }
}

impl FsbplayConfig {
    pub(crate) fn speakers(&self) -> Outcome<Option<Speakers>> {
        match (speakers(self.speakers)?, self.raw_channels) {
            (named, 0) => Ok(named),
            (None, channels) => Ok(Some(Speakers::Raw(channels as usize))),
            _ => Err(Failure::invalid("set `speakers` or `raw_channels`, not both")),
        }
    }

    pub(crate) fn for_engine(&self) -> Outcome<Config> {
        let mut config = if self.rate == 0 { Config::default() } else { Config::new(self.rate) };
        if let Some(speakers) = self.speakers()? {
            config = config.speakers(speakers);
        }
        if self.voices != 0 {
            config = config.voices(self.voices as usize);
        }
        if self.decode_on_every_core {
            config = config.decode_on_every_core();
        }
        Ok(config.resampler(resampler(self.resampler)?))
    }
}

/// A snapshot of an engine's state.
#[repr(C)]
pub struct FsbplayEngineInfo {
    /// sizeof this struct.
    size: u32,
    /// Frames per second.
    rate: u32,
    /// Values per frame.
    channels: usize,
    /// The number of frames rendered: the clock that commands are scheduled on.
    now: u64,
    /// The frame that is being heard.
    audible_frame: u64,
    /// The number of voices in use.
    voices: usize,
    /// How many frames voices have spent silent, waiting for their data.
    starved_frames: u64,
    /// Events dropped because they were not collected in time.
    lost_events: u64,
    /// The mix's highest level since `fsbplay_engine_reset_peak`, if any. Above 1 it clips.
    peak: f32,
}

growable!(FsbplayEngineInfo);

/// Describes the engine, with its clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_engine_info(
    engine: Option<&FsbplayEngine>,
    out: *mut FsbplayEngineInfo,
) -> FsbplayStatus {
    let info = |engine: &Engine| {
        let (stats, audible_frame) = (engine.stats(), engine.audible_frame());
        FsbplayEngineInfo {
            size: size::<FsbplayEngineInfo>(),
            rate: engine.rate(),
            channels: engine.speakers().channels(),
            now: engine.now(),
            audible_frame,
            voices: stats.voices,
            starved_frames: stats.starved_frames,
            lost_events: stats.lost_events,
            peak: stats.peak,
        }
    };
    // SAFETY: the header's rules.
    unsafe { describe(out, || engine_of(engine).map(info)) }
}

/// Starts the mix's peak again from 0.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_engine_reset_peak(engine: Option<&FsbplayEngine>) -> FsbplayStatus {
    call(|| engine_of(engine).map(Engine::reset_peak))
}

/// Gives the frame that lies `seconds` from now, for a command to be scheduled on.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_engine_frame_in(
    engine: Option<&FsbplayEngine>,
    seconds: f64,
    out: Option<&mut MaybeUninit<u64>>,
) -> FsbplayStatus {
    call(|| {
        let engine = engine_of(engine)?;
        put(out, engine.now().saturating_add(engine.frames(duration(seconds)?)))
    })
}

/// A place or a direction in 3D. As in FMOD, x is to the right, y is up and z is ahead.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FsbplayVector {
    x: f32,
    y: f32,
    z: f32,
}

impl From<FsbplayVector> for [f32; 3] {
    fn from(FsbplayVector { x, y, z }: FsbplayVector) -> Self {
        [x, y, z]
    }
}

/// Moves and turns the listener.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_engine_set_listener(
    engine: Option<&FsbplayEngine>,
    position: FsbplayVector,
    forward: FsbplayVector,
    up: FsbplayVector,
) -> FsbplayStatus {
    call(|| {
        let listener = Listener::new(position.into(), forward.into(), up.into());
        Ok(engine_of(engine)?.set_listener(listener)?)
    })
}

/// Frees the handle, and closes its device at once if it has one. Blocks.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_engine_free(engine: Option<Box<FsbplayEngine>>) {
    free(engine);
}
