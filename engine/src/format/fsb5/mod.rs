//! FSB5 banks, bare or inside an FMOD Studio `.bank`: a header, a directory, names, then the data.
//!
//! A file may hold several banks. A track's number always counts through the whole file.

pub(crate) mod bank;
mod describe;
mod entry;
pub(crate) mod file;
mod header;
#[cfg(feature = "vorbis")]
mod setups;
mod studio;
#[cfg(feature = "vorbis")]
mod vorbis;

/// The little-endian number at `at`, if all of it is there.
fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}
