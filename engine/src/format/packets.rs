//! The interface through which a container locates a track's packets.

use std::fmt;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::base::source::Source;
use crate::codec::packet::PacketCodec;

/// Walks through a track's packets once, in order, off the audio thread.
pub(crate) trait PacketFinder: Send {
    /// Finds the next packet, and returns the samples per channel that it gives, or `None` at the
    /// end. It adds the packet's byte ranges, in ascending order, to `pieces`, which comes empty.
    ///
    /// A packet with no pieces is lost data: it plays as silence of any length, with a warning.
    /// After an error the next call tries the same packet again.
    fn next(&mut self, pieces: &mut Vec<Range<u64>>) -> io::Result<Option<u64>>;
}

/// Makes a finder over a track's bytes. They may be an in-memory copy of the original source.
pub(crate) type NewFinder = dyn Fn(Source) -> Box<dyn PacketFinder> + Send + Sync;

/// A track of packets that vary in size.
#[derive(Clone)]
pub(crate) struct Packets {
    pub codec: Arc<dyn PacketCodec>,
    pub finder: Arc<NewFinder>,
    /// Each voice has a buffer of this size, which is under 16 MiB. A longer packet counts as lost.
    pub max_packet_bytes: usize,
    /// The samples that the packets give before the track's first.
    pub lead_in: u64,
}

impl fmt::Debug for Packets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Packets").field("lead_in", &self.lead_in).finish_non_exhaustive()
    }
}
