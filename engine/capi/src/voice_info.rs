//! What a voice says about itself.

use std::mem::MaybeUninit;

use fsbplay_engine::{Error, Voice};

use crate::boundary::{create, describe, growable, or_unknown, out_array, put, required, size};
use crate::engine::{FsbplayEngine, FsbplayVoice};
use crate::enums::{self, FsbplayRolloff};
use crate::group::FsbplayGroup;
use crate::sound::FsbplaySound;
use crate::spatial::FsbplayVector;
use crate::status::{Failure, FsbplayStatus, call};
use crate::voice::voice_of;

/// A voice at this moment. Its settings are as last set.
#[repr(C)]
pub struct FsbplayVoiceInfo {
    /// sizeof this struct.
    size: u32,
    /// How often it has been heard to wrap.
    pass: u32,
    /// The sample that is being heard, or FSBPLAY_UNKNOWN before the first. It runs backwards only
    /// at a wrap or a jump.
    audible_sample: i64,
    /// The frame that it began on, or FSBPLAY_UNKNOWN until that has been rendered.
    first_frame: i64,
    /// One past its last frame, or FSBPLAY_UNKNOWN until that has been rendered.
    end_frame: i64,
    /// The number of its stems.
    stems: usize,
    /// Your own number.
    user_data: u64,
    /// The position to show, as a time from the sound's start. A start or a seek counts at once.
    seconds: f64,
    /// How many frames it has spent silent, waiting for its data.
    starved_frames: u64,
    /// The loop's first sample, or FSBPLAY_UNKNOWN for a sequence.
    loop_start: i64,
    /// The loop's last sample, likewise.
    loop_end: i64,
    /// The passes that are left, this one included; or FSBPLAY_NO_LOOP or FSBPLAY_FOREVER.
    passes: i32,
    /// Its own volume. Once a fade has begun, it is the fade's target.
    volume: f32,
    /// Its gain by volume, loudest stem, groups, distance and cone together.
    audibility: f32,
    /// Its pan.
    pan: f32,
    /// Its own pitch.
    pitch: f32,
    /// Its low-pass's cutoff, or 0.
    lowpass_hz: f32,
    /// Its high-pass's cutoff, or 0.
    highpass_hz: f32,
    /// Its position, if it `is_3d`.
    position: FsbplayVector,
    /// Its velocity.
    velocity: FsbplayVector,
    /// The direction of its cone.
    direction: FsbplayVector,
    /// The distance within which it is at full volume.
    nearest: f32,
    /// The distance beyond which it gets no quieter.
    farthest: f32,
    /// How it gets quieter in between.
    rolloff: FsbplayRolloff,
    /// As for `fsbplay_voice_set_cone`.
    cone_inside_degrees: f32,
    /// Likewise.
    cone_outside_degrees: f32,
    /// Likewise.
    cone_outside_gain: f32,
    /// Its priority.
    priority: u16,
    /// Whether the voice itself is paused, whatever its groups are.
    is_paused: bool,
    /// Whether the voice itself is muted.
    is_muted: bool,
    /// Whether it was only keeping time in the last render.
    is_virtual: bool,
    /// Whether it has a position.
    is_3d: bool,
    /// Whether it moves with the listener.
    is_head_relative: bool,
}

growable!(FsbplayVoiceInfo, first: stems);

/// Describes the voice, until its end has been heard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_voice_info(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    out: *mut FsbplayVoiceInfo,
) -> FsbplayStatus {
    let info = |voice: Voice| {
        let (heard, loop_points) = (voice.audible(), voice.loop_points());
        let ((nearest, farthest), cone) = (voice.distances(), voice.cone());
        FsbplayVoiceInfo {
            size: size::<FsbplayVoiceInfo>(),
            pass: heard.map_or(0, |heard| heard.pass),
            audible_sample: or_unknown(heard.map(|heard| heard.sample)),
            first_frame: or_unknown(voice.first_frame()),
            end_frame: or_unknown(voice.end_frame()),
            stems: voice.stems(),
            user_data: voice.user_data(),
            seconds: voice.time().as_secs_f64(),
            starved_frames: voice.starved_frames(),
            loop_start: or_unknown(loop_points.map(|points| points.start)),
            loop_end: or_unknown(loop_points.map(|points| points.end)),
            passes: enums::passes(voice.looping()),
            volume: voice.volume(),
            audibility: voice.audibility(),
            pan: voice.pan(),
            pitch: voice.pitch(),
            lowpass_hz: voice.lowpass(),
            highpass_hz: voice.highpass(),
            position: voice.position().unwrap_or_default().into(),
            velocity: voice.velocity().into(),
            direction: voice.direction().into(),
            nearest,
            farthest,
            rolloff: voice.rolloff().into(),
            cone_inside_degrees: cone.inside_degrees,
            cone_outside_degrees: cone.outside_degrees,
            cone_outside_gain: cone.outside_gain,
            priority: voice.priority(),
            is_paused: voice.is_paused(),
            is_muted: voice.is_muted(),
            is_virtual: voice.is_virtual(),
            is_3d: voice.position().is_some(),
            is_head_relative: voice.is_head_relative(),
        }
    };
    // SAFETY: the header's rules.
    unsafe { describe(out, || Ok(info(required(engine, "engine")?.audible_voice(voice)?))) }
}

/// Fills `out` with the highest level of each of the first `count` stems since the last call, after
/// its gain; 0 for a stem that it lacks. The first call turns the meters on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_voice_take_stem_peaks(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    out: *mut f32,
    count: usize,
) -> FsbplayStatus {
    call(|| {
        let peaks = voice_of(engine, voice)?.take_stem_peaks();
        // SAFETY: the header's rules.
        unsafe { out_array(out, count) }?.iter_mut().zip(peaks).for_each(|(out, peak)| *out = peak);
        Ok(())
    })
}

/// Gives one stem's gain. Once a fade has begun, it is the fade's target.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_stem_gain(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    stem: usize,
    out: Option<&mut MaybeUninit<f32>>,
) -> FsbplayStatus {
    call(|| put(out, voice_of(engine, voice)?.stem_gain(stem)?))
}

/// Gives the value that you last gave one of a sequence's variables. It fails with
/// FSBPLAY_STATUS_NOT_FOUND if you have given none.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_variable(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    index: u8,
    out: Option<&mut MaybeUninit<i16>>,
) -> FsbplayStatus {
    let unset =
        || Failure::new(FsbplayStatus::NotFound, format!("variable {index} has not been set"));
    call(|| put(out, voice_of(engine, voice)?.variable(index).ok_or_else(unset)?))
}

/// Gives a new handle to the sound that the voice plays.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_sound(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    out: Option<&mut MaybeUninit<*mut FsbplaySound>>,
) -> FsbplayStatus {
    create(out, || Ok(FsbplaySound(voice_of(engine, voice)?.sound().clone())))
}

/// Gives a new handle to the voice's group.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_group(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    out: Option<&mut MaybeUninit<*mut FsbplayGroup>>,
) -> FsbplayStatus {
    create(out, || Ok(FsbplayGroup(voice_of(engine, voice)?.group().ok_or(Error::Finished)?)))
}
