//! IMA ADPCM in FMOD's blocks of 36 bytes and 64 samples.

use super::{Channel, blocks};

const STEPS: [i32; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66,
    73, 80, 88, 97, 107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449,
    494, 544, 598, 658, 724, 796, 876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272,
    2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493,
    10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
];

/// Encodes one channel.
pub fn encode(samples: &[i16]) -> Channel {
    let mut channel = Channel::default();
    let mut index = 0usize;
    for block in blocks::<64>(samples) {
        channel.bytes.extend(block[0].to_le_bytes());
        channel.bytes.extend([index as u8, 0]);
        channel.decoded.push(block[0]);
        let mut value = i32::from(block[0]);
        // The last nibble is unused. It is not zero, so that a decoder that uses it is caught.
        let mut nibbles = [7u8; 64];
        for (nibble, &target) in nibbles.iter_mut().zip(&block[1..]) {
            let (step, error) = (STEPS[index], i32::from(target) - value);
            let magnitude = (error.abs() * 4 / step).min(7);
            let bits = (0..3).filter(|bit| magnitude >> bit & 1 == 1);
            let difference = (step >> 3) + bits.map(|bit| step >> (2 - bit)).sum::<i32>();
            value = (value + if error < 0 { -difference } else { difference }).clamp(-32768, 32767);
            index = match magnitude as usize {
                0..4 => index.saturating_sub(1),
                large => (index + 2 * (large - 3)).min(88),
            };
            *nibble = magnitude as u8 | u8::from(error < 0) << 3;
            channel.decoded.push(value as i16);
        }
        channel.bytes.extend(nibbles.chunks(2).map(|pair| pair[0] | pair[1] << 4));
    }
    channel
}
