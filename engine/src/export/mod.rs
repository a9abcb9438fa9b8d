//! Writes audio out of a bank, with its loops and startpoints.

mod pending;

pub use pending::PendingFile;
