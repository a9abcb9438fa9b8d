//! What a voice's handles share with the engine's table of voices.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;

use crate::control::playback::Playback;
use crate::dsp::resample::RateConversion;
use crate::mix::event::VoiceId;
use crate::mix::status::VoiceStatus;
use crate::mix::voice::pitch::playable;
use crate::sound::handle::Sound;

pub(super) struct VoiceState {
    pub status: Arc<VoiceStatus>,
    /// Locked while a setting is changed, since each of the voice's cells may have only one writer.
    pub settings: Mutex<VoiceSettings>,
    pub id: VoiceId,
    pub sound: Sound,
    pub conversion: RateConversion,
    /// It has been stopped or stolen, though it may still be fading out.
    pub is_stopped: AtomicBool,
}

/// What the voice has been told so far, beyond what its cells hold.
pub(super) struct VoiceSettings {
    pub playback: Playback,
    /// The pass that `playback.transport.wraps_left` counts from.
    pub counted_from_pass: u32,
    /// The number of seeks and jumps sent.
    pub jumps: u64,
    /// The latest seek's target and the frame that it was sent on, until it has been heard.
    pub unheard_seek: Option<(u64, u64)>,
    /// The loop start that a cursor was last prepared for.
    pub cued_loop_start: Option<u64>,
}

impl VoiceState {
    pub(super) fn new(
        id: VoiceId,
        status: Arc<VoiceStatus>,
        sound: Sound,
        playback: Playback,
    ) -> Self {
        let conversion = playback.conversion;
        let settings = VoiceSettings {
            counted_from_pass: playback.transport.wraps_done,
            jumps: 0,
            unheard_seek: None,
            cued_loop_start: playback.pre_rolled_loop_start(&sound),
            playback,
        };
        Self { status, settings: settings.into(), id, sound, conversion, is_stopped: false.into() }
    }

    /// Builds the resampler's filter for `pitch` in a group of `group_pitch`. The audio thread
    /// cannot, so call this before changing either.
    pub(super) fn build_filter(&self, pitch: f32, group_pitch: f32) {
        self.conversion.filter(playable(pitch * group_pitch));
    }
}
