//! What may precede a track's first MPEG frame: ID3v2 tags and zeros.

use std::io;

use crate::base::source::Source;
use crate::codec::mpeg::chain::Chain;
use crate::codec::mpeg::header::{Header, Layer};
use crate::codec::mpeg::tag::TAG_HEADER_BYTES;

/// The error text for a track in which no frame is found.
pub(crate) const NO_FRAMES: &str = "its data holds no MPEG frames";

/// The tags and zeros at the start of a track's data.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Lead {
    /// The total size of the tags.
    pub tag_bytes: u64,
    /// The number of zeros after the last tag.
    pub zero_bytes: u64,
    /// The offset of the first byte that is neither.
    pub end: u64,
}

impl Lead {
    pub(crate) fn read(chain: &mut Chain) -> io::Result<Self> {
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

/// The layer of a frame at offset 0. This fast path lists an undamaged track with one small read.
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
    let lead = Lead::read(&mut chain)?;
    if lead.zero_bytes > 0 && lead.zero_bytes == chain.window.len() {
        return Ok(Found::Zeros);
    }
    Ok(chain.first_header(lead.end)?.map_or(Found::NoFrames, |header| Found::Frames(header.layer)))
}
