//! Sound in 3D: the listener, the space, and each voice's place in it.

use fsbplay_engine::{Cone, Listener, Space};

use crate::boundary::{describe, growable, size};
use crate::engine::{FsbplayEngine, FsbplayVoice, engine_of};
use crate::enums;
use crate::play::{self, FsbplayPlay};
use crate::status::{FsbplayStatus, call};
use crate::voice::set;

/// A place, a direction or a velocity in 3D. As in FMOD, x is to the right, y is up and z is ahead,
/// unless `fsbplay_engine_set_space` makes the axes right-handed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FsbplayVector {
    x: f32,
    y: f32,
    z: f32,
}

impl From<FsbplayVector> for [f32; 3] {
    fn from(FsbplayVector { x, y, z }: FsbplayVector) -> Self {
        [x, y, z]
    }
}

impl From<[f32; 3]> for FsbplayVector {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

/// Moves and turns the listener. Its velocity stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_engine_set_listener(
    engine: Option<&FsbplayEngine>,
    position: FsbplayVector,
    forward: FsbplayVector,
    up: FsbplayVector,
) -> FsbplayStatus {
    let moved = Listener::new(position.into(), forward.into(), up.into());
    call(|| Ok(engine_of(engine)?.change_listener(|old| moved.velocity(old.velocity))?))
}

/// Sets the listener's velocity, in units a second, for the Doppler shift.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_engine_set_listener_velocity(
    engine: Option<&FsbplayEngine>,
    velocity: FsbplayVector,
) -> FsbplayStatus {
    call(|| Ok(engine_of(engine)?.change_listener(|old| old.velocity(velocity.into()))?))
}

/// Sets up the 3D space. The three numbers are those of FMOD's `set3DSettings`, and are at first 1.
/// `doppler_scale` multiplies every speed. `units_per_metre` affects only the Doppler shift.
/// `rolloff_scale` says how fast the inverse roll-off falls. If `is_right_handed`, z points
/// backwards, as in OpenGL.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_engine_set_space(
    engine: Option<&FsbplayEngine>,
    doppler_scale: f32,
    units_per_metre: f32,
    rolloff_scale: f32,
    is_right_handed: bool,
) -> FsbplayStatus {
    let space = if is_right_handed { Space::new().right_handed() } else { Space::new() };
    let space = space
        .doppler_scale(doppler_scale)
        .units_per_metre(units_per_metre)
        .rolloff_scale(rolloff_scale);
    call(|| Ok(engine_of(engine)?.set_space(space)?))
}

/// The listener and the 3D space, as last set.
#[repr(C)]
pub struct FsbplaySceneInfo {
    /// sizeof this struct.
    size: u32,
    /// The listener's position.
    position: FsbplayVector,
    /// The direction that the listener faces.
    forward: FsbplayVector,
    /// The listener's upward direction.
    up: FsbplayVector,
    /// The listener's velocity.
    velocity: FsbplayVector,
    /// As for `fsbplay_engine_set_space`.
    doppler_scale: f32,
    /// Likewise.
    units_per_metre: f32,
    /// Likewise.
    rolloff_scale: f32,
    /// Likewise.
    is_right_handed: bool,
}

growable!(FsbplaySceneInfo);

/// Describes the listener and the 3D space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_engine_scene(
    engine: Option<&FsbplayEngine>,
    out: *mut FsbplaySceneInfo,
) -> FsbplayStatus {
    let scene = || {
        let (listener, space) = engine_of(engine).map(|it| (it.listener(), it.space()))?;
        Ok(FsbplaySceneInfo {
            size: size::<FsbplaySceneInfo>(),
            position: listener.position.into(),
            forward: listener.forward.into(),
            up: listener.up.into(),
            velocity: listener.velocity.into(),
            doppler_scale: space.doppler_scale,
            units_per_metre: space.units_per_metre,
            rolloff_scale: space.rolloff_scale,
            is_right_handed: space.is_right_handed,
        })
    };
    // SAFETY: the header's rules.
    unsafe { describe(out, scene) }
}

/// Plays in 3D, from this place.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_position(
    play: Option<&mut FsbplayPlay>,
    position: FsbplayVector,
) -> FsbplayStatus {
    play::set(play, |play| Ok(play.position(position.into())))
}

/// Overrides the track's 3D distances: full volume within `nearest`, and no quieter beyond
/// `farthest`.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_distances(
    play: Option<&mut FsbplayPlay>,
    nearest: f32,
    farthest: f32,
) -> FsbplayStatus {
    play::set(play, |play| Ok(play.distances(nearest, farthest)))
}

/// Gets quieter with distance by this FsbplayRolloff.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_rolloff(
    play: Option<&mut FsbplayPlay>,
    rolloff: i32,
) -> FsbplayStatus {
    play::set(play, |play| Ok(play.rolloff(enums::rolloff(rolloff)?)))
}

/// As `fsbplay_voice_set_velocity`, from the start.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_velocity(
    play: Option<&mut FsbplayPlay>,
    velocity: FsbplayVector,
) -> FsbplayStatus {
    play::set(play, |play| Ok(play.velocity(velocity.into())))
}

/// As `fsbplay_voice_set_cone` and `fsbplay_voice_set_direction`, from the start.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_cone(
    play: Option<&mut FsbplayPlay>,
    inside_degrees: f32,
    outside_degrees: f32,
    outside_gain: f32,
    direction: FsbplayVector,
) -> FsbplayStatus {
    play::set(play, |play| {
        Ok(play.cone(Cone::new(inside_degrees, outside_degrees, outside_gain), direction.into()))
    })
}

/// As `fsbplay_voice_set_head_relative`, from the start.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_head_relative(play: Option<&mut FsbplayPlay>) -> FsbplayStatus {
    play::set(play, |play| Ok(play.head_relative()))
}

/// Moves the voice in 3D.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_position(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    position: FsbplayVector,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.set_position(position.into())?))
}

/// Sets the voice's velocity, in units a second. Sound travels 340, so a source that nears a still
/// listener at v is pitched by 340 / (340 - v). It does not move the voice.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_velocity(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    velocity: FsbplayVector,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.set_velocity(velocity.into())?))
}

/// As `fsbplay_play_set_distances`, for a voice that is playing.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_distances(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    nearest: f32,
    farthest: f32,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.set_distances(nearest, farthest)?))
}

/// As `fsbplay_play_set_rolloff`, for a voice that is playing.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_rolloff(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    rolloff: i32,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.set_rolloff(enums::rolloff(rolloff)?)?))
}

/// Makes the voice quieter away from its direction. It is at full volume within a cone that is
/// `inside_degrees` wide, and has `outside_gain`, from 0 to 1, beyond one that is `outside_degrees`
/// wide.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_cone(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    inside_degrees: f32,
    outside_degrees: f32,
    outside_gain: f32,
) -> FsbplayStatus {
    set(engine, voice, |voice| {
        Ok(voice.set_cone(Cone::new(inside_degrees, outside_degrees, outside_gain))?)
    })
}

/// Points the voice's cone. While the direction is zero, as at first, the cone has no effect.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_direction(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    direction: FsbplayVector,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.set_direction(direction.into())?))
}

/// Measures the voice's position, velocity and direction from the listener's head, so that it moves
/// and turns with the listener; or puts it back in the world.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_head_relative(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    is_head_relative: bool,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.set_head_relative(is_head_relative)?))
}
