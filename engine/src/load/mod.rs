//! Keeps the bytes of streamed voices in memory, and prepares their starts and jumps. All of it may
//! wait for the disk.

pub(crate) mod loader;
pub(crate) mod threads;
