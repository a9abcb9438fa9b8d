//! A track, or several in lockstep, ready to play.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use fsbplay_engine::Sound;

use crate::bank::{FsbplayBank, bank_of};
use crate::boundary::{
    FSBPLAY_UNKNOWN, array, create, describe, free, growable, or_unknown, put, required, size,
};
use crate::enums::FsbplayLayout;
use crate::status::{FsbplayStatus, Outcome, call};
use crate::text::{FSBPLAY_TEXT_BYTES, field};
use crate::track::{FsbplayNoteFn, FsbplayStartpoint, FsbplayTrackInfo, nth, report_notes};

/// Something to play, on any number of voices and engines.
pub struct FsbplaySound(pub(crate) Sound);

pub(crate) fn sound_of(handle: Option<&FsbplaySound>) -> Outcome<&Sound> {
    Ok(&required(handle, "sound")?.0)
}

/// Makes a sound that streams from the bank. Blocks while it reads the track's first frames, or the
/// whole track if that is a sequence or under 256 KiB.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_bank_sound(
    bank: Option<&FsbplayBank>,
    track: usize,
    out: Option<&mut MaybeUninit<*mut FsbplaySound>>,
) -> FsbplayStatus {
    create(out, || Ok(FsbplaySound(bank_of(bank)?.sound(track)?)))
}

/// Makes a sound that is held whole in memory, still compressed. Blocks.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_bank_load(
    bank: Option<&FsbplayBank>,
    track: usize,
    out: Option<&mut MaybeUninit<*mut FsbplaySound>>,
) -> FsbplayStatus {
    create(out, || Ok(FsbplaySound(bank_of(bank)?.load(track)?)))
}

/// Makes a sound that is held as PCM, at 4 bytes a sample, so that starting it costs no decoding.
/// Use it for short effects that are played often. Blocks.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_bank_decode(
    bank: Option<&FsbplayBank>,
    track: usize,
    out: Option<&mut MaybeUninit<*mut FsbplaySound>>,
) -> FsbplayStatus {
    create(out, || Ok(FsbplaySound(bank_of(bank)?.decode(track)?)))
}

/// Makes the sound that the game would play: track 0, or all the layers of a LittleBigPlanet song.
/// Blocks, as `fsbplay_bank_sound` does.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_bank_game_sound(
    bank: Option<&FsbplayBank>,
    out: Option<&mut MaybeUninit<*mut FsbplaySound>>,
) -> FsbplayStatus {
    create(out, || Ok(FsbplaySound(bank_of(bank)?.game_sound()?)))
}

/// Makes one sound of `count` that play in lockstep. The first gives the length, the loop and the
/// startpoints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_sound_layered(
    layers: *const *mut FsbplaySound,
    count: usize,
    out: Option<&mut MaybeUninit<*mut FsbplaySound>>,
) -> FsbplayStatus {
    create(out, || {
        // SAFETY: the header's rules; and a pointer has the layout of an optional reference.
        let layers = unsafe { array(layers.cast::<Option<&FsbplaySound>>(), count, "layers") }?;
        let layers: Outcome<Vec<_>> =
            layers.iter().map(|&layer| sound_of(layer).cloned()).collect();
        Ok(FsbplaySound(Sound::layered(&layers?)?))
    })
}

/// Makes a sound of `count` interleaved samples, whose full scale is 1. They are copied. It plays
/// once, unless its options loop it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_sound_from_samples(
    samples: *const f32,
    count: usize,
    channels: usize,
    rate: u32,
    out: Option<&mut MaybeUninit<*mut FsbplaySound>>,
) -> FsbplayStatus {
    create(out, || {
        // SAFETY: the header's rules.
        let samples = unsafe { array(samples, count, "samples") }?.to_vec();
        Ok(FsbplaySound(Sound::from_samples(samples, channels, rate)?))
    })
}

/// Like `fsbplay_sound_from_samples`, for 16-bit samples.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_sound_from_samples_i16(
    samples: *const i16,
    count: usize,
    channels: usize,
    rate: u32,
    out: Option<&mut MaybeUninit<*mut FsbplaySound>>,
) -> FsbplayStatus {
    create(out, || {
        // SAFETY: the header's rules.
        let samples = unsafe { array(samples, count, "samples") }?.to_vec();
        Ok(FsbplaySound(Sound::from_samples_i16(samples, channels, rate)?))
    })
}

