//! AIFF and AIFC files.

use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::base::text::until_nul;
use crate::codec::ima_aifc;
use crate::codec::pcm::PcmFormat;
use crate::format::description::ChannelCodec;
use crate::format::info::{Codec, LoopMode, StartpointInfo};
use crate::format::loose::chunks::{Chunk, ChunkWalker, Endian, Fields};
use crate::format::loose::coding::Coding;
use crate::format::loose::contents::{Contents, SignalSpec};
use crate::format::loose::marks::{Marks, StatedLoop};

/// The `COMM` chunk of an AIFF. That of an AIFC goes on with the codec's tag.
const COMMON_BYTES: usize = 18;
/// The `SSND` chunk begins with the offset of its samples and a block size.
const SOUND_HEADER_BYTES: u64 = 8;

pub(super) fn read(file: &Source) -> Result<Contents> {
    let mut chunks = ChunkWalker::of_file(file, Endian::Big, *b"SSND");
    let [mut common, mut sound, mut markers, mut instrument] = [const { None }; 4];
    let mut missing_marks = 0;
    while let Some(chunk) = chunks.next()? {
        if let b"MARK" | b"INST" = &chunk.tag {
            missing_marks = chunk.missing_bytes;
        }
        match &chunk.tag {
            b"COMM" => common.get_or_insert(chunk),
            b"SSND" => sound.get_or_insert(chunk),
            b"MARK" => markers.get_or_insert(chunk),
            b"INST" => instrument.get_or_insert(chunk),
            _ => continue,
        };
    }
    let body = |chunk: Option<Chunk>| chunk.map_or(Ok(Vec::new()), |chunk| chunk.read());
    let lacks = |what| Error::corrupt("the AIFF file", format!("it is cut off or has no {what}"));
    let common = body(common)?;
    if common.len() < COMMON_BYTES {
        return Err(lacks("COMM chunk"));
    }
    let sound = sound.ok_or_else(|| lacks("SSND chunk"))?;

    let fields = Fields(&common, Endian::Big);
    let spec = SignalSpec::new(fields.u16(0).into(), rate(fields.u16(8), fields.u64(10)))?;
    let is_aifc = file.read_up_to(8..12)? == b"AIFC";
    let tag = common[COMMON_BYTES..].first_chunk().filter(|_| is_aifc).unwrap_or(b"NONE");
    let coding = coding(tag, fields.u16(6))?;
    let frame_samples = coding.codec.decoder().frame_samples() as u64;

    let offset = Fields(&sound.body.read_up_to(0..4)?, Endian::Big).u32(0);
    let bytes = sound.body.window(SOUND_HEADER_BYTES + u64::from(offset)..u64::MAX);
    let mut storage = coding.storage(spec, bytes, sound.missing_bytes);
    // The stated count excludes any padding after the samples. It is ignored if 0, as when written
    // to a pipe, and for ADPCM, where writers disagree on its unit.
    if let (stated @ 1.., 1) = (fields.u32(2), frame_samples) {
        storage.audio.samples = storage.audio.samples.min(stated.into());
    }
    storage.missing_bytes += missing_marks;
    Ok(Contents::new(storage, marks(&body(markers)?, &body(instrument)?)))
}

/// An 80-bit float, to the nearest hertz.
fn rate(sign_and_exponent: u16, mantissa: u64) -> u64 {
    const BIAS: i32 = 16_383 + 63;
    (mantissa as f64 * 2f64.powi(i32::from(sign_and_exponent) - BIAS)).round() as u64
}

fn coding(tag: &[u8; 4], bits: u16) -> Result<Coding> {
    let lower_case = tag.map(|byte| byte.to_ascii_lowercase());
    Ok(Coding::pcm(match (&lower_case, bits.div_ceil(8)) {
        (b"none" | b"twos" | b"sowt", 1) => PcmFormat::S8,
        (b"none" | b"twos", 2) => PcmFormat::S16Be,
        (b"none" | b"twos", 3) | (b"in24", _) => PcmFormat::S24Be,
        (b"none" | b"twos", 4) | (b"in32", _) => PcmFormat::S32Be,
        (b"sowt", 2) => PcmFormat::S16Le,
        (b"sowt", 3) | (b"42ni" | b"42n1", _) => PcmFormat::S24Le,
        (b"sowt", 4) | (b"23ni", _) => PcmFormat::S32Le,
        (b"raw ", _) => PcmFormat::U8,
        (b"fl32", _) => PcmFormat::F32Be,
        (b"fl64", _) => PcmFormat::F64Be,
        (b"alaw", _) => PcmFormat::ALaw,
        (b"ulaw", _) => PcmFormat::MuLaw,
        (b"ima4", _) => {
            let interleave_bytes = Some(ima_aifc::FRAME_BYTES);
            return Ok(Coding { name: Codec::Ima, codec: ChannelCodec::AifcIma, interleave_bytes });
        }
        _ => {
            return Err(Error::unsupported(format!(
                "this AIFF file has {bits}-bit samples in the codec \"{}\", which fsbplay has no \
                 decoder for; save it as PCM or float",
                tag.escape_ascii()
            )));
        }
    }))
}

/// The instrument's sustain loop, and the markers that are not its ends.
fn marks(markers: &[u8], instrument: &[u8]) -> Marks {
    let mut markers = parse_markers(markers);
    let [mode, start_id, end_id] = [8, 10, 12].map(|at| Fields(instrument, Endian::Big).u16(at));
    let mut take = |id| {
        let index = markers.iter().position(|&(other, _)| other == id)?;
        Some(markers.remove(index).1.sample)
    };
    let mut between = |mode| match take(start_id).zip(take(end_id)) {
        // A marker stands between two samples.
        Some((start, end)) => StatedLoop::Loop { start, end: Some(end), mode },
        None => StatedLoop::Unusable("names a marker that the file lacks".into()),
    };
    let stated_loop = match mode {
        1 => between(LoopMode::Forward),
        2 => between(LoopMode::PingPong),
        _ => StatedLoop::None,
    };
    Marks { stated_loop, startpoints: markers.into_iter().map(|(_, point)| point).collect() }
}

/// Each has an id, a sample, and a name that begins with its length and is padded to an even size.
fn parse_markers(body: &[u8]) -> Vec<(u16, StartpointInfo)> {
    let mut rest = body.get(2..).unwrap_or_default();
    let next = |_| {
        let (record, name_end) = (Fields(rest, Endian::Big), 7 + usize::from(*rest.get(6)?));
        let name = until_nul(rest.get(7..name_end)?);
        rest = rest.get(name_end.next_multiple_of(2)..).unwrap_or_default();
        Some((record.u16(0), StartpointInfo { sample: record.u32(2).into(), name }))
    };
    (0..Fields(body, Endian::Big).u16(0)).map_while(next).collect()
}
