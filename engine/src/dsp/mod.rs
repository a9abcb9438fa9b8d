//! Signal processing that knows nothing of files or voices. Nothing here allocates while it runs.

pub(crate) mod envelope;
pub(crate) mod level;
pub(crate) mod pan;
pub(crate) mod ramp;
pub(crate) mod resample;
pub(crate) mod simd;

/// Output frames mixed at a time: few enough to stay in the first-level cache.
pub(crate) const BLOCK_FRAMES: usize = 256;
