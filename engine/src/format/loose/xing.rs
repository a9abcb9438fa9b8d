//! The frame with no audio that encoders put first: Xing or Info, with LAME's extension, or VBRI.

use crate::codec::mpeg::header::{Header, Layer};
use crate::format::loose::chunks::{Endian, Fields};

/// The sizes of the fields that the four low flags announce: frames, bytes, a seek table, quality.
const FIELD_BYTES: [usize; 4] = [4, 4, 100, 4];
/// Where the delay and padding are, from the encoder's name.
const GAPLESS_AT: usize = 21;
const VBRI_AT: usize = 36;

#[derive(Debug, Clone, Copy)]
pub(super) struct InfoFrame {
    /// The frames that follow this one.
    pub frames: Option<u64>,
    /// The size of all frames, this one too.
    pub bytes: Option<u64>,
    pub gapless: Option<Gapless>,
}

/// The samples that the encoder put before and behind its input.
#[derive(Debug, Clone, Copy)]
pub(super) struct Gapless {
    pub delay: u64,
    pub padding: u64,
}

impl InfoFrame {
    pub(super) fn parse(header: Header, frame: &[u8]) -> Option<Self> {
        if header.layer != Layer::Three {
            return None;
        }
        let count =
            |bytes, at| Some(u64::from(Fields(bytes, Endian::Big).u32(at))).filter(|&n| n > 0);
        if let Some(vbri) = frame.get(VBRI_AT..).filter(|it| it.starts_with(b"VBRI")) {
            return Some(Self { frames: count(vbri, 14), bytes: count(vbri, 10), gapless: None });
        }
        // LAME leaves no room for the frame's checksum, if it has one.
        let starts = [header.payload_start(), header.payload_start() - 2];
        let is_tag = |rest: &&[u8]| rest.starts_with(b"Xing") || rest.starts_with(b"Info");
        let tag = starts.into_iter().filter_map(|at| frame.get(at..)).find(is_tag)?;

        let (flags, mut end) = (Fields(tag, Endian::Big).u32(4), 8);
        let [frames_at, bytes_at, ..] = std::array::from_fn::<_, 4, _>(|bit| {
            (flags >> bit & 1 == 1).then(|| {
                end += FIELD_BYTES[bit];
                end - FIELD_BYTES[bit]
            })
        });
        Some(Self {
            frames: frames_at.and_then(|at| count(tag, at)),
            bytes: bytes_at.and_then(|at| count(tag, at)),
            gapless: tag.get(end..).and_then(Gapless::parse),
        })
    }
}

impl Gapless {
    fn parse(extension: &[u8]) -> Option<Self> {
        // FFmpeg writes the same extension under its own names.
        let (b"LAME" | b"Lavf" | b"Lavc") = extension.first_chunk()? else { return None };
        let &[a, b, c] = extension.get(GAPLESS_AT..)?.first_chunk()?;
        let both = u64::from(u32::from_be_bytes([0, a, b, c]));
        Some(Self { delay: both >> 12, padding: both & 0xFFF })
    }
}
