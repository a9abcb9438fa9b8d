//! FLAC, as in RFC 9639.
//!
//! Symphonia's decoder is not used, because it allocates an error for a frame that ends early.

mod bits;
pub(crate) mod frame;
pub(crate) mod header;
mod subframe;
