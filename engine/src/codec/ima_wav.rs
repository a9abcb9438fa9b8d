//! IMA ADPCM as a WAV stores it: FMOD's frame, of any size and with every nibble used.

use crate::codec::block::{BlockCodec, PredictorState};
use crate::codec::ima::Predictor;
use crate::codec::to_float;

/// The first sample, the step index and a spare byte.
pub(crate) const HEADER_BYTES: usize = 4;

#[derive(Debug, Clone, Copy)]
pub(crate) struct WavIma {
    /// One channel's bytes in a block. Greater than [`HEADER_BYTES`].
    pub frame_bytes: usize,
}

/// The samples in the first `bytes` of a frame.
fn samples_in_frame(bytes: usize) -> usize {
    bytes.checked_sub(HEADER_BYTES).map_or(0, |coded| 1 + 2 * coded)
}

impl BlockCodec for WavIma {
    fn frame_bytes(&self) -> usize {
        self.frame_bytes
    }

    fn frame_samples(&self) -> usize {
        samples_in_frame(self.frame_bytes)
    }

    /// The last block may be short.
    fn samples_in(&self, bytes: u64) -> u64 {
        let (whole, rest) = (bytes / self.frame_bytes as u64, bytes % self.frame_bytes as u64);
        whole * self.frame_samples() as u64 + samples_in_frame(rest as usize) as u64
    }

    fn decode(&self, _: usize, bytes: &[u8], _: &mut PredictorState, out: &mut [f32]) {
        let frames = bytes.chunks_exact(self.frame_bytes);
        for (frame, out) in frames.zip(out.chunks_exact_mut(self.frame_samples())) {
            let mut predictor = Predictor::new(i16::from_le_bytes([frame[0], frame[1]]), frame[2]);
            out[0] = to_float(predictor.sample);
            for (pair, &byte) in out[1..].as_chunks_mut().0.iter_mut().zip(&frame[HEADER_BYTES..]) {
                *pair = [predictor.next(byte), predictor.next(byte >> 4)].map(to_float);
            }
        }
    }
}
