//! PlayStation ADPCM, in blocks of 16 bytes and 28 samples.

use super::{Channel, blocks, nibble_for, shift_for};

const FILTERS: [[i8; 2]; 5] = [[0, 0], [60, 0], [115, -52], [98, -55], [122, -60]];

/// Encodes one channel, taking the filters in turn. The history is not rounded, so a decoder
/// that keeps it in single precision may round a sample one step otherwise.
pub fn encode(samples: &[i16]) -> Channel {
    let mut channel = Channel::default();
    let mut history = [0f64; 2];
    for (number, block) in blocks::<28>(samples).enumerate() {
        let filter = number % FILTERS.len();
        let [a, b] = FILTERS[filter].map(|weight| f64::from(weight) / 64.0);
        let shift = shift_for(&block, history, [a, b], 12);
        let nibbles = block.map(|target| {
            let predicted = a * history[0] + b * history[1];
            let nibble = nibble_for(f64::from(target) - predicted, shift);
            history = [predicted + f64::from(nibble << shift), history[0]];
            channel.decoded.push(history[0].round() as i16);
            nibble as u8 & 15
        });
        channel.bytes.extend([(filter as u8) << 4 | (12 - shift), 0]);
        channel.bytes.extend(nibbles.chunks(2).map(|pair| pair[0] | pair[1] << 4));
    }
    channel
}
