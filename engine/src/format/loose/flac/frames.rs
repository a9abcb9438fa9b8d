//! Finds FLAC frames. None states its size, so each ends where the next header is.

use std::io;
use std::ops::Range;

use memchr::{memchr, memrchr_iter};

use crate::base::source::Source;
use crate::codec::flac::frame::FrameDecoder;
use crate::codec::flac::header::{FrameHeader, MAX_HEADER_BYTES, StreamInfo};
use crate::codec::mpeg::window::Window;
use crate::format::packets::PacketFinder;

const SYNC_BYTE: u8 = 0xFF;
/// A header, one constant channel and a checksum.
const MIN_FRAME_BYTES: u64 = 10;
/// The bytes in which the last frame is looked for at a time.
const TAIL_BYTES: u64 = 64 << 10;
/// The search for the last frame gives up after so many that are broken.
const MAX_BROKEN_FRAMES: usize = 256;

#[derive(Clone, Copy)]
struct Frame {
    offset: u64,
    header: FrameHeader,
}

/// The number of the file's first sample, which is above 0 if it was cut from a longer stream.
fn origin(frames: &mut Window, stream: &StreamInfo) -> io::Result<u64> {
    let first = FrameHeader::parse(frames.at(0, MAX_HEADER_BYTES)?, stream);
    Ok(first.map_or(0, |header| header.first_sample))
}

/// How the frames end.
pub(super) struct Tail {
    /// The track's length up to the end of the last whole frame.
    pub samples: u64,
    /// That end by the frames' own numbers. Frames copied from mid-stream do not begin at 0.
    pub end: u64,
    /// Whether the header of the next frame follows that.
    pub has_partial_frame: bool,
}

impl Tail {
    /// Searches backwards for a frame that decodes.
    pub(super) fn find(frames: &Source, stream: StreamInfo) -> io::Result<Option<Self>> {
        let origin = origin(&mut Window::new(frames.clone()), &stream)?;
        let most_samples = frames.len() / MIN_FRAME_BYTES * stream.max_frame_samples as u64;
        let (mut decoder, mut broken) = (FrameDecoder::new(stream), Vec::new());
        for start in (0..frames.len().div_ceil(TAIL_BYTES)).rev().map(|step| step * TAIL_BYTES) {
            let bytes = frames.read_up_to(start..start + TAIL_BYTES + MAX_HEADER_BYTES as u64)?;
            for at in memrchr_iter(SYNC_BYTE, &bytes).filter(|&at| (at as u64) < TAIL_BYTES) {
                let Some(header) = FrameHeader::parse(&bytes[at..], &stream) else { continue };
                let offset = start + at as u64;
                let frame = frames.read_up_to(offset..offset + stream.max_frame_bytes() as u64)?;
                if decoder.unpack(&frame).is_some() {
                    let samples = header.end().saturating_sub(origin).min(most_samples);
                    let has_partial_frame = broken.contains(&header.end());
                    return Ok(Some(Self { samples, end: header.end(), has_partial_frame }));
                }
                broken.push(header.first_sample);
                if broken.len() == MAX_BROKEN_FRAMES {
                    return Ok(None);
                }
            }
        }
        Ok(None)
    }
}

pub(super) struct FrameFinder {
    window: Window,
    stream: StreamInfo,
    /// `None` before the first search.
    place: Option<Place>,
}

#[derive(Clone, Copy)]
struct Place {
    /// The sample after those that have been given.
    sample: u64,
    next: Option<Frame>,
}

impl FrameFinder {
    pub(super) fn new(frames: Source, stream: StreamInfo) -> Self {
        Self { window: Window::new(frames), stream, place: None }
    }

    /// The frame from `offset` on that begins at `sample`, or if that is lost, the first later one.
    fn find(&mut self, mut offset: u64, sample: u64) -> io::Result<Place> {
        // Coded audio can look like a header, so a later frame needs a second to bear it out.
        let mut later: Option<Frame> = None;
        while let Some(frame) = self.scan(offset)? {
            let first = frame.header.first_sample;
            if first == sample {
                return Ok(Place { sample, next: Some(frame) });
            }
            if later.is_some_and(|later| later.header.end() <= first) {
                break;
            }
            later = Some(frame).filter(|_| first > sample).or(later);
            offset = frame.offset + 1;
        }
        Ok(Place { sample, next: later })
    }

    fn scan(&mut self, mut offset: u64) -> io::Result<Option<Frame>> {
        while offset < self.window.len() {
            let bytes = self.window.at(offset, MAX_HEADER_BYTES)?;
            if let Some(header) = FrameHeader::parse(bytes, &self.stream) {
                return Ok(Some(Frame { offset, header }));
            }
            offset += memchr(SYNC_BYTE, &bytes[1..]).map_or(bytes.len(), |at| 1 + at) as u64;
        }
        Ok(None)
    }
}

impl PacketFinder for FrameFinder {
    fn next(&mut self, pieces: &mut Vec<Range<u64>>) -> io::Result<Option<u64>> {
        let Place { sample, next } = match self.place {
            Some(place) => place,
            None => {
                let origin = origin(&mut self.window, &self.stream)?;
                self.find(0, origin)?
            }
        };
        let Some(Frame { offset, header }) = next else { return Ok(None) };
        if header.first_sample > sample {
            self.place = Some(Place { sample: header.first_sample, next });
            return Ok(Some(header.first_sample - sample));
        }
        let after = self.find(offset + header.bytes as u64, header.end())?;
        self.place = Some(after);
        let end = after.next.map_or(self.window.len(), |frame| frame.offset);
        pieces.push(offset..end.min(offset + self.stream.max_frame_bytes() as u64));
        Ok(Some(header.samples as u64))
    }
}