/// A sound as it will play.
#[repr(C)]
pub struct FsbplaySoundInfo {
    /// sizeof this struct.
    size: u32,
    /// Samples per second.
    rate: u32,
    /// The channels of all its layers.
    channels: usize,
    /// The number of its tracks.
    layers: usize,
    /// The number of its startpoints.
    startpoints: usize,
    /// Its playable length as far as is known, or FSBPLAY_UNKNOWN for a sequence.
    samples: i64,
    /// The loop's first sample, or FSBPLAY_UNKNOWN for a sequence.
    loop_start: i64,
    /// The loop's last sample, likewise.
    loop_end: i64,
    /// The layout that `fsbplay_play_as_game` takes.
    game_layout: FsbplayLayout,
    /// Whether `fsbplay_play_as_game` loops it.
    game_loops: bool,
    /// The reason for `game_layout`.
    game_layout_reason: [c_char; FSBPLAY_TEXT_BYTES],
    /// The reason for `game_loops`.
    game_loop_reason: [c_char; FSBPLAY_TEXT_BYTES],
    /// `samples` as a time, or FSBPLAY_UNKNOWN.
    seconds: f64,
}

growable!(FsbplaySoundInfo, first: game_loop_reason);

impl From<&Sound> for FsbplaySoundInfo {
    fn from(sound: &Sound) -> Self {
        let game = sound.game_choices();
        Self {
            size: size::<Self>(),
            rate: sound.rate(),
            channels: sound.channels(),
            layers: sound.tracks().count(),
            startpoints: sound.info().startpoints.len(),
            samples: or_unknown(sound.samples()),
            loop_start: or_unknown(sound.loop_points().map(|points| points.start)),
            loop_end: or_unknown(sound.loop_points().map(|points| points.end)),
            game_layout: game.layout.into(),
            game_loops: game.loops,
            game_layout_reason: field(game.layout_reason),
            game_loop_reason: field(game.loop_reason),
            seconds: sound.duration().map_or(FSBPLAY_UNKNOWN as f64, |it| it.as_secs_f64()),
        }
    }
}

/// Describes the sound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_sound_info(
    sound: Option<&FsbplaySound>,
    out: *mut FsbplaySoundInfo,
) -> FsbplayStatus {
    // SAFETY: the header's rules.
    unsafe { describe(out, || Ok(sound_of(sound)?.into())) }
}

/// Describes the track of one of its layers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_sound_track(
    sound: Option<&FsbplaySound>,
    layer: usize,
    out: *mut FsbplayTrackInfo,
) -> FsbplayStatus {
    let track = || Ok((*nth(&Vec::from_iter(sound_of(sound)?.tracks()), layer, "layer")?).into());
    // SAFETY: the header's rules.
    unsafe { describe(out, track) }
}

/// Describes one of its startpoints. They are in playing order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_sound_startpoint(
    sound: Option<&FsbplaySound>,
    startpoint: usize,
    out: *mut FsbplayStartpoint,
) -> FsbplayStatus {
    // SAFETY: the header's rules.
    unsafe { describe(out, || FsbplayStartpoint::from_track(sound_of(sound)?.info(), startpoint)) }
}

/// Reads the sound through, so that its length and its warnings are final. Blocks.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_sound_scan(sound: Option<&FsbplaySound>) -> FsbplayStatus {
    call(|| Ok(sound_of(sound)?.scan()?))
}

/// Calls `each` for every warning about the sound so far, before returning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_sound_warnings(
    sound: Option<&FsbplaySound>,
    each: FsbplayNoteFn,
    user: *mut c_void,
) -> FsbplayStatus {
    call(|| {
        let warnings = sound_of(sound)?.warnings().into_iter();
        // SAFETY: the header's rules.
        unsafe { report_notes(warnings.map(|(track, found)| (Some(track), found)), each, user) }
    })
}

/// Says whether two handles are of one sound, as when one came from `fsbplay_voice_sound`.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_sound_is_same(
    sound: Option<&FsbplaySound>,
    other: Option<&FsbplaySound>,
    out: Option<&mut MaybeUninit<bool>>,
) -> FsbplayStatus {
    call(|| put(out, sound_of(sound)? == sound_of(other)?))
}

/// Frees the handle. The sound's voices play on, unless you call `fsbplay_engine_stop_sound` first.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_sound_free(sound: Option<Box<FsbplaySound>>) {
    free(sound);
}
