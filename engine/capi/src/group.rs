//! Voices that are turned down, paused and stopped together.

use std::mem::MaybeUninit;

use fsbplay_engine::Group;

use crate::boundary::{create, duration, free, required};
use crate::engine::{FsbplayEngine, engine_of};
use crate::status::{FsbplayStatus, Outcome, call};

/// Holds voices and other groups. What is done to it is done to all of those.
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

/// Sets its volume. 1 is unity.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_set_volume(
    group: Option<&FsbplayGroup>,
    volume: f32,
) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.set_volume(volume)?))
}

/// Moves its volume in a straight line.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_fade(
    group: Option<&FsbplayGroup>,
    volume: f32,
    seconds: f64,
) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.fade(volume, duration(seconds)?)?))
}

/// Holds its voices where they are. The engine's clock goes on, and with it fades and whatever was
/// scheduled for a frame.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_pause(group: Option<&FsbplayGroup>) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.pause()?))
}

/// Lets them go on, except those that are paused themselves.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_resume(group: Option<&FsbplayGroup>) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.resume()?))
}

/// Ends its voices. The group can take new ones.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_stop(group: Option<&FsbplayGroup>) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.stop()?))
}

/// Frees the handle. The group's voices play on.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_free(group: Option<Box<FsbplayGroup>>) {
    free(group);
}
