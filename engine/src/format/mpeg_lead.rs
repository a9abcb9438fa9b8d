//! What may stand before a track's first MPEG frame: an ID3v2 tag, and zeros.

use crate::codec::mpeg::{Header, Layer};
use crate::source::Source;

pub(crate) const TAG_HEADER_BYTES: usize = 10;

/// The whole size of the ID3v2 tag that `bytes` begin with, if they do.
pub(crate) fn tag_bytes(bytes: &[u8]) -> Option<u64> {
    let &[b'I', b'D', b'3', _, _, flags, a, b, c, d] = bytes.first_chunk()? else { return None };
    let body = [a, b, c, d].iter().fold(0, |size, &byte| size << 7 | u64::from(byte & 0x7F));
    let has_footer = flags & 0x10 != 0;
    Some(body + TAG_HEADER_BYTES as u64 * if has_footer { 2 } else { 1 })
}

/// The layer of the first frame, if a glance finds one. Listing a bank does no more than glance.
pub(crate) fn first_layer(data: &Source) -> Option<Layer> {
    let start = data.read_up_to(0..TAG_HEADER_BYTES as u64).ok()?;
    let header = Header::parse(&start).or_else(|| {
        let after_tag = tag_bytes(&start).unwrap_or(0);
        let bytes = data.read_up_to(after_tag..after_tag + 4096).ok()?;
        Header::parse(&bytes[bytes.iter().position(|&byte| byte != 0)?..])
    });
    Some(header?.layer)
}
