//! Microsoft ADPCM. Channels are interleaved nibble by nibble, so decoding one channel needs the
//! whole block.

use crate::codec::block::{BlockCodec, PredictorState};
use crate::codec::{signed_nibble, to_float};

/// The size of one channel's block header: a coefficient index, the first step and two samples.
pub(crate) const HEADER_BYTES: usize = 7;
/// The pairs that every file begins its table with, in 256ths.
pub(crate) const USUAL_COEFFICIENTS: [[i16; 2]; 7] =
    [[256, 0], [512, -256], [0, 0], [192, 64], [240, 0], [460, -208], [392, -232]];

/// What each nibble multiplies the step by, in 256ths.
const STEP_SCALES: [i64; 16] =
    [230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230];
const MIN_STEP: i64 = 16;
/// Damaged data could otherwise triple the step without end.
const MAX_STEP: i64 = 1 << 24;

#[derive(Debug, Clone)]
pub(crate) struct MsAdpcm {
    /// 1 or 2.
    pub channels: usize,
    /// At least [`HEADER_BYTES`] for each channel.
    pub block_bytes: usize,
    pub coefficients: Vec<[i16; 2]>,
}

impl MsAdpcm {
    /// The samples per channel in the first `bytes` of a block.
    fn samples_in_block(&self, bytes: usize) -> usize {
        let coded = bytes.checked_sub(HEADER_BYTES * self.channels);
        coded.map_or(0, |coded| 2 + 2 * coded / self.channels)
    }

    fn decode_block(&self, channel: usize, block: &[u8], out: &mut [f32]) {
        let field = |index: usize| {
            let at = self.channels + 2 * (index * self.channels + channel);
            i16::from_le_bytes([block[at], block[at + 1]])
        };
        let coefficients = self.coefficients.get(usize::from(block[channel]));
        let [a, b] = coefficients.unwrap_or(&USUAL_COEFFICIENTS[0]).map(i64::from);
        let (mut step, mut last, mut before) = (i64::from(field(0)), field(1), field(2));
        out[..2].copy_from_slice(&[before, last].map(to_float));

        let coded = &block[HEADER_BYTES * self.channels..];
        for (out, n) in out[2..].iter_mut().zip((channel..).step_by(self.channels)) {
            let nibble = coded[n / 2] >> (4 - n % 2 * 4) & 15;
            let predicted = (a * i64::from(last) + b * i64::from(before)) >> 8;
            let sample = predicted + step * i64::from(signed_nibble(nibble));
            (before, last) = (last, sample.clamp(i16::MIN.into(), i16::MAX.into()) as i16);
            step = ((step * STEP_SCALES[usize::from(nibble)]) >> 8).clamp(MIN_STEP, MAX_STEP);
            *out = to_float(last);
        }
    }
}

impl BlockCodec for MsAdpcm {
    fn frame_bytes(&self) -> usize {
        self.block_bytes
    }

    fn frame_samples(&self) -> usize {
        self.samples_in_block(self.block_bytes)
    }

    /// The last block may be short.
    fn samples_in(&self, bytes: u64) -> u64 {
        let (whole, rest) = (bytes / self.block_bytes as u64, bytes % self.block_bytes as u64);
        whole * self.frame_samples() as u64 + self.samples_in_block(rest as usize) as u64
    }

    fn decode(&self, channel: usize, bytes: &[u8], _: &mut PredictorState, out: &mut [f32]) {
        let blocks = bytes.chunks_exact(self.block_bytes);
        for (block, out) in blocks.zip(out.chunks_exact_mut(self.frame_samples())) {
            self.decode_block(channel, block, out);
        }
    }
}
