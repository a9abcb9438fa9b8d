//! How a sound is to be played.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use fsbplay_engine::{LoopPoints, Play};

use crate::boundary::{array, create, duration, free, or_unknown, put, required, size};
use crate::engine::{FsbplayEngine, FsbplayVoice};
use crate::enums;
use crate::group::{FsbplayGroup, group_of};
use crate::sound::{FsbplaySound, sound_of};
use crate::status::{FsbplayStatus, Outcome, call};

/// How to play a sound. One may be used for any number of voices, and changed or freed while they
/// play. Its values are checked against the sound by `fsbplay_engine_play`.
pub struct FsbplayPlay(Play);

pub(crate) fn play_or_default(handle: Option<&FsbplayPlay>) -> Play {
    handle.map_or_else(Play::new, |play| play.0.clone())
}

pub(crate) fn set(
    handle: Option<&mut FsbplayPlay>,
    change: impl FnOnce(Play) -> Outcome<Play>,
) -> FsbplayStatus {
    call(|| {
        let play = &mut required(handle, "play")?.0;
        *play = change(play.clone())?;
        Ok(())
    })
}

/// Makes options that follow the sound's defaults, and else the bank, as FMOD does.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_new(
    out: Option<&mut MaybeUninit<*mut FsbplayPlay>>,
) -> FsbplayStatus {
    create(out, || Ok(FsbplayPlay(Play::new())))
}

/// Makes options with the layout and the looping that the game would choose for this sound.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_as_game(
    sound: Option<&FsbplaySound>,
    out: Option<&mut MaybeUninit<*mut FsbplayPlay>>,
) -> FsbplayStatus {
    create(out, || Ok(FsbplayPlay(Play::as_game(sound_of(sound)?))))
}

/// Begins at a startpoint.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_startpoint(
    play: Option<&mut FsbplayPlay>,
    startpoint: usize,
) -> FsbplayStatus {
    set(play, |play| Ok(play.startpoint(startpoint)))
}

/// Begins at a sample.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_seek(
    play: Option<&mut FsbplayPlay>,
    sample: u64,
) -> FsbplayStatus {
    set(play, |play| Ok(play.seek(sample)))
}

/// Begins at a time from the sound's start.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_seek_time(
    play: Option<&mut FsbplayPlay>,
    seconds: f64,
) -> FsbplayStatus {
    set(play, |play| Ok(play.seek_time(duration(seconds)?)))
}

/// Plays to the loop's end this many times, and then on to the sound's end. `passes` may also be
/// FSBPLAY_NO_LOOP or FSBPLAY_FOREVER.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_passes(
    play: Option<&mut FsbplayPlay>,
    passes: i32,
) -> FsbplayStatus {
    set(play, |play| Ok(play.looping(enums::looping(passes)?)))
}

/// Overrides the bank's loop with one from sample `start` to sample `end`, both included.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_loop_points(
    play: Option<&mut FsbplayPlay>,
    start: u64,
    end: u64,
) -> FsbplayStatus {
    set(play, |play| Ok(play.loop_points(LoopPoints::new(start, end))))
}

/// Interprets the channels by this FsbplayLayout.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_layout(
    play: Option<&mut FsbplayPlay>,
    layout: i32,
) -> FsbplayStatus {
    set(play, |play| Ok(play.layout(enums::layout(layout)?)))
}

/// Plays the channels as stored: no layout, volume, pan, start ramp or resampling.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_raw(play: Option<&mut FsbplayPlay>) -> FsbplayStatus {
    set(play, |play| Ok(play.raw()))
}

/// Overrides the track's volume. 1 is unity.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_volume(
    play: Option<&mut FsbplayPlay>,
    volume: f32,
) -> FsbplayStatus {
    set(play, |play| Ok(play.volume(volume)))
}

/// Overrides the track's pan. From -1 (left) to 1 (right).
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_pan(play: Option<&mut FsbplayPlay>, pan: f32) -> FsbplayStatus {
    set(play, |play| Ok(play.pan(pan)))
}

/// Overrides the track's playback speed. 2 is an octave up.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_pitch(
    play: Option<&mut FsbplayPlay>,
    pitch: f32,
) -> FsbplayStatus {
    set(play, |play| Ok(play.pitch(pitch)))
}

/// Overrides the track's priority. 0 is the most important, and 256 the least.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_priority(
    play: Option<&mut FsbplayPlay>,
    priority: u16,
) -> FsbplayStatus {
    set(play, |play| Ok(play.priority(priority)))
}

/// Plays in this group, in place of the master.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_group(
    play: Option<&mut FsbplayPlay>,
    group: Option<&FsbplayGroup>,
) -> FsbplayStatus {
    set(play, |play| Ok(play.group(group_of(group)?)))
}

/// Starts paused, until `fsbplay_voice_resume`.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_paused(play: Option<&mut FsbplayPlay>) -> FsbplayStatus {
    set(play, |play| Ok(play.paused()))
}

