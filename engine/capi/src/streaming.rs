//! Streaming MPEG exactly, or as FMOD does.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use fsbplay_engine::Streaming;
use strum::FromRepr;

use crate::boundary::{describe, growable, put, required, size};
use crate::engine::{FsbplayEngine, FsbplayVoice};
use crate::enums;
use crate::play::{FsbplayPlay, play_or_default, set};
use crate::sound::{FsbplaySound, sound_of};
use crate::status::{FsbplayStatus, call};
use crate::text::{FSBPLAY_TEXT_BYTES, field};
use crate::voice::voice_of;

/// How MPEG tracks are streamed. Every other codec sounds the same both ways.
#[repr(i32)]
#[derive(FromRepr)]
pub enum FsbplayStreaming {
    /// Every start, seek and wrap lands on its sample.
    Exact,
    /// As FMOD Ex 4.44 does, faults included: seeks and wraps may land off their sample, and stems
    /// may change places. Positions and events follow the sample that FMOD believes it is at.
    Fmod,
}

/// Whether a sound can be streamed as FMOD does.
#[repr(C)]
pub struct FsbplayFmodSupport {
    /// sizeof this struct.
    size: u32,
    /// If false, the sound plays the exact way even under FSBPLAY_STREAMING_FMOD.
    is_supported: bool,
    /// Why not, as a clause to show to a person.
    reason: [c_char; FSBPLAY_TEXT_BYTES],
}

growable!(FsbplayFmodSupport);

/// Streams MPEG in this FsbplayStreaming way. The default is exact. For FMOD's sound at another
/// rate, also choose FSBPLAY_RESAMPLER_LINEAR.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_streaming(
    play: Option<&mut FsbplayPlay>,
    streaming: i32,
) -> FsbplayStatus {
    set(play, |play| match FsbplayStreaming::from_repr(streaming) {
        Some(FsbplayStreaming::Exact) => Ok(play.streaming(Streaming::Exact)),
        Some(FsbplayStreaming::Fmod) => Ok(play.streaming(Streaming::Fmod)),
        None => Err(enums::unknown("FsbplayStreaming", streaming)),
    })
}

/// Uses this FsbplayResampler, overriding the engine's.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_resampler(
    play: Option<&mut FsbplayPlay>,
    resampler: i32,
) -> FsbplayStatus {
    set(play, |play| Ok(play.resampler(enums::resampler(resampler)?)))
}

/// Whether the sound would begin at 0 although `play` asks for a later place. As FMOD, a looping
/// sound cannot begin past its loop's end.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_ignores_start(
    play: Option<&FsbplayPlay>,
    sound: Option<&FsbplaySound>,
    out: Option<&mut MaybeUninit<bool>>,
) -> FsbplayStatus {
    call(|| {
        let play = play_or_default(Some(required(play, "play")?));
        put(out, play.ignores_start(sound_of(sound)?))
    })
}

/// Tells whether FMOD 4.44 opens the sound's bank.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_sound_fmod_support(
    sound: Option<&FsbplaySound>,
    out: *mut FsbplayFmodSupport,
) -> FsbplayStatus {
    let support = || {
        let refusal = sound_of(sound)?.fmod_refusal();
        Ok(FsbplayFmodSupport {
            size: size::<FsbplayFmodSupport>(),
            is_supported: refusal.is_none(),
            reason: field(refusal.unwrap_or_default()),
        })
    };
    // SAFETY: the header's rules.
    unsafe { describe(out, support) }
}

/// The sample that is really being played, less the one that the voice's position gives. It is
/// negative where FMOD has landed early, and always 0 under FSBPLAY_STREAMING_EXACT.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_drift(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    out: Option<&mut MaybeUninit<i64>>,
) -> FsbplayStatus {
    call(|| put(out, voice_of(engine, voice)?.drift()))
}

/// Whether a seek or a jump to this sample would do nothing. As FMOD, that is so past the loop's
/// end while the voice loops.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_ignores_seek(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    sample: u64,
    out: Option<&mut MaybeUninit<bool>>,
) -> FsbplayStatus {
    call(|| put(out, voice_of(engine, voice)?.ignores_seek(sample)))
}
