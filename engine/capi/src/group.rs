//! Voices that are turned down, paused and stopped together.

use std::mem::MaybeUninit;

use fsbplay_engine::Group;

use crate::boundary::{create, duration, free, required};
use crate::engine::{FsbplayEngine, engine_of};
use crate::status::{FsbplayStatus, Outcome, call};

/// A group of voices and other groups. A command to the group applies to all of them.
pub struct FsbplayGroup(Group);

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

/// Pauses the group's voices. The engine's clock keeps running, so fades and scheduled commands
/// still take effect.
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

/// Frees the handle. The group's voices play on.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_free(group: Option<Box<FsbplayGroup>>) {
    free(group);
}
