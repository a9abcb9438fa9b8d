//! What may stand before a track's first MPEG frame: ID3v2 tags, and zeros.

use std::io;

use crate::base::source::Source;
use crate::codec::mpeg::chain::Chain;
use crate::codec::mpeg::header::{Header, Layer};
use crate::codec::mpeg::tag::TAG_HEADER_BYTES;

/// Why a track in which none is found will not play.
pub(crate) const NO_FRAMES: &str = "its data holds no MPEG frames";

/// The start of a track's data.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Lead {
    /// The size of its tags.
    pub tag_bytes: u64,
    /// The size of the run of zeros that ends it.
    pub zero_bytes: u64,
    /// Where it ends.
    pub end: u64,
}

impl Lead {
    pub(crate) fn of(chain: &mut Chain) -> io::Result<Self> {
        let mut lead = Self::default();
        loop {
            if let Some(bytes) = chain.tag_at(lead.end)? {
                lead = Self {
                    tag_bytes: lead.tag_bytes + bytes,
                    zero_bytes: 0,
                    end: lead.end + bytes,
                };
                continue;
            }
            let bytes = chain.window.at(lead.end, TAG_HEADER_BYTES)?;
            let zeros = bytes.iter().take_while(|&&byte| byte == 0).count() as u64;
            if zeros == 0 {
                return Ok(lead);
            }
            lead.zero_bytes += zeros;
            lead.end += zeros;
        }
    }
}

/// The layer of a frame at the very start. A sound track is listed with no more than this glance.
pub(crate) fn layer_at_start(data: &Source) -> Option<Layer> {
    Some(Header::parse(&data.read_up_to(0..4).ok()?)?.layer)
}

/// What a track's data turns out to hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Found {
    Frames(Layer),
    /// Zeros from end to end, and at least one.
    Zeros,
    NoFrames,
}

/// Looks for the first frame, however far in it is.
pub(crate) fn search(data: Source) -> io::Result<Found> {
    let mut chain = Chain::new(data);
    let lead = Lead::of(&mut chain)?;
    if lead.zero_bytes > 0 && lead.zero_bytes == chain.window.len() {
        return Ok(Found::Zeros);
    }
    Ok(chain.first_header(lead.end)?.map_or(Found::NoFrames, |header| Found::Frames(header.layer)))
}
