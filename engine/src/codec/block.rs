//! The interface of codecs that code each channel alone, in frames of a fixed size.

use crate::codec::to_float;

/// A channel's last sample and the one before it, which some ADPCM codecs predict from.
pub(crate) type PredictorState = [f32; 2];

/// A PCM or ADPCM decoder. It keeps no state, so all of a track's voices share one.
pub(crate) trait BlockCodec: Send + Sync {
    /// The coded size of one frame of one channel.
    fn frame_bytes(&self) -> usize;

    /// The samples that one frame decodes to.
    fn frame_samples(&self) -> usize;

    /// The samples in `bytes` of one channel.
    fn samples_in(&self, bytes: u64) -> u64 {
        bytes / self.frame_bytes() as u64 * self.frame_samples() as u64
    }

    /// The state before a channel's first frame, or `None` if each frame decodes by itself.
    fn initial_state(&self, _channel: usize) -> Option<PredictorState> {
        None
    }

    /// Decodes whole frames of one channel, and leaves in `state` what the next frame needs.
    fn decode(&self, channel: usize, bytes: &[u8], state: &mut PredictorState, out: &mut [f32]);
}

/// Fills `out` by calling `decode` on each frame of `bytes`.
pub(super) fn decode_frames<const BYTES: usize, const SAMPLES: usize>(
    bytes: &[u8],
    out: &mut [f32],
    mut decode: impl FnMut(&[u8; BYTES]) -> [i16; SAMPLES],
) {
    for (out, frame) in out.as_chunks_mut().0.iter_mut().zip(bytes.as_chunks().0) {
        *out = decode(frame).map(to_float);
    }
}
