//! The DSP-ADPCM of the GameCube and the Wii, in blocks of 8 bytes and 14 samples.

use super::{Channel, blocks, nibble_for, shift_for};

/// Eight predictors, in units of 1/2048. The slow ones make a wrong history last.
pub const COEFFICIENTS: [[i16; 2]; 8] = [
    [2040, 0],
    [1920, 0],
    [3680, -1664],
    [3136, -1760],
    [3904, -1920],
    [2048, 0],
    [1024, 512],
    [4000, -1990],
];

/// Encodes one channel from a silent history, taking the predictors in turn.
pub fn encode(samples: &[i16]) -> Channel {
    let mut channel = Channel::default();
    let mut history = [0i32; 2];
    for (number, block) in blocks::<14>(samples).enumerate() {
        let predictor = number % COEFFICIENTS.len();
        let [c1, c2] = COEFFICIENTS[predictor].map(i32::from);
        let weights = [c1, c2].map(|weight| f64::from(weight) / 2048.0);
        let shift = shift_for(&block, history.map(f64::from), weights, 12);
        let nibbles = block.map(|target| {
            let predicted = (c1 * history[0] + c2 * history[1] + 1024).div_euclid(2048);
            let nibble = nibble_for(f64::from(i32::from(target) - predicted), shift);
            history = [(predicted + (nibble << shift)).clamp(-32768, 32767), history[0]];
            channel.decoded.push(history[0] as i16);
            nibble as u8 & 15
        });
        channel.bytes.push((predictor as u8) << 4 | shift);
        channel.bytes.extend(nibbles.chunks(2).map(|pair| pair[0] << 4 | pair[1]));
    }
    channel
}

/// The 46-byte big-endian record that goes with a channel from [`encode`].
pub fn record(channel: &Channel) -> Vec<u8> {
    let mut record = Vec::from_iter(COEFFICIENTS.iter().flatten().flat_map(|c| c.to_be_bytes()));
    record.resize(46, 0);
    record[0x23] = channel.bytes.first().copied().unwrap_or(0);
    record
}
