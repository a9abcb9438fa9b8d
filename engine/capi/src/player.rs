//! An engine with a sound card of its own.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use fsbplay_engine::{Device, Engine, Player, PlayerConfig, Scheduling};

use crate::boundary::{create, describe, growable, put, required, settings, size};
use crate::engine::{FsbplayConfig, FsbplayEngine, FsbplayVoice};
use crate::enums::resampler;
use crate::status::{Failure, FsbplayStatus, Outcome, call};
use crate::text::{FSBPLAY_TEXT_BYTES, Text, field};

fn player_of(handle: Option<&FsbplayEngine>) -> Outcome<&Player> {
    let no_device = || Failure::invalid("this engine has no device: see fsbplay_engine_open");
    required(handle, "engine")?.player.as_ref().ok_or_else(no_device)
}

fn player_config(given: &FsbplayConfig, device: Option<Text>) -> Outcome<PlayerConfig> {
    let device = device.map_or(Device::Default, |name| name.string().as_str().into());
    let mut config = PlayerConfig::new().device(device).resampler(resampler(given.resampler)?);
    if let Some(speakers) = given.speakers()? {
        config = config.speakers(speakers);
    }
    if given.rate != 0 {
        config = config.rate(given.rate);
    }
    if given.preferred_rate != 0 {
        config = config.preferred_rate(given.preferred_rate);
    }
    if given.buffer_frames != 0 {
        config = config.buffer_frames(given.buffer_frames);
    }
    if given.voices != 0 {
        config = config.voices(given.voices as usize);
    }
    Ok(config)
}

/// Makes an engine that plays on a sound card, from threads of its own. A card that is lost is
/// reported by an event, and reopened. Blocks. `config` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_engine_open(
    config: *const FsbplayConfig,
    out: Option<&mut MaybeUninit<*mut FsbplayEngine>>,
) -> FsbplayStatus {
    create(out, || {
        // SAFETY: the header's rules.
        let given = unsafe { settings(config, "config") }?;
        // SAFETY: the header's rules.
        let player = Player::open(player_config(&given, unsafe { Text::optional(given.device) })?)?;
        Ok(FsbplayEngine::new(Engine::clone(&player), Some(player)))
    })
}

/// The state of an engine's device.
#[repr(C)]
pub struct FsbplayOutputInfo {
    /// sizeof this struct.
    size: u32,
    /// How often the device needed frames that were not ready.
    underruns: u64,
    /// How long a command takes to be heard.
    latency_seconds: f64,
    /// The device in use, or the last one while there is none.
    name: [c_char; FSBPLAY_TEXT_BYTES],
}

growable!(FsbplayOutputInfo);

/// Describes the device of an engine from `fsbplay_engine_open`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_engine_output(
    engine: Option<&FsbplayEngine>,
    out: *mut FsbplayOutputInfo,
) -> FsbplayStatus {
    let info = |player: &Player| FsbplayOutputInfo {
        size: size::<FsbplayOutputInfo>(),
        underruns: player.underruns(),
        latency_seconds: player.latency().as_secs_f64(),
        name: field(&player.device_name()),
    };
    // SAFETY: the header's rules.
    unsafe { describe(out, || player_of(engine).map(info)) }
}

/// How the system schedules an engine's mixer thread.
#[repr(i32)]
pub enum FsbplayScheduling {
    /// Like any other thread. A busy machine can cause underruns.
    Normal,
    /// With a larger share of the processor: on Linux, the lowest nice level that is allowed.
    Raised,
    /// Ahead of every normal thread.
    RealTime,
}

/// The scheduling that the mixer thread has at present, for an engine from `fsbplay_engine_open`.
/// The engine takes the best that is granted. It gives real time up while the mixer is overloaded,
/// and on Linux while RLIMIT_RTTIME is set.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_engine_scheduling(
    engine: Option<&FsbplayEngine>,
    out: Option<&mut MaybeUninit<FsbplayScheduling>>,
) -> FsbplayStatus {
    call(|| {
        let scheduling = match player_of(engine)?.scheduling() {
            Scheduling::RealTime => FsbplayScheduling::RealTime,
            Scheduling::Raised => FsbplayScheduling::Raised,
            _ => FsbplayScheduling::Normal,
        };
        put(out, scheduling)
    })
}

/// Blocks until `voice` has ended and its end has been heard. If it has ended already, or is 0,
/// this waits only for what has been rendered so far: call it before `fsbplay_engine_free` to keep
/// the tail. For an engine from `fsbplay_engine_open`.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_engine_wait(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
) -> FsbplayStatus {
    call(|| {
        let player = player_of(engine)?;
        match required(engine, "engine")?.voice(voice) {
            Ok(voice) => player.wait(&voice),
            Err(_) => player.drain(),
        }
        Ok(())
    })
}

/// A sound card that can be opened.
#[repr(C)]
pub struct FsbplayDevice {
    /// sizeof this struct.
    size: u32,
    /// The default sample rate in Hz.
    rate: u32,
    /// The default channel count.
    channels: usize,
    /// Whether it is the system's default.
    is_default: bool,
    /// For FsbplayConfig, and to keep in a settings file.
    id: [c_char; FSBPLAY_TEXT_BYTES],
    /// The name to show to a user. Several devices may share one.
    name: [c_char; FSBPLAY_TEXT_BYTES],
}

/// Calls `each` for every sound card, the default one first, before it returns. Blocks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_devices(
    each: Option<unsafe extern "C" fn(user: *mut c_void, device: *const FsbplayDevice)>,
    user: *mut c_void,
) -> FsbplayStatus {
    call(|| {
        let each = required(each, "each")?;
        for found in fsbplay_engine::devices()? {
            let device = FsbplayDevice {
                size: size::<FsbplayDevice>(),
                rate: found.rate,
                channels: found.channels,
                is_default: found.is_default,
                id: field(&found.id),
                name: field(&found.name),
            };
            // SAFETY: the header's rules.
            unsafe { each(user, &device) }
        }
        Ok(())
    })
}
