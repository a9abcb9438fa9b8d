//! The polyphase synthesis filter bank: a sample from each of 32 subbands becomes 32 samples of
//! audio. It is a DCT of each time slot, then a window over the last 16 slots.

mod dct32;
mod prototype;
mod window;

use fearless_simd::Simd;

use self::window::{FRAME_SLOTS, HISTORY_SLOTS};
use crate::codec::mpeg::header::MAX_FRAME_SAMPLES;
use crate::codec::mpeg::layer3::bands::SUBBANDS;
use crate::codec::mpeg::layer3::imdct::{GranuleSlots, Slot};
use crate::dsp::simd::{Aligned, LANES};

/// A channel's last transformed slots.
pub(super) type History = [Slot; HISTORY_SLOTS];

/// Room for a history, then the left channel's slots, then the right's. Together the two channels
/// fill a whole number of the DCT's vectors.
pub(super) struct FrameSlots(Aligned<[Slot; HISTORY_SLOTS + 2 * FRAME_SLOTS]>);

impl FrameSlots {
    pub(super) const SILENT: Self = Self(Aligned([[0.0; SUBBANDS]; _]));

    pub(super) fn granule_mut(&mut self, channel: usize, granule: usize) -> &mut GranuleSlots {
        &mut self.0.0[HISTORY_SLOTS + channel * FRAME_SLOTS..].as_chunks_mut().0[granule]
    }

    /// Fills each channel of `pcm`, and brings its history up to date.
    pub(super) fn synthesise<S: Simd>(
        &mut self,
        simd: S,
        histories: &mut [History],
        pcm: &mut [[f32; MAX_FRAME_SAMPLES]],
    ) {
        let groups = (pcm.len() * FRAME_SLOTS).div_ceil(LANES);
        dct32::transform(simd, &mut self.0.0[HISTORY_SLOTS..].as_chunks_mut().0[..groups]);
        for (channel, (history, pcm)) in histories.iter_mut().zip(pcm).enumerate() {
            // The right channel's history goes over the end of the left channel, which is done.
            let slots = &mut self.0.0[channel * FRAME_SLOTS..].as_chunks_mut().0[0];
            slots[..HISTORY_SLOTS].copy_from_slice(history);
            window::apply(simd, slots, &mut pcm.as_chunks_mut().0.as_chunks_mut().0[0]);
            history.copy_from_slice(&slots[FRAME_SLOTS..]);
        }
    }
}
