//! FLAC files: blocks of metadata, and then frames.

mod frames;

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::codec::flac::header::StreamInfo;
use crate::format::description::{Encoding, Storage};
use crate::format::info::Codec;
use crate::format::loose::chunks::{Endian, Fields};
use crate::format::loose::comments;
use crate::format::loose::contents::{Contents, SignalSpec};
use crate::format::loose::flac::frames::{FrameFinder, Tail};
use crate::format::packets::Packets;

const MAGIC_BYTES: u64 = 4;
const BLOCK_HEADER_BYTES: u64 = 4;
const STREAM_INFO: u8 = 0;
const COMMENTS: u8 = 4;
const IS_LAST_BLOCK: u8 = 0x80;
const STREAM_INFO_BYTES: usize = 34;
/// Real files have a handful. Zeros read as empty blocks, and would be walked to the end.
const MAX_BLOCKS: usize = 10_000;

pub(super) fn read(file: &Source) -> Result<Contents> {
    let Metadata { stream_info, comments, end } = Metadata::read(file)?;
    let fields = Fields(&stream_info, Endian::Big);
    let bits = |shift: u32, width: u32| fields.u64(10) >> shift & ((1 << width) - 1);
    let shape = SignalSpec::new(bits(41, 3) + 1, bits(44, 20))?;
    let stream = StreamInfo {
        channels: shape.channels,
        bits: bits(36, 5) as u32 + 1,
        max_frame_samples: fields.u16(2).into(),
    };
    // A pipe leaves this at 0.
    let stated_samples = bits(0, 36);

    let bytes = file.window(end..u64::MAX);
    let (samples, is_cut_off) = match Tail::find(&bytes, stream)? {
        Some(tail) => (tail.samples, tail.end < stated_samples || tail.has_partial_frame),
        None if stated_samples == 0 && bytes.len() == 0 => (0, false),
        None => {
            return Err(broken("it is cut off before its first sample, or has no whole frames"));
        }
    };
    let packets = Packets {
        codec: Arc::new(stream),
        finder: Arc::new(move |bytes| Box::new(FrameFinder::new(bytes, stream))),
        max_packet_bytes: stream.max_frame_bytes(),
        lead_in: 0,
    };
    let audio = shape.audio(Codec::Flac, samples);
    let storage = Storage { audio, bytes, missing_bytes: 0, encoding: Encoding::Packets(packets) };
    let warnings = Vec::from_iter(is_cut_off.then_some(Contents::CUT_OFF));
    Ok(Contents { warnings, ..Contents::new(storage, comments::marks(&comments, shape.rate)) })
}

#[derive(Default)]
struct Metadata {
    stream_info: Vec<u8>,
    comments: Vec<u8>,
    /// Where the frames begin.
    end: u64,
}

impl Metadata {
    fn read(file: &Source) -> Result<Self> {
        let mut found = Self { end: MAGIC_BYTES, ..Self::default() };
        for _ in 0..MAX_BLOCKS {
            let start = found.end + BLOCK_HEADER_BYTES;
            let header = file.read(found.end..start, "the FLAC file's metadata")?;
            found.end = start + u64::from(Fields(&header, Endian::Big).u32(0) & 0xFF_FFFF);
            match header[0] & !IS_LAST_BLOCK {
                STREAM_INFO => found.stream_info = file.read_up_to(start..found.end)?,
                COMMENTS => found.comments = file.read_up_to(start..found.end)?,
                _ => {}
            }
            if found.stream_info.len() < STREAM_INFO_BYTES {
                return Err(broken("it does not begin with a whole STREAMINFO block"));
            }
            if header[0] & IS_LAST_BLOCK != 0 {
                return Ok(found);
            }
        }
        Err(broken(&format!("it has more than {MAX_BLOCKS} blocks of metadata")))
    }
}

fn broken(problem: &str) -> Error {
    Error::corrupt("the FLAC file", problem)
}
