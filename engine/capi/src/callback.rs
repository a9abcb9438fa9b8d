//! The host's callbacks that make or change samples.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use fsbplay_engine::Sound;

use crate::boundary::{create, duration, required};
use crate::group::{FsbplayGroup, group_of};
use crate::sound::FsbplaySound;
use crate::status::{FsbplayStatus, call};

/// Says that a callback will not be called again, so that its `user` may be freed. It is called
/// once, from any thread but the audio thread, even if the call that took it fails. It must not call
/// this library. It may be NULL.
pub type FsbplayReleaseFn = Option<unsafe extern "C" fn(user: *mut c_void)>;

/// A callback's pointer, which is released when this is dropped.
struct User {
    pointer: *mut c_void,
    release: FsbplayReleaseFn,
}

// SAFETY: the header says which threads call the callbacks.
unsafe impl Send for User {}

impl User {
    /// A method, so that a closure which calls it captures the whole value and not the field.
    fn pointer(&self) -> *mut c_void {
        self.pointer
    }
}

impl Drop for User {
    fn drop(&mut self) {
        // SAFETY: the header's rules.
        self.release.inspect(|release| unsafe { release(self.pointer) });
    }
}

/// Makes a sound whose samples `fill` makes while it plays. `fill` writes `count` interleaved
/// samples and returns that count. Returning fewer ends the voice, so pad with silence if more are
/// to come. It is called about `buffer_seconds` ahead of play, from 0.04 to 2, by a loader thread
/// or by `fsbplay_renderer_prepare`, and never by `fsbplay_renderer_render`. So it may block. The
/// sound cannot seek or loop, and is capped at one voice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_sound_from_callback(
    channels: usize,
    rate: u32,
    buffer_seconds: f64,
    fill: Option<unsafe extern "C" fn(user: *mut c_void, samples: *mut f32, count: usize) -> usize>,
    release: FsbplayReleaseFn,
    user: *mut c_void,
    out: Option<&mut MaybeUninit<*mut FsbplaySound>>,
) -> FsbplayStatus {
    let user = User { pointer: user, release };
    create(out, || {
        let fill = required(fill, "fill")?;
        // SAFETY: the header's rules.
        let fill =
            move |out: &mut [f32]| unsafe { fill(user.pointer(), out.as_mut_ptr(), out.len()) };
        Ok(FsbplaySound(Sound::from_callback(channels, rate, duration(buffer_seconds)?, fill)?))
    })
}

/// Passes the group's sound through `process`, in place of any earlier callback, or with NULL
/// through none. It changes up to 256 interleaved frames in place, after the filters and the reverb
/// and before the group's volume. It runs on the audio thread, so it must not lock, allocate or
/// call this library. An earlier callback may be called until its `release` is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_group_set_callback(
    group: Option<&FsbplayGroup>,
    process: Option<
        unsafe extern "C" fn(user: *mut c_void, samples: *mut f32, frames: usize, channels: usize),
    >,
    release: FsbplayReleaseFn,
    user: *mut c_void,
) -> FsbplayStatus {
    let user = User { pointer: user, release };
    call(|| {
        let group = group_of(group)?;
        let Some(process) = process else { return Ok(group.clear_callback()?) };
        let channels = group.engine().speakers().channels();
        // SAFETY: the header's rules.
        Ok(group.set_callback(move |samples| unsafe {
            process(user.pointer(), samples.as_mut_ptr(), samples.len() / channels, channels);
        })?)
    })
}
