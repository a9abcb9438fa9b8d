//! Small ADPCM encoders. Each tracks its decoder, and so knows the samples that it must give.

pub mod dsp;
pub mod ima;
pub mod vag;

/// One encoded channel, a whole number of blocks long.
#[derive(Debug, Clone, Default)]
pub struct Channel {
    /// The blocks.
    pub bytes: Vec<u8>,
    /// What the blocks decode to.
    pub decoded: Vec<i16>,
}

/// The samples in blocks of `N`, the last filled up with silence.
fn blocks<const N: usize>(samples: &[i16]) -> impl Iterator<Item = [i16; N]> {
    samples.chunks(N).map(|block| std::array::from_fn(|n| block.get(n).copied().unwrap_or(0)))
}

/// The least shift, up to `most`, at which a signed nibble spans the prediction's worst error.
fn shift_for(block: &[i16], [mut h1, mut h2]: [f64; 2], [a, b]: [f64; 2], most: u8) -> u8 {
    let mut worst = 0f64;
    for sample in block.iter().copied().map(f64::from) {
        worst = worst.max((sample - a * h1 - b * h2).abs());
        (h1, h2) = (sample, h1);
    }
    (0..most).find(|shift| worst <= f64::from(6 << shift)).unwrap_or(most)
}

/// The signed nibble that comes nearest to `error` when shifted left.
fn nibble_for(error: f64, shift: u8) -> i32 {
    (error / f64::from(1 << shift)).round().clamp(-8.0, 7.0) as i32
}
