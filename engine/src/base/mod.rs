//! What every other layer uses: errors, limits, sources of bytes and buffers of samples.

pub(crate) mod error;
pub(crate) mod host_files;
pub(crate) mod limits;
pub(crate) mod planes;
pub(crate) mod ring;
pub(crate) mod source;
pub(crate) mod text;
pub(crate) mod valid;
pub(crate) mod warning;
