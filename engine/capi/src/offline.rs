//! One voice, rendered as fast as possible.

use std::mem::MaybeUninit;

use fsbplay_engine::Offline;

use crate::boundary::{OutHandle, create, free, put, required, settings};
use crate::engine::{FsbplayConfig, FsbplayEngine, FsbplayVoice};
use crate::play::{FsbplayPlay, play_or_default};
use crate::sound::{FsbplaySound, sound_of};
use crate::status::{FsbplayStatus, call};

/// Renders one sound from its start to its end, block by block, with an engine of its own.
pub struct FsbplayOffline(Offline);

/// Begins a render. `play` and `config` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_offline_new(
    sound: Option<&FsbplaySound>,
    play: Option<&FsbplayPlay>,
    config: *const FsbplayConfig,
    out: Option<&mut MaybeUninit<*mut FsbplayOffline>>,
) -> FsbplayStatus {
    create(out, || {
        // SAFETY: the header's rules.
        let config = unsafe { settings(config, "config") }?.for_engine()?;
        Ok(FsbplayOffline(Offline::new(sound_of(sound)?, play_or_default(play), config)?))
    })
}

/// Begins a render of the sound's channels as stored, at its own rate. `play` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_offline_raw(
    sound: Option<&FsbplaySound>,
    play: Option<&FsbplayPlay>,
    out: Option<&mut MaybeUninit<*mut FsbplayOffline>>,
) -> FsbplayStatus {
    create(out, || Ok(FsbplayOffline(Offline::raw(sound_of(sound)?, play_or_default(play))?)))
}

/// Gives the next block, interleaved, and its length in frames, which is 0 at the end. The block
/// lasts until the next call on `offline`. Blocks.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_offline_next(
    offline: Option<&mut FsbplayOffline>,
    out_block: Option<&mut MaybeUninit<*const f32>>,
    out_frames: Option<&mut MaybeUninit<usize>>,
) -> FsbplayStatus {
    call(|| {
        let offline = &mut required(offline, "offline")?.0;
        let (out_block, out_frames) =
            (required(out_block, "out_block")?, required(out_frames, "out_frames")?);
        let channels = offline.engine().speakers().channels();
        let block = offline.next_block()?.unwrap_or_default();
        out_block.write(block.as_ptr());
        out_frames.write(block.len() / channels);
        Ok(())
    })
}

/// Gives a new handle to the render's engine, to read events from, and the render's voice, to send
/// commands to.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_offline_engine(
    offline: Option<&FsbplayOffline>,
    out_engine: Option<&mut MaybeUninit<*mut FsbplayEngine>>,
    out_voice: Option<&mut MaybeUninit<FsbplayVoice>>,
) -> FsbplayStatus {
    call(|| {
        let (slot, offline) = (OutHandle::new(out_engine)?, &required(offline, "offline")?.0);
        let engine = FsbplayEngine::new(offline.engine().clone(), None);
        put(out_voice, engine.register(offline.voice().clone()))?;
        slot.give(engine);
        Ok(())
    })
}

/// Frees the render.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_offline_free(offline: Option<Box<FsbplayOffline>>) {
    free(offline);
}
