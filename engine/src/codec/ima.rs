//! IMA ADPCM as FMOD stores it: 36 bytes give 64 samples, and each frame decodes independently.

use crate::codec::block::{BlockCodec, PredictorState, decode_frames};

pub(crate) const FRAME_BYTES: usize = 36;
pub(crate) const FRAME_SAMPLES: usize = 64;

const STEPS: [i32; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66,
    73, 80, 88, 97, 107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449,
    494, 544, 598, 658, 724, 796, 876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272,
    2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493,
    10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
];
const STEP_MOVES: [isize; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];
const LAST_STEP: usize = STEPS.len() - 1;

/// The last sample, and the size of the next step.
#[derive(Clone, Copy)]
pub(super) struct Predictor {
    pub sample: i16,
    step_index: usize,
}

impl Predictor {
    pub(super) fn new(sample: i16, step_index: u8) -> Self {
        Self { sample, step_index: usize::from(step_index).min(LAST_STEP) }
    }

    /// Decodes the low four bits of `nibble`.
    #[inline(always)]
    pub(super) fn next(&mut self, nibble: u8) -> i16 {
        let step = STEPS[self.step_index];
        let bit = |number: u8| i32::from(nibble >> number & 1);
        let size = (step >> 3) + bit(0) * (step >> 2) + bit(1) * (step >> 1) + bit(2) * step;
        let sum = i32::from(self.sample) + if bit(3) == 1 { -size } else { size };
        self.sample = sum.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        let step_move = STEP_MOVES[usize::from(nibble & 7)];
        self.step_index = self.step_index.saturating_add_signed(step_move).min(LAST_STEP);
        self.sample
    }
}

/// The header holds the first sample, so the last of the 64 nibbles is unused.
pub(crate) fn decode_frame(frame: &[u8; FRAME_BYTES]) -> [i16; FRAME_SAMPLES] {
    let mut predictor = Predictor::new(i16::from_le_bytes([frame[0], frame[1]]), frame[2]);
    let mut samples = [predictor.sample; FRAME_SAMPLES];
    for n in 0..FRAME_SAMPLES - 1 {
        samples[n + 1] = predictor.next(frame[4 + n / 2] >> (n % 2 * 4));
    }
    samples
}

pub(crate) struct Ima;

impl BlockCodec for Ima {
    fn frame_bytes(&self) -> usize {
        FRAME_BYTES
    }

    fn frame_samples(&self) -> usize {
        FRAME_SAMPLES
    }

    fn decode(&self, _: usize, bytes: &[u8], _: &mut PredictorState, out: &mut [f32]) {
        decode_frames(bytes, out, decode_frame);
    }
}
