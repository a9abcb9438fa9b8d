//! The control side of an engine, with the voices that C knows by number.

use std::collections::HashMap;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use fsbplay_engine::{Config, Engine, Error, Player, Speakers, Voice};
use parking_lot::Mutex;

use crate::boundary::{
    describe, duration, free, growable, or_unknown, out_array, put, required, size,
};
use crate::enums::{resampler, speakers};
use crate::sound::{FsbplaySound, sound_of};
use crate::status::{Failure, FsbplayStatus, Outcome, call};

/// Identifies a playing sound. It is never 0, and never reused, not even by another engine.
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
        let unended = self.engine.stats().voices;
        if self.voices.lock().len() <= unended {
            return;
        }
        let heard = self.engine.audible_frame();
        // Dropped outside the lock, since that may close a caller's reader.
        let _over = Vec::from_iter(self.voices.lock().extract_if(|_, voice| is_over(voice, heard)));
    }

    /// A voice whose end has not been rendered.
    pub(crate) fn voice(&self, number: FsbplayVoice) -> Result<Voice, Error> {
        self.registered(number).filter(|voice| !voice.is_finished()).ok_or(Error::Finished)
    }

    /// Calls `change` on a voice, without the cost of a handle. It must be quick, because the table
    /// of voices is locked meanwhile.
    pub(crate) fn change_voice(
        &self,
        number: FsbplayVoice,
        change: impl FnOnce(&Voice) -> Outcome,
    ) -> Outcome {
        change(
            self.voices
                .lock()
                .get(&number)
                .filter(|voice| !voice.is_finished())
                .ok_or(Error::Finished)?,
        )
    }

    /// Writes the numbers of as many of `voices` as fit in `out`, and the count of all of them.
    ///
    /// # Safety
    /// As for [`out_array`].
    pub(crate) unsafe fn list(
        &self,
        voices: Vec<Voice>,
        out: *mut FsbplayVoice,
        capacity: usize,
        out_count: Option<&mut MaybeUninit<usize>>,
    ) -> Outcome {
        // SAFETY: the caller's promise.
        let (out_count, out) =
            (required(out_count, "out_count")?, unsafe { out_array(out, capacity) }?);
        out_count.write(voices.len());
        self.forget_ended();
        let mut registered = self.voices.lock();
        for (number, voice) in out.iter_mut().zip(voices) {
            *number = voice.id().get();
            registered.entry(*number).or_insert(voice);
        }
        Ok(())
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
    /// How many of the voices were being decoded and mixed at the end of the last render.
    real_voices: usize,
    /// The count from `fsbplay_engine_set_real_voices`, or FSBPLAY_UNKNOWN.
    real_voice_limit: i64,
}

growable!(FsbplayEngineInfo, first: peak);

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
            real_voices: stats.real_voices,
            real_voice_limit: or_unknown(engine.real_voices()),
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

/// Decodes and mixes only the `count` most audible voices, priority first. The others are virtual:
/// they keep their time, loops and events, and come back on the right sample with a short ramp. A
/// voice that would be silent is virtual at any count. Virtual voices still count against
/// `FsbplayConfig::voices`. From this call on, it is the least audible voice that is stolen.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_engine_set_real_voices(
    engine: Option<&FsbplayEngine>,
    count: usize,
) -> FsbplayStatus {
    call(|| Ok(engine_of(engine)?.set_real_voices(count)?))
}

/// Lists the voices that are alive, oldest first. `out_count` gets their number, and `out` as many
/// of them as its `capacity` allows. With a `capacity` of 0, `out` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_engine_voices(
    engine: Option<&FsbplayEngine>,
    out: *mut FsbplayVoice,
    capacity: usize,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> FsbplayStatus {
    call(|| {
        let handle = required(engine, "engine")?;
        // SAFETY: the header's rules.
        unsafe { handle.list(handle.engine.voices(), out, capacity, out_count) }
    })
}

/// Stops every voice of `sound`, as FMOD does when a sound is released.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_engine_stop_sound(
    engine: Option<&FsbplayEngine>,
    sound: Option<&FsbplaySound>,
) -> FsbplayStatus {
    call(|| Ok(engine_of(engine)?.stop_sound(sound_of(sound)?)?))
}

/// Frees the handle, and closes its device at once if it has one. Blocks.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_engine_free(engine: Option<Box<FsbplayEngine>>) {
    free(engine);
}
