//! PlayStation ADPCM: 16 bytes give 28 samples.

use crate::codec::block::{BlockCodec, PredictorState, decode_frames};
use crate::codec::signed_nibble;

pub(crate) const FRAME_BYTES: usize = 16;
pub(crate) const FRAME_SAMPLES: usize = 28;

const FILTERS: [[f32; 2]; 5] =
    [[0.0, 0.0], [60.0, 0.0], [115.0, -52.0], [98.0, -55.0], [122.0, -60.0]];

/// The `history` is kept unrounded, as FMOD keeps it.
fn decode_frame(frame: &[u8; FRAME_BYTES], history: &mut PredictorState) -> [i16; FRAME_SAMPLES] {
    let [a, b] = FILTERS.get(usize::from(frame[0] >> 4)).unwrap_or(&FILTERS[0]).map(|c| c / 64.0);
    let shift = frame[0] & 15;
    let samples = std::array::from_fn(|n| {
        let residual = signed_nibble(frame[2 + n / 2] >> (n % 2 * 4)) << 12 >> shift;
        let sample = residual as f32 + a * history[0] + b * history[1];
        *history = [sample, history[0]];
        sample.round() as i16
    });
    // Left alone, a silent passage decays into denormal numbers, which are slow.
    if history.iter().all(|sample| sample.abs() < 1e-12) {
        *history = [0.0; 2];
    }
    samples
}

pub(crate) struct Vag;

impl BlockCodec for Vag {
    fn frame_bytes(&self) -> usize {
        FRAME_BYTES
    }

    fn frame_samples(&self) -> usize {
        FRAME_SAMPLES
    }

    fn initial_state(&self, _: usize) -> Option<PredictorState> {
        Some([0.0; 2])
    }

    fn decode(&self, _: usize, bytes: &[u8], state: &mut PredictorState, out: &mut [f32]) {
        decode_frames(bytes, out, |frame| decode_frame(frame, state));
    }
}
