//! The interface of codecs whose packets hold every channel, and vary in size.

use std::sync::Arc;

use crate::base::planes::Planes;

/// What all of a track's decoders share.
pub(crate) trait PacketCodec: Send + Sync {
    /// The most samples per channel that one packet gives.
    fn max_samples(&self) -> usize;

    /// How many preceding packets must be decoded for a packet's samples to be exact.
    fn pre_roll(&self) -> usize;

    /// A decoder with all the memory that it will ever need.
    fn decoder(self: Arc<Self>) -> Box<dyn PacketDecoder>;
}

/// One voice's decoder. It runs on the audio thread, so it never allocates, whatever the bytes.
pub(crate) trait PacketDecoder: Send {
    /// Clears the decoder's state, as before a seek.
    fn reset(&mut self);

    /// Fills all of `out` with the packet's first samples, and with silence for any that it lacks.
    /// `out` is empty during a pre-roll.
    fn decode(&mut self, packet: &[u8], out: Planes) -> Result<(), DamagedPacket>;
}

/// A packet could not be decoded, and is played as silence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct DamagedPacket;
