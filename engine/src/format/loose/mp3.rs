//! MP3 files: unpadded frames, of which the first may be an info frame that describes the rest.

use std::io;

use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::codec::mpeg::chain::Chain;
use crate::codec::mpeg::header::{Header, Layer};
use crate::codec::mpeg::padding::Padding;
use crate::format::description::{Encoding, Storage};
use crate::format::info::Codec;
use crate::format::loose::contents::{Contents, SignalSpec};
use crate::format::loose::marks::Marks;
use crate::format::loose::xing::InfoFrame;

/// This many consecutive headers are very unlikely to occur by chance.
const CONFIRMING_FRAMES: usize = 4;
/// How far past the tags to search for the first frame.
const SEARCH_BYTES: u64 = 1 << 20;
/// The samples by which every Layer III decoder's output lags.
const DECODER_DELAY: u64 = 529;
/// An ID3v1 tag, which an info frame's count of bytes leaves out.
const ID3V1_BYTES: u64 = 128;
const UNPADDED: Padding = Padding(1);

pub(super) fn no_frames() -> Error {
    Error::corrupt(
        "the MP3 file",
        "it holds no frames of MPEG Layer II or III at a standard bitrate",
    )
}

fn unpadded_chain(file: &Source) -> Chain {
    Chain { paddings: vec![UNPADDED], ..Chain::new(file.clone()) }
}

/// The header at `offset`, if several frames follow from there or they fill the file.
fn confirmed_header(chain: &mut Chain, offset: u64) -> io::Result<Option<Header>> {
    let Some(header) = Header::parse(chain.window.at(offset, 4)?) else { return Ok(None) };
    chain.models = vec![header];
    let (frames, is_at_end) = chain.walk(offset, UNPADDED, CONFIRMING_FRAMES)?;
    let is_confirmed = frames.len() == CONFIRMING_FRAMES || !frames.is_empty() && is_at_end;
    // A file of a few frames may be cut off in the next, or end in a tag.
    Ok((is_confirmed || offset == 0 && frames.len() > 1).then_some(header))
}

pub(super) fn begins_with_frames(file: &Source) -> io::Result<bool> {
    Ok(confirmed_header(&mut unpadded_chain(file), 0)?.is_some())
}

/// Whether a frame begins within [`SEARCH_BYTES`]. A tag may be followed by zeros, and a recording
/// of a broadcast begins inside a frame.
pub(super) fn has_frames_near_start(file: &Source) -> io::Result<bool> {
    Ok(first_frame(file)?.is_some())
}

fn first_frame(file: &Source) -> io::Result<Option<(u64, Header)>> {
    let mut chain = unpadded_chain(file);
    for offset in 0..file.len().min(SEARCH_BYTES) {
        if let Some(header) = confirmed_header(&mut chain, offset)? {
            return Ok(Some((offset, header)));
        }
    }
    Ok(None)
}

pub(super) fn read(file: &Source) -> Result<Contents> {
    let (start, first) = first_frame(file)?.ok_or_else(no_frames)?;
    let bytes = file.window(start..u64::MAX);
    let info = InfoFrame::parse(first, &bytes.read_up_to(0..first.frame_bytes() as u64)?);
    let stated = info.and_then(|info| info.frames.zip(info.bytes));
    let extent = match stated {
        Some((frames, size)) if size + ID3V1_BYTES >= bytes.len() => {
            // Some encoders count the tags too, so a file is short only if frames are missing.
            let is_short = size > bytes.len() && Extent::walk(&bytes, first)?.frames <= frames;
            let missing_bytes = if is_short { size - bytes.len() } else { 0 };
            Extent { frames: 1 + frames, bytes: bytes.len(), missing_bytes }
        }
        _ => Extent::walk(&bytes, first)?,
    };

    // The info frame stays in the data, and decodes as silence.
    let frame_samples = first.samples() as u64;
    let gapless = info.and_then(|info| info.gapless);
    let delay = gapless.map_or(0, |it| it.delay + DECODER_DELAY);
    let lead_in = info.map_or(0, |_| frame_samples + delay);
    // In files that were joined, the first one's padding is not at the end.
    let is_as_encoded = info.is_some_and(|it| it.frames.is_none_or(|it| 1 + it == extent.frames));
    let padding = gapless.filter(|_| is_as_encoded).map_or(0, |it| it.padding);
    let trimmed = lead_in + padding.saturating_sub(DECODER_DELAY);
    let samples = (extent.frames * frame_samples).saturating_sub(trimmed);

    let codec = if first.layer == Layer::Two { Codec::Mp2 } else { Codec::Mp3 };
    let storage = Storage {
        audio: SignalSpec::new(first.channels as u64, first.rate.into())?.audio(codec, samples),
        bytes: bytes.window(0..extent.bytes),
        missing_bytes: extent.missing_bytes,
        encoding: Encoding::MpegFile { lead_in },
    };
    Ok(Contents::new(storage, Marks::default()))
}

/// How far a file's frames reach.
#[derive(Default)]
struct Extent {
    frames: u64,
    bytes: u64,
    /// What the file lacks of its last frame.
    missing_bytes: u64,
}

impl Extent {
    /// Counts the frames, with an estimate of those lost to damage. Excludes tags at the end.
    fn walk(bytes: &Source, first: Header) -> io::Result<Self> {
        let mut chain = Chain { models: vec![first], ..unpadded_chain(bytes) };
        let (mut extent, mut offset) = (Self::default(), 0);
        loop {
            if let Some(header) = chain.frame_at(offset)? {
                offset += header.frame_bytes() as u64;
                extent = Self { frames: extent.frames + 1, bytes: offset, missing_bytes: 0 };
            } else if let Some(tag_bytes) = chain.tag_at(offset)? {
                offset += tag_bytes;
            } else if let Some(resumed) = chain.find(offset + 1)? {
                let mean_bytes = (extent.bytes / extent.frames.max(1)).max(1);
                extent.frames += (resumed - offset + mean_bytes / 2) / mean_bytes;
                offset = resumed;
            } else {
                // The cut may even fall inside a header.
                let is_part_of_header =
                    matches!(chain.window.at(offset, 4)?, [0xFF] | [0xFF, _] | [0xFF, _, _]);
                let cut = chain.header_at(offset)?.or(is_part_of_header.then_some(first));
                extent.missing_bytes =
                    cut.map_or(0, |it| offset + it.frame_bytes() as u64 - bytes.len());
                return Ok(extent);
            }
        }
    }
}
