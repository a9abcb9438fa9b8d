//! Voices that are turned down, paused and stopped together.

use std::mem::MaybeUninit;

use fsbplay_engine::Group;

use crate::boundary::{create, describe, duration, free, growable, put, required, size};
use crate::engine::{FsbplayEngine, FsbplayVoice, engine_of};
use crate::status::{Failure, FsbplayStatus, Outcome, call};

/// A group of voices and other groups. A command to the group applies to all of them.
pub struct FsbplayGroup(pub(crate) Group);

pub(crate) fn group_of(handle: Option<&FsbplayGroup>) -> Outcome<&Group> {
    Ok(&required(handle, "group")?.0)
}

/// Gives a new handle to the group that holds everything.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_engine_master(
    engine: Option<&FsbplayEngine>,
    out: Option<&mut MaybeUninit<*mut FsbplayGroup>>,
) -> FsbplayStatus {
    create(out, || Ok(FsbplayGroup(engine_of(engine)?.master())))
}

/// Makes a group inside this one.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_child(
    group: Option<&FsbplayGroup>,
    out: Option<&mut MaybeUninit<*mut FsbplayGroup>>,
) -> FsbplayStatus {
    create(out, || Ok(FsbplayGroup(group_of(group)?.child()?)))
}

/// Sets the group's volume. 1 is unity.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_set_volume(
    group: Option<&FsbplayGroup>,
    volume: f32,
) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.set_volume(volume)?))
}

/// Fades the group's volume linearly.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_fade(
    group: Option<&FsbplayGroup>,
    volume: f32,
    seconds: f64,
) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.fade(volume, duration(seconds)?)?))
}

/// Pauses the group's voices, and halts its clock. The engine's clock keeps running, so fades, and
/// whatever is scheduled on that clock, still take effect.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_pause(group: Option<&FsbplayGroup>) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.pause()?))
}

/// Resumes the group's voices, except those that are paused individually.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_resume(group: Option<&FsbplayGroup>) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.resume()?))
}

/// Stops the group's voices. The group stays usable.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_stop(group: Option<&FsbplayGroup>) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.stop()?))
}

/// Silences the group, or undoes that. Its voices keep their time, and its volume is kept.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_set_muted(
    group: Option<&FsbplayGroup>,
    is_muted: bool,
) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.set_muted(is_muted)?))
}

/// Sets the group's pitch, which multiplies down the tree. At 0 its voices stand still.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_set_pitch(
    group: Option<&FsbplayGroup>,
    pitch: f32,
) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.set_pitch(pitch)?))
}

/// Gives the group's clock, in frames, for `fsbplay_play_set_at_group_frame`. It begins at its
/// parent's reading, and stands still while the group or one above it is paused. If a pause has
/// voices to fade out, the clock runs on with them for those 128 frames.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_now(
    group: Option<&FsbplayGroup>,
    frame: Option<&mut MaybeUninit<u64>>,
) -> FsbplayStatus {
    call(|| put(frame, group_of(group)?.now()))
}

/// Keeps a number or a pointer of your own with the group.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_set_user_data(
    group: Option<&FsbplayGroup>,
    user_data: u64,
) -> FsbplayStatus {
    call(|| group_of(group).map(|group| group.set_user_data(user_data)))
}

/// Makes freeing the group's last handle stop its voices. Without this, a group that is freed while
/// paused keeps them until they are stopped or stolen. An FsbplayPlay that names the group holds a
/// handle.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_set_stops_on_drop(
    group: Option<&FsbplayGroup>,
    stops: bool,
) -> FsbplayStatus {
    call(|| group_of(group).map(|group| group.set_stops_on_drop(stops)))
}

/// Gives a new handle to the group that this one is inside. The master fails with
/// FSBPLAY_STATUS_NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_parent(
    group: Option<&FsbplayGroup>,
    out: Option<&mut MaybeUninit<*mut FsbplayGroup>>,
) -> FsbplayStatus {
    let is_master = || Failure::new(FsbplayStatus::NotFound, "the master group has no parent");
    create(out, || group_of(group)?.parent().map(FsbplayGroup).ok_or_else(is_master))
}

/// Says whether two handles are of one group, as when one came from `fsbplay_voice_group`.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_is_same(
    group: Option<&FsbplayGroup>,
    other: Option<&FsbplayGroup>,
    out: Option<&mut MaybeUninit<bool>>,
) -> FsbplayStatus {
    call(|| put(out, group_of(group)? == group_of(other)?))
}

/// Like `fsbplay_engine_voices`, for the voices in `group` or below it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_engine_group_voices(
    engine: Option<&FsbplayEngine>,
    group: Option<&FsbplayGroup>,
    out: *mut FsbplayVoice,
    capacity: usize,
    out_count: Option<&mut MaybeUninit<usize>>,
) -> FsbplayStatus {
    call(|| {
        let (handle, group) = (required(engine, "engine")?, group_of(group)?);
        if *group.engine() != handle.engine {
            return Err(Failure::invalid("the group belongs to another engine"));
        }
        // SAFETY: the header's rules.
        unsafe { handle.list(group.voices(), out, capacity, out_count) }
    })
}

/// A group's settings, as last set.
#[repr(C)]
pub struct FsbplayGroupInfo {
    /// sizeof this struct.
    size: u32,
    /// Its own volume. During a fade it is the fade's target.
    volume: f32,
    /// As `fsbplay_group_now`.
    now: u64,
    /// Your own number.
    user_data: u64,
    /// Its own pitch.
    pitch: f32,
    /// Its low-pass's cutoff, or 0.
    lowpass_hz: f32,
    /// Its high-pass's cutoff, or 0.
    highpass_hz: f32,
    /// Its reverb's gain, or 0.
    reverb_wet: f32,
    /// Its reverb's decay.
    reverb_decay_seconds: f32,
    /// Its limiter's ceiling, or 0.
    limiter_ceiling: f32,
    /// Whether it has a callback of yours.
    has_callback: bool,
    /// Whether the group itself is paused, whatever those above it are.
    is_paused: bool,
    /// Whether the group itself is muted.
    is_muted: bool,
    /// As `fsbplay_group_set_stops_on_drop`.
    stops_on_drop: bool,
}

growable!(FsbplayGroupInfo);

/// Describes the group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_group_info(
    group: Option<&FsbplayGroup>,
    out: *mut FsbplayGroupInfo,
) -> FsbplayStatus {
    let info = |group: &Group| FsbplayGroupInfo {
        size: size::<FsbplayGroupInfo>(),
        volume: group.volume(),
        now: group.now(),
        user_data: group.user_data(),
        pitch: group.pitch(),
        lowpass_hz: group.lowpass(),
        highpass_hz: group.highpass(),
        reverb_wet: group.reverb().0,
        reverb_decay_seconds: group.reverb().1,
        limiter_ceiling: group.limiter(),
        has_callback: group.has_callback(),
        is_paused: group.is_paused(),
        is_muted: group.is_muted(),
        stops_on_drop: group.stops_on_drop(),
    };
    // SAFETY: the header's rules.
    unsafe { describe(out, || group_of(group).map(info)) }
}

/// Frees the handle. The group's voices play on, unless it stops on drop.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_free(group: Option<Box<FsbplayGroup>>) {
    free(group);
}
