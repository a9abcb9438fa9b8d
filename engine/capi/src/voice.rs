//! Starts voices, and commands them by number.

use std::mem::MaybeUninit;

use fsbplay_engine::{LoopPoints, Voice};

use crate::boundary::{duration, required};
use crate::engine::{FsbplayEngine, FsbplayVoice};
use crate::enums;
use crate::group::{FsbplayGroup, group_of};
use crate::play::{FsbplayPlay, play_or_default};
use crate::sound::{FsbplaySound, sound_of};
use crate::status::{FsbplayStatus, Outcome, call};

pub(crate) fn voice_of(engine: Option<&FsbplayEngine>, voice: FsbplayVoice) -> Outcome<Voice> {
    Ok(required(engine, "engine")?.voice(voice)?)
}

/// The body of a call that only sets a value on a voice.
pub(crate) fn set(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    change: impl FnOnce(&Voice) -> Outcome,
) -> FsbplayStatus {
    call(|| required(engine, "engine")?.change_voice(voice, change))
}

/// Starts a voice, and never waits for the disk. `play` may be NULL, to follow the bank. `out` may
/// be NULL: a voice plays to its end unattended.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_engine_play(
    engine: Option<&FsbplayEngine>,
    sound: Option<&FsbplaySound>,
    play: Option<&FsbplayPlay>,
    out: Option<&mut MaybeUninit<FsbplayVoice>>,
) -> FsbplayStatus {
    call(|| {
        let out = out.map(|out| out.write(0));
        let handle = required(engine, "engine")?;
        let voice = handle.register(handle.engine.play(sound_of(sound)?, play_or_default(play))?);
        if let Some(out) = out {
            *out = voice;
        }
        Ok(())
    })
}

/// Whether the voice is playing, paused or waiting for its start. It is false as soon as the voice
/// has been stopped or stolen, although the short fade and the END event are still to come.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_is_alive(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
) -> bool {
    let mut is_alive = false;
    call(|| {
        is_alive = engine.is_some_and(|engine| engine.voice(voice).is_ok_and(|it| it.is_alive()));
        Ok(())
    });
    is_alive
}

/// Ends the voice. Like every change to a voice, it is ramped so as not to click.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_stop(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.stop()?))
}

/// Ends the voice on a frame. If several are set, the earliest applies.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_stop_at(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    frame: u64,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.stop_at(frame)?))
}

/// Fades the voice to silence, and ends it. No later command can undo that.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_fade_out(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    seconds: f64,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.fade_out(duration(seconds)?)?))
}

/// Pauses the voice.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_pause(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.pause()?))
}

/// Resumes the voice.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_resume(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.resume()?))
}

/// Sets the voice's volume. 1 is unity.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_volume(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    volume: f32,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.set_volume(volume)?))
}

/// Fades the voice's volume linearly.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_fade(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    volume: f32,
    seconds: f64,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.fade(volume, duration(seconds)?)?))
}

/// Like `fsbplay_voice_fade`, beginning on a frame.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_fade_at(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    frame: u64,
    volume: f32,
    seconds: f64,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.fade_at(frame, volume, duration(seconds)?)?))
}

/// Sets the voice's pan, from -1 (left) to 1 (right). A voice with a 3D position refuses it.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_pan(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    pan: f32,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.set_pan(pan)?))
}

/// Sets the voice's speed. 2 is an octave up, and at 0 it stands still.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_pitch(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    pitch: f32,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.set_pitch(pitch)?))
}

/// Sets one stem's gain. A stem at 0 is not decoded.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_stem_gain(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    stem: usize,
    gain: f32,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.set_stem_gain(stem, gain)?))
}

/// Fades one stem's gain linearly.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_fade_stem(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    stem: usize,
    gain: f32,
    seconds: f64,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.fade_stem(stem, gain, duration(seconds)?)?))
}

/// Like `fsbplay_voice_fade_stem`, beginning on a frame.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_fade_stem_at(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    frame: u64,
    stem: usize,
    gain: f32,
    seconds: f64,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.fade_stem_at(frame, stem, gain, duration(seconds)?)?))
}

/// Goes to a sample, as soon as its data is ready.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_seek(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    sample: u64,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.seek(sample)?))
}

/// Goes to a time from the sound's start, as soon as its data is ready.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_seek_time(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    seconds: f64,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.seek_time(duration(seconds)?)?))
}

/// Goes to `target`, which counts by the FsbplayPosition `unit`, with all stems together. `when` is
/// a frame, FSBPLAY_NOW, FSBPLAY_AT_NEXT_STARTPOINT or FSBPLAY_AT_LOOP_END.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_jump(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    unit: i32,
    target: u64,
    when: i64,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.jump(enums::position(unit, target)?, enums::when(when)?)?))
}

/// Like `fsbplay_voice_jump`, with a crossfade from the old position to the new one.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_crossfade(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    unit: i32,
    target: u64,
    when: i64,
    seconds: f64,
) -> FsbplayStatus {
    call(|| {
        Ok(voice_of(engine, voice)?.crossfade(
            enums::position(unit, target)?,
            enums::when(when)?,
            duration(seconds)?,
        )?)
    })
}

/// Cancels the jump that is waiting for its frame or its place in the music, if there is one.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_cancel_jump(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.cancel_jump()?))
}

/// As `fsbplay_play_set_passes`, counting from now. FSBPLAY_NO_LOOP lets it run on to its end.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_passes(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    passes: i32,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.set_looping(enums::looping(passes)?)?))
}

/// Loops from sample `start` to sample `end`, both included. If the new loop has been passed,
/// the voice plays to its end, so seek as well.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_loop_points(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    start: u64,
    end: u64,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.set_loop_points(LoopPoints::new(start, end))?))
}

/// Sets one of a sequence's variables.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_variable(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    index: u8,
    value: i16,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.set_variable(index, value)?))
}

/// Silences the voice, or undoes that. It keeps its time and its volume.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_muted(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    is_muted: bool,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.set_muted(is_muted)?))
}

/// Sets the voice's priority. 0 is the most important, and 256 the least.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_priority(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    priority: u16,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.set_priority(priority)?))
}

/// Moves the voice to `group`.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_group(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    group: Option<&FsbplayGroup>,
) -> FsbplayStatus {
    call(|| Ok(voice_of(engine, voice)?.set_group(group_of(group)?)?))
}

/// Keeps a number or a pointer of your own with the voice. Its events carry it too.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_user_data(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    user_data: u64,
) -> FsbplayStatus {
    set(engine, voice, |voice| {
        voice.set_user_data(user_data);
        Ok(())
    })
}
