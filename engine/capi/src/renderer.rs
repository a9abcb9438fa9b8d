//! An engine that the host drives from its own callback or loop.

use std::mem::MaybeUninit;
use std::slice;
use std::time::Duration;

use fsbplay_engine::{Engine, OutputClock, Renderer};

use crate::boundary::{OutHandle, free, required, settings};
use crate::engine::{FsbplayConfig, FsbplayEngine};
use crate::status::{FsbplayStatus, call, call_in_real_time};

/// The half of an engine that makes its samples.
pub struct FsbplayRenderer {
    renderer: Renderer,
    clock: OutputClock,
    last_block_frames: usize,
}

/// Makes an engine with no device, and the renderer that you drive it with. `config` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_engine_new(
    config: *const FsbplayConfig,
    out_engine: Option<&mut MaybeUninit<*mut FsbplayEngine>>,
    out_renderer: Option<&mut MaybeUninit<*mut FsbplayRenderer>>,
) -> FsbplayStatus {
    call(|| {
        let slots = (OutHandle::new(out_engine), OutHandle::new(out_renderer));
        let (engine_slot, renderer_slot) = (slots.0?, slots.1?);
        // SAFETY: the header's rules.
        let (engine, renderer) = Engine::new(unsafe { settings(config, "config") }?.for_engine()?)?;
        engine_slot.give(FsbplayEngine::new(engine, None));
        let clock = renderer.output_clock();
        renderer_slot.give(FsbplayRenderer { renderer, clock, last_block_frames: 0 });
        Ok(())
    })
}

/// Overwrites `out` with the next `frames`, interleaved: `frames` times the engine's channels
/// floats. Full scale is 1, and nothing is clipped. Safe in an audio callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_renderer_render(
    renderer: Option<&mut FsbplayRenderer>,
    out: *mut f32,
    frames: usize,
) -> FsbplayStatus {
    call_in_real_time(|| {
        let (Some(handle), false) = (renderer, out.is_null()) else {
            return FsbplayStatus::NullPointer;
        };
        let samples = frames.saturating_mul(handle.renderer.speakers().channels());
        if samples > isize::MAX as usize / size_of::<f32>() || !out.is_aligned() {
            return FsbplayStatus::Invalid;
        }
        // SAFETY: the caller gives room for `samples`. It may be uninitialised, so it is cleared
        // before it becomes a slice.
        handle.renderer.render(unsafe {
            out.write_bytes(0, samples);
            slice::from_raw_parts_mut(out, samples)
        });
        handle.last_block_frames = frames;
        FsbplayStatus::Ok
    })
}

/// Reports that the block just rendered will begin to be heard in `latency_seconds`. Call it after
/// each render, so that the audible frame and sample include your device's latency. Safe in an
/// audio callback.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_renderer_report(
    renderer: Option<&mut FsbplayRenderer>,
    latency_seconds: f64,
) -> FsbplayStatus {
    call_in_real_time(|| match (renderer, Duration::try_from_secs_f64(latency_seconds)) {
        (None, _) => FsbplayStatus::NullPointer,
        (_, Err(_)) => FsbplayStatus::Invalid,
        (Some(FsbplayRenderer { renderer, clock, last_block_frames: frames }), Ok(latency)) => {
            clock.report(renderer.now().saturating_sub(*frames as u64), *frames, latency);
            FsbplayStatus::Ok
        }
    })
}

/// Blocks until the data for the next `frames` is there. Call it before each render when you
/// render faster than real time, so that no voice starves; never in an audio callback. If a read
/// fails, its voice ends with that error, and the others are prepared.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_renderer_prepare(
    renderer: Option<&mut FsbplayRenderer>,
    frames: usize,
) -> FsbplayStatus {
    call(|| Ok(required(renderer, "renderer")?.renderer.prepare(frames)?))
}

/// Frees the renderer, which ends all of its engine's voices.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_renderer_free(renderer: Option<Box<FsbplayRenderer>>) {
    free(renderer);
}
