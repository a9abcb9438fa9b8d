//! From a track's bytes to one stream of samples, with its loops and jumps spliced in.

pub(crate) mod mpeg;
