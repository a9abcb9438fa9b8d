//! Signal processing that knows nothing of files or voices. Nothing here allocates while it runs.

pub(crate) mod envelope;
pub(crate) mod filter;
pub(crate) mod level;
pub(crate) mod limiter;
pub(crate) mod pan;
pub(crate) mod ramp;
pub(crate) mod resample;
pub(crate) mod reverb;
pub(crate) mod rolloff;
pub(crate) mod simd;

/// Output frames mixed at a time: few enough to stay in the first-level cache.
pub(crate) const BLOCK_FRAMES: usize = 256;

/// The frames over which a change to an effect is spread: 20 ms.
pub(crate) fn glide_frames(rate: u32) -> u64 {
    u64::from(rate / 50)
}

/// Turns a value below -400 dB into 0. Feedback would otherwise decay into denormal numbers, which
/// many processors work on a hundred times more slowly.
#[inline(always)]
pub(crate) fn flush(value: f32) -> f32 {
    if value.abs() < 1e-20 { 0.0 } else { value }
}
