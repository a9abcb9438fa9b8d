//! IMA ADPCM as an AIFC stores it (`ima4`): 34 bytes give 64 samples.

use crate::codec::block::{BlockCodec, PredictorState, decode_frames};
use crate::codec::ima::Predictor;

pub(crate) const FRAME_BYTES: usize = 34;
const FRAME_SAMPLES: usize = 64;
/// The mask of the step index in the 16-bit header. The other nine bits are the top bits of the
/// sample before the frame.
const STEP_INDEX_BITS: u8 = 0x7F;

fn decode_frame(&[high, low, ref coded @ ..]: &[u8; FRAME_BYTES]) -> [i16; FRAME_SAMPLES] {
    let sample = i16::from_be_bytes([high, low & !STEP_INDEX_BITS]);
    let mut predictor = Predictor::new(sample, low & STEP_INDEX_BITS);
    std::array::from_fn(|n| predictor.next(coded[n / 2] >> (n % 2 * 4)))
}

pub(crate) struct AifcIma;

impl BlockCodec for AifcIma {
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
