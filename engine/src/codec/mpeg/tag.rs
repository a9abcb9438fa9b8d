//! ID3v2 tags, which builders copy into a bank along with an MP3 file's frames.

pub(crate) const TAG_HEADER_BYTES: usize = 10;

/// The whole size of the ID3v2 tag that `bytes` begin with, if they do.
pub(crate) fn tag_bytes(bytes: &[u8]) -> Option<u64> {
    let &[b'I', b'D', b'3', _, _, flags, a, b, c, d] = bytes.first_chunk()? else { return None };
    let body = [a, b, c, d].iter().fold(0, |size, &byte| size << 7 | u64::from(byte & 0x7F));
    let has_footer = flags & 0x10 != 0;
    Some(body + TAG_HEADER_BYTES as u64 * if has_footer { 2 } else { 1 })
}
