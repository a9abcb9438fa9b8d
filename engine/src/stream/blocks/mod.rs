//! PCM and ADPCM tracks.

mod deinterleave;
pub(crate) mod track;
