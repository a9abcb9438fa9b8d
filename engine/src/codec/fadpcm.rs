//! FMOD's own ADPCM: 140 bytes give 256 samples, and each frame carries its own history.

use crate::codec::block::{BlockCodec, PredictorState, decode_frames};
use crate::codec::signed_nibble;

pub(crate) const FRAME_BYTES: usize = 140;
const FRAME_SAMPLES: usize = 256;
/// Each group has its own filter and shift.
const GROUP_SAMPLES: usize = 32;

const FILTERS: [[i32; 2]; 7] = [[0, 0], [60, 0], [122, -60], [115, -52], [98, -55], [0, 0], [0, 0]];

fn decode_frame(frame: &[u8; FRAME_BYTES]) -> [i16; FRAME_SAMPLES] {
    let nibble = |start: usize, n: usize| frame[start + n / 2] >> (n % 2 * 4) & 15;
    let mut history = [8, 10].map(|at| i32::from(i16::from_le_bytes([frame[at], frame[at + 1]])));
    let mut samples = [0; FRAME_SAMPLES];
    for (group, out) in samples.chunks_mut(GROUP_SAMPLES).enumerate() {
        let [a, b] = FILTERS[usize::from(nibble(0, group)) % FILTERS.len()];
        let scale = 64 << nibble(4, group);
        for (n, out) in (group * GROUP_SAMPLES..).zip(out) {
            let sum = signed_nibble(nibble(12, n)) * scale + a * history[0] + b * history[1];
            *out = (sum >> 6).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
            history = [(*out).into(), history[0]];
        }
    }
    samples
}

pub(crate) struct Fadpcm;

impl BlockCodec for Fadpcm {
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