/// Begins on this frame of the engine's clock.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_at(play: Option<&mut FsbplayPlay>, frame: u64) -> FsbplayStatus {
    set(play, |play| Ok(play.at(frame)))
}

/// Begins on this frame of its group's clock, which `fsbplay_group_now` reads. A pause of the group
/// delays the start by as much as it delays the group's other voices.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_at_group_frame(
    play: Option<&mut FsbplayPlay>,
    frame: u64,
) -> FsbplayStatus {
    set(play, |play| Ok(play.at_group_frame(frame)))
}

/// Begins on the frame after `voice` ends, with no gap. If it has ended already, this fails with
/// FSBPLAY_STATUS_FINISHED: play the sound at once. Stopping `voice` starts this one too.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_after(
    play: Option<&mut FsbplayPlay>,
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
) -> FsbplayStatus {
    set(play, |play| Ok(play.after(&required(engine, "engine")?.voice(voice)?)))
}

/// Crossfades from `voice`, starting at the position that it has reached: for a rebuilt sound, or
/// another mix of the same one. Make the new sound with `fsbplay_bank_load`, or it starts late.
/// This stops `voice`, and so starts any voice that was to follow it.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_replacing(
    play: Option<&mut FsbplayPlay>,
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    seconds: f64,
) -> FsbplayStatus {
    set(play, |play| {
        Ok(play.replacing(&required(engine, "engine")?.voice(voice)?, duration(seconds)?))
    })
}

/// Ends after this many frames, unless the sound ends sooner.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_duration(
    play: Option<&mut FsbplayPlay>,
    frames: u64,
) -> FsbplayStatus {
    set(play, |play| Ok(play.duration(frames)))
}

/// Fades out over the last `frames`. With a number of passes and no duration, the sound keeps
/// looping after the last pass, and the fade covers that extra part.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_end_fade(
    play: Option<&mut FsbplayPlay>,
    frames: u64,
) -> FsbplayStatus {
    set(play, |play| Ok(play.end_fade(frames)))
}

/// Gives the voice its user data.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_user_data(
    play: Option<&mut FsbplayPlay>,
    user_data: u64,
) -> FsbplayStatus {
    set(play, |play| Ok(play.user_data(user_data)))
}

/// Seeds a sequence's random numbers.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_seed(
    play: Option<&mut FsbplayPlay>,
    seed: u32,
) -> FsbplayStatus {
    set(play, |play| Ok(play.seed(seed)))
}

/// Gives one of a sequence's variables its first value.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_variable(
    play: Option<&mut FsbplayPlay>,
    index: u8,
    value: i16,
) -> FsbplayStatus {
    set(play, |play| Ok(play.variable(index, value)))
}

/// Gives the first `count` stems a gain each. The others have 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_play_set_stem_gains(
    play: Option<&mut FsbplayPlay>,
    gains: *const f32,
    count: usize,
) -> FsbplayStatus {
    // SAFETY: the header's rules.
    set(play, |play| Ok(play.stem_gains(unsafe { array(gains, count, "gains") }?)))
}

/// Gives the number of frames that `sound` would last at `rate` Hz, or FSBPLAY_UNKNOWN if it has no
/// end. `play` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_frames(
    play: Option<&FsbplayPlay>,
    sound: Option<&FsbplaySound>,
    rate: u32,
    out: Option<&mut MaybeUninit<i64>>,
) -> FsbplayStatus {
    call(|| put(out, or_unknown(play_or_default(play).output_frames(sound_of(sound)?, rate)?)))
}

/// A part of a sound that has a gain of its own.
#[repr(C)]
pub struct FsbplayStem {
    /// sizeof this struct.
    size: u32,
    /// The track that it belongs to.
    track: usize,
    /// The sound's channels that belong to the stem.
    channels: *const usize,
    /// The number of `channels`.
    channel_count: usize,
}

/// Calls `each` for every stem that `sound` would have, in order, before it returns. `play` may be
/// NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_play_stems(
    play: Option<&FsbplayPlay>,
    sound: Option<&FsbplaySound>,
    each: Option<unsafe extern "C" fn(user: *mut c_void, stem: *const FsbplayStem)>,
    user: *mut c_void,
) -> FsbplayStatus {
    call(|| {
        let each = required(each, "each")?;
        for stem in play_or_default(play).stems(sound_of(sound)?)? {
            let (channels, channel_count) = (stem.channels.as_ptr(), stem.channels.len());
            let shown = FsbplayStem {
                size: size::<FsbplayStem>(),
                track: stem.track,
                channels,
                channel_count,
            };
            // SAFETY: the header's rules.
            unsafe { each(user, &shown) }
        }
        Ok(())
    })
}

/// Frees the options.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_free(play: Option<Box<FsbplayPlay>>) {
    free(play);
}
