//! Filters, reverb and the limiter, and the monitors that pictures are drawn from.

use std::mem::MaybeUninit;

use fsbplay_engine::Monitor;

use crate::boundary::{create, free, out_array, required};
use crate::engine::{FsbplayEngine, FsbplayVoice};
use crate::group::{FsbplayGroup, group_of};
use crate::play::{self, FsbplayPlay};
use crate::status::{FsbplayStatus, call};
use crate::voice::set;

/// Filters the group with a second-order Butterworth low-pass, which is 3 dB down at `hz`. 0 turns
/// it off. A change glides over 20 ms.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_set_lowpass(
    group: Option<&FsbplayGroup>,
    hz: f32,
) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.set_lowpass(hz)?))
}

/// Like `fsbplay_group_set_lowpass`, for a high-pass.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_set_highpass(
    group: Option<&FsbplayGroup>,
    hz: f32,
) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.set_highpass(hz)?))
}

/// Like `fsbplay_group_set_lowpass`, for one voice.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_lowpass(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    hz: f32,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.set_lowpass(hz)?))
}

/// Like `fsbplay_group_set_highpass`, for one voice.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_voice_set_highpass(
    engine: Option<&FsbplayEngine>,
    voice: FsbplayVoice,
    hz: f32,
) -> FsbplayStatus {
    set(engine, voice, |voice| Ok(voice.set_highpass(hz)?))
}

/// As `fsbplay_voice_set_lowpass`, from the start.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_lowpass(
    play: Option<&mut FsbplayPlay>,
    hz: f32,
) -> FsbplayStatus {
    play::set(play, |play| Ok(play.lowpass(hz)))
}

/// As `fsbplay_voice_set_highpass`, from the start.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_play_set_highpass(
    play: Option<&mut FsbplayPlay>,
    hz: f32,
) -> FsbplayStatus {
    play::set(play, |play| Ok(play.highpass(hz)))
}

/// Adds reverberation to the group, at a gain of `wet`: 0.2 suits a room, and 0 turns it off.
/// `decay_seconds`, from 0.1 to 60, is the time to fall by 60 dB. The tail rings on after the
/// voices end.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_set_reverb(
    group: Option<&FsbplayGroup>,
    wet: f32,
    decay_seconds: f32,
) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.set_reverb(wet, decay_seconds)?))
}

/// Keeps the group's samples within `ceiling`, after its volume and with no delay. On the master,
/// with a ceiling of 1 or a little less, it keeps the mix from clipping. 0 turns it off.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_set_limiter(
    group: Option<&FsbplayGroup>,
    ceiling: f32,
) -> FsbplayStatus {
    call(|| Ok(group_of(group)?.set_limiter(ceiling)?))
}

/// Reads what a group is playing, with no lock.
pub struct FsbplayMonitor(Monitor);

/// Starts to keep the group's latest samples, after its effects and its volume, until the monitor
/// is freed.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_group_monitor(
    group: Option<&FsbplayGroup>,
    out: Option<&mut MaybeUninit<*mut FsbplayMonitor>>,
) -> FsbplayStatus {
    create(out, || Ok(FsbplayMonitor(group_of(group)?.monitor()?)))
}

/// Fills `out` with the latest `count` samples of one output channel, up to 16,384. The last is the
/// one that is being heard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_monitor_samples(
    monitor: Option<&FsbplayMonitor>,
    channel: usize,
    out: *mut f32,
    count: usize,
) -> FsbplayStatus {
    call(|| {
        // SAFETY: the header's rules.
        let (monitor, out) = (required(monitor, "monitor")?, unsafe { out_array(out, count) }?);
        Ok(monitor.0.samples(channel, out)?)
    })
}

/// Fills `out` with `count` bins of one channel's spectrum, up to 8,192. They are evenly spaced
/// from 0 Hz to half the rate, and a full-scale sine on one gives 1. The window is Hann's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fsbplay_monitor_spectrum(
    monitor: Option<&mut FsbplayMonitor>,
    channel: usize,
    out: *mut f32,
    count: usize,
) -> FsbplayStatus {
    call(|| {
        // SAFETY: the header's rules.
        let (monitor, out) = (required(monitor, "monitor")?, unsafe { out_array(out, count) }?);
        Ok(monitor.0.spectrum(channel, out)?)
    })
}

/// Frees the monitor.
#[unsafe(no_mangle)]
pub extern "C" fn fsbplay_monitor_free(monitor: Option<Box<FsbplayMonitor>>) {
    free(monitor);
}
