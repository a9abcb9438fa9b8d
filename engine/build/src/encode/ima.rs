//! IMA ADPCM as FMOD stores it: each block of 36 bytes is a first sample, a step index, a spare
//! byte and 63 nibbles.

pub(super) const BLOCK_SAMPLES: usize = 64;
const BLOCK_BYTES: usize = 36;

const STEPS: [i32; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66,
    73, 80, 88, 97, 107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449,
    494, 544, 598, 658, 724, 796, 876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272,
    2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493,
    10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
];
const STEP_MOVES: [isize; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];
const LAST_STEP: usize = STEPS.len() - 1;

/// Codes one channel's whole blocks.
pub(super) fn encode(samples: &[i16]) -> Vec<u8> {
    samples.as_chunks().0.iter().flat_map(best_block).collect()
}

/// A block states its own first step, so it need not adapt from the last block's. The steps that
/// suit its first sample, its first few and all of them are tried.
fn best_block(samples: &[i16; BLOCK_SAMPLES]) -> [u8; BLOCK_BYTES] {
    let attempts = [2, 8, BLOCK_SAMPLES].map(|count| {
        let changes = samples[..count].windows(2).map(|pair| i32::from(pair[0].abs_diff(pair[1])));
        let wanted = changes.max().unwrap_or(0) * 2 / 3;
        block(samples, STEPS.partition_point(|&step| step < wanted).min(LAST_STEP))
    });
    attempts.into_iter().min_by_key(|&(_, error)| error).expect("there are three attempts").0
}

/// The block, and the sum of its squared errors.
fn block(samples: &[i16; BLOCK_SAMPLES], mut step_index: usize) -> ([u8; BLOCK_BYTES], i64) {
    let (mut bytes, mut error) = ([0; BLOCK_BYTES], 0);
    bytes[..2].copy_from_slice(&samples[0].to_le_bytes());
    bytes[2] = step_index as u8;
    let mut decoded = i32::from(samples[0]);
    for (n, &sample) in samples[1..].iter().enumerate() {
        let (step, change) = (STEPS[step_index], i32::from(sample) - decoded);
        let code = (change.abs() * 4 / step).min(7);
        let bit = |number: i32| code >> number & 1;
        let size = (step >> 3) + bit(0) * (step >> 2) + bit(1) * (step >> 1) + bit(2) * step;
        decoded += if change < 0 { -size } else { size };
        decoded = decoded.clamp(i16::MIN.into(), i16::MAX.into());
        error += i64::from(i32::from(sample) - decoded).pow(2);
        bytes[4 + n / 2] |= (code as u8 | u8::from(change < 0) << 3) << (n % 2 * 4);
        step_index = step_index.saturating_add_signed(STEP_MOVES[code as usize]).min(LAST_STEP);
    }
    (bytes, error)
}
