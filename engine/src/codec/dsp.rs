//! The DSP-ADPCM of the GameCube and the Wii: 8 bytes give 14 samples.

use crate::codec::block::{BlockCodec, PredictorState, decode_frames};
use crate::codec::signed_nibble;

pub(crate) const FRAME_BYTES: usize = 8;
pub(crate) const FRAME_SAMPLES: usize = 14;
pub(crate) const RECORD_BYTES: usize = 46;

/// The last sample and the one before it.
pub(crate) type History = [i16; 2];

/// One channel's predictor coefficients and initial history.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DspChannel {
    coefficients: [[i16; 2]; 8],
    pub initial: History,
}

impl DspChannel {
    /// Reads the big-endian record that FSB and the Wii formats share.
    pub(crate) fn parse(record: &[u8; RECORD_BYTES]) -> Self {
        let pair =
            |at: usize| [at, at + 2].map(|at| i16::from_be_bytes([record[at], record[at + 1]]));
        Self { coefficients: std::array::from_fn(|n| pair(4 * n)), initial: pair(0x24) }
    }

    pub(crate) fn decode_frame(
        &self,
        frame: &[u8; FRAME_BYTES],
        history: &mut History,
    ) -> [i16; FRAME_SAMPLES] {
        let [c1, c2] = self.coefficients[usize::from(frame[0] >> 4 & 7)].map(i64::from);
        let shift = (frame[0] & 15) + 11;
        std::array::from_fn(|n| {
            let byte = frame[1 + n / 2];
            let nibble = signed_nibble(if n % 2 == 0 { byte >> 4 } else { byte });
            let [h1, h2] = history.map(i64::from);
            let sum = (i64::from(nibble) << shift) + c1 * h1 + c2 * h2 + 1024;
            let sample = (sum >> 11).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
            *history = [sample, history[0]];
            sample
        })
    }
}

/// The samples in `bytes` of one channel. The last frame may be cut short.
pub(crate) fn samples_in(bytes: u64) -> u64 {
    let (frames, rest) = (bytes / FRAME_BYTES as u64, bytes % FRAME_BYTES as u64);
    frames * FRAME_SAMPLES as u64 + 2 * rest.saturating_sub(1)
}

/// The coefficients of each channel.
pub(crate) struct DspAdpcm(pub Vec<DspChannel>);

impl BlockCodec for DspAdpcm {
    fn frame_bytes(&self) -> usize {
        FRAME_BYTES
    }

    fn frame_samples(&self) -> usize {
        FRAME_SAMPLES
    }

    fn samples_in(&self, bytes: u64) -> u64 {
        samples_in(bytes)
    }

    fn initial_state(&self, channel: usize) -> Option<PredictorState> {
        Some(self.0[channel].initial.map(f32::from))
    }

    fn decode(&self, channel: usize, bytes: &[u8], state: &mut PredictorState, out: &mut [f32]) {
        let mut history = state.map(|sample| sample as i16);
        decode_frames(bytes, out, |frame| self.0[channel].decode_frame(frame, &mut history));
        *state = history.map(f32::from);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_frame_gives_its_known_samples() {
        let mut channel = DspChannel::parse(&[0; RECORD_BYTES]);
        channel.coefficients[6] = [-284, -1141];
        let frame = [0x67, 0x02, 0x6F, 0xF1, 0xA3, 0x6B, 0x3E, 0xD1];
        let expected = [0, 256, 733, -372, -485, 403, -554, 236, 1044, -916, -71, 264, -381, 34];
        assert_eq!(channel.decode_frame(&frame, &mut [0, 0]), expected);
    }
}
