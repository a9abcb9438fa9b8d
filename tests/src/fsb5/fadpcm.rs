//! An FADPCM encoder. It tracks its decoder, and so knows the samples that it must give.

use super::{Track, codec};
use crate::Pcm;

const FILTERS: [(i32, i32); 5] = [(0, 0), (60, 0), (122, -60), (115, -52), (98, -55)];

impl Track {
    /// FADPCM that goes through all 16 filter numbers.
    pub fn fadpcm(pcm: &Pcm) -> Self {
        let (mut data, mut decoded) = (Vec::new(), vec![Vec::new(); pcm.channels]);
        for start in (0..pcm.frames()).step_by(256) {
            for (channel, decoded) in decoded.iter_mut().enumerate() {
                let at = |n: usize| if n < pcm.frames() { pcm.frame(n)[channel] } else { 0 };
                // As in real files, the history is the source's, and not what was decoded.
                let history = [1, 2].map(|back| at(start.wrapping_sub(back)));
                let samples = std::array::from_fn(|n| at(start + n));
                data.extend(frame(&samples, history, start / 32, decoded));
            }
        }
        let decoded = Pcm::from_fn(pcm.rate, pcm.channels, pcm.frames(), |n, c| decoded[c][n]);
        Self::new(codec::FADPCM, data, decoded)
    }
}

fn frame(samples: &[i16; 256], history: [i16; 2], group: usize, decoded: &mut Vec<i16>) -> Vec<u8> {
    let (mut filters, mut shifts, mut nibbles) = (Vec::new(), Vec::new(), Vec::new());
    let [mut h1, mut h2] = history.map(i32::from);
    for (group, samples) in (group..).zip(samples.chunks(32)) {
        let (filter, shift) = (group % 16, 9 + group % 3);
        let (a, b) = FILTERS.get(filter % 7).copied().unwrap_or_default();
        for &sample in samples {
            let predicted = a * h1 + b * h2;
            let nibble = ((64 * i32::from(sample) - predicted) / (64 << shift)).clamp(-8, 7);
            let value = (nibble * (64 << shift) + predicted).div_euclid(64).clamp(-32_768, 32_767);
            (h1, h2) = (value, h1);
            nibbles.push(nibble as u8 & 15);
            decoded.push(value as i16);
        }
        filters.push(filter as u8);
        shifts.push(shift as u8);
    }
    let packed = |nibbles: Vec<u8>| Vec::from_iter(nibbles.chunks(2).map(|it| it[0] | it[1] << 4));
    [packed(filters), packed(shifts), history.map(i16::to_le_bytes).concat(), packed(nibbles)]
        .concat()
}
