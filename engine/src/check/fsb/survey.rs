//! One walk over an MPEG track's frames, and all that the rules and `repair` need to know of them.

use std::io;
use std::ops::Range;

use super::reservoir::{Claim, Reservoir};
use crate::Warning;
use crate::codec::mpeg::{
    Decoder, Header, Layer, MAX_FRAME_SAMPLES, Padding, StatedPadding, Verdict, tag_bytes,
};
use crate::format::fsb::FsbBank;
use crate::source::Source;
use crate::stream::mpeg::{Frame, FrameWalker};

/// Bad frames within this many rows of each other are one piece of damage: the reservoir reaches
/// so far.
const DAMAGE_REACH_ROWS: usize = 10;

/// One place in the rotation over a track's streams.
#[derive(Debug, Clone, Default)]
pub(super) struct Slot {
    /// Where the frame starts, and its header, unless it is missing.
    pub frame: Option<(usize, Header)>,
    pub claim: Option<Claim>,
    is_info: bool,
    /// Bytes that are no frame stand before it, though too few to be a missing one.
    follows_stray_bytes: bool,
}

/// One of a track's independent MPEG streams.
#[derive(Debug, Clone, Default)]
pub(super) struct Stream {
    /// The track's channels that it holds.
    pub channels: Range<usize>,
    /// The rate of its first frame.
    pub rate: Option<u32>,
    /// Xing or Info frames before its audio.
    pub info_frames: usize,
    /// Frames at its start that need bytes from before it.
    pub cut_frames: usize,
    pub uses_reservoir: bool,
    /// The first row with another bitrate than the first, and the two bitrates.
    pub bitrate_change: Option<(usize, [u32; 2])>,
    /// The first row with another number of channels.
    pub channel_change: Option<usize>,
}

/// A run of frames that are missing or will not decode.
#[derive(Debug, Clone)]
pub(super) struct Damage {
    /// The stream of the first.
    pub stream: usize,
    pub rows: Range<usize>,
    pub frames: usize,
}

/// What the bank says of the frames.
#[derive(Clone, Copy)]
struct Stated {
    channels: usize,
    padding: StatedPadding,
    samples: u64,
}

pub(super) struct Survey {
    /// The track's data, in memory.
    data: Source,
    stated: Stated,
    pub first: Header,
    pub padding: Padding,
    /// The size of the tags and zeros before the frames.
    pub lead_bytes: usize,
    pub warnings: Vec<Warning>,
    pub slots: Vec<Slot>,
    pub streams: Vec<Stream>,
    pub damage: Vec<Damage>,
    /// The frames that an incomplete last row lacks.
    pub short_row: Option<Damage>,
}

impl Survey {
    /// `None` if the track holds no frames at all.
    pub(super) fn of(bank: &FsbBank, track: usize) -> io::Result<Option<Self>> {
        let (entry, padding) = (&bank.entries[track], bank.header.flags.padding());
        let data = bank.source.window(bank.data_ranges[track].clone()).loaded()?;
        Self::walk(
            data,
            Stated { channels: entry.channels, padding, samples: entry.samples.into() },
        )
    }

    /// How the same entry would read other `data`.
    pub(super) fn with_data(&self, data: Vec<u8>) -> Option<Self> {
        Self::walk(Source::memory(data), self.stated).ok()?
    }

    fn walk(data: Source, stated: Stated) -> io::Result<Option<Self>> {
        let Stated { channels, samples, padding } = stated;
        let Some(mut walker) = FrameWalker::new(data.clone(), channels, samples, padding)? else {
            return Ok(None);
        };
        let frames = walker.by_ref().collect::<io::Result<Vec<_>>>()?;
        let slots = slots(data.as_bytes().unwrap_or_default(), &frames, walker.padding());
        let (mut streams, mut bad_slots) = (Vec::<Stream>::new(), Vec::new());
        let count = walker.stream_channels.len();
        for (index, &channels) in walker.stream_channels.iter().enumerate() {
            let start = streams.last().map_or(0, |previous| previous.channels.end);
            let own = slots.iter().skip(index).step_by(count);
            let (stream, bad_rows) = follow(start..start + channels, own);
            bad_slots.extend(bad_rows.iter().map(|row| row * count + index));
            streams.push(stream);
        }
        bad_slots.sort_unstable();
        let runs = bad_slots.chunk_by(|a, b| b - a <= DAMAGE_REACH_ROWS * count);
        let damage = runs.map(|run| Damage {
            stream: run[0] % count,
            rows: run[0] / count..run[run.len() - 1] / count + 1,
            frames: run.len(),
        });
        let (rows, stream) = (slots.len() / count, slots.len() % count);
        let short_row = Damage { stream, rows: rows..rows + 1, frames: count - stream };
        Ok(Some(Self {
            short_row: (stream > 0).then_some(short_row),
            first: walker.first,
            padding: walker.padding(),
            lead_bytes: walker.lead.end as usize,
            warnings: walker.warnings().collect(),
            damage: damage.collect(),
            data,
            stated,
            slots,
            streams,
        }))
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.data.as_bytes().unwrap_or_default()
    }

    /// The bytes of each frame, or `None` where one is missing.
    pub(super) fn frames(&self) -> impl Iterator<Item = Option<&[u8]>> {
        let bytes =
            |(start, header): (usize, Header)| &self.bytes()[start..][..header.frame_bytes()];
        self.slots.iter().map(move |slot| slot.frame.map(bytes))
    }

    /// The sample at which a row begins.
    pub(super) fn sample_of(&self, row: usize) -> u64 {
        (row * self.first.samples()) as u64
    }

    pub(super) fn rows(&self) -> usize {
        self.slots.len() / self.streams.len()
    }

    pub(super) fn samples(&self) -> u64 {
        self.sample_of(self.rows())
    }

    /// How many Info frames each stream begins with, if they all agree.
    pub(super) fn info_rows(&self) -> Option<usize> {
        let first = self.streams[0].info_frames;
        self.streams.iter().all(|stream| stream.info_frames == first).then_some(first)
    }
}

/// The first place in `data` from `offset` on that is not in an ID3v2 tag.
pub(super) fn after_tags(data: &[u8], mut offset: usize) -> usize {
    while let Some(bytes) = data.get(offset..).and_then(tag_bytes) {
        offset += bytes as usize;
    }
    offset
}

fn slots(data: &[u8], frames: &[Frame], padding: Padding) -> Vec<Slot> {
    let (mut decoder, mut pcm) = (Decoder::new(), [0; 2 * MAX_FRAME_SAMPLES]);
    let mut expected_start = None;
    let slot = |frame: &Frame| {
        let expected = expected_start.take();
        let &Frame::Present { offset, header, .. } = frame else { return Slot::default() };
        let start = offset as usize;
        let bytes = &data[start..start + header.frame_bytes()];
        expected_start = Some(after_tags(data, start + padding.stride(bytes.len())));
        let is_info = is_info_frame(header, bytes);
        let claim = match header.layer {
            _ if is_info => Some(Claim::default()),
            Layer::Three => Claim::of(header, bytes),
            // Layer II has no side information to go by, but its frames stand alone.
            Layer::Two => {
                (decoder.decode(bytes, &mut pcm) == Verdict::Decoded).then(Claim::default)
            }
        };
        let follows_stray_bytes = expected.is_some_and(|expected| expected != start);
        Slot { frame: Some((start, header)), claim, is_info, follows_stray_bytes }
    };
    frames.iter().map(slot).collect()
}

fn is_info_frame(header: Header, frame: &[u8]) -> bool {
    let has = |at: usize, tag: &[u8]| frame.get(at..).is_some_and(|rest| rest.starts_with(tag));
    // LAME does not move the tag to make room for a checksum.
    let places = [header.payload_start(), header.payload_start() - 2];
    header.layer == Layer::Three
        && (has(36, b"VBRI") || places.iter().any(|&at| has(at, b"Xing") || has(at, b"Info")))
}

/// What one stream's `slots` are like, and the rows at which it is damaged.
fn follow<'a>(
    channels: Range<usize>,
    slots: impl Iterator<Item = &'a Slot>,
) -> (Stream, Vec<usize>) {
    let mut stream = Stream { channels, ..Stream::default() };
    let (mut reservoir, mut first_kbps, mut bad_rows) = (Reservoir::default(), None, Vec::new());
    for (row, slot) in slots.enumerate() {
        if slot.is_info && row == stream.info_frames {
            stream.info_frames += 1;
            continue;
        }
        let decodes = reservoir.admit(slot.claim);
        if !decodes && slot.claim.is_some() && row == stream.info_frames + stream.cut_frames {
            stream.cut_frames += 1;
        } else if !decodes || slot.follows_stray_bytes {
            bad_rows.push(row);
        }
        let (Some((_, header)), Some(claim)) = (slot.frame, slot.claim) else { continue };
        stream.uses_reservoir |= claim.borrowed_bytes > 0;
        stream.rate.get_or_insert(header.rate);
        let kbps = *first_kbps.get_or_insert(header.kbps);
        if header.kbps != kbps {
            stream.bitrate_change.get_or_insert((row, [kbps, header.kbps]));
        }
        if header.channels != stream.channels.len() {
            stream.channel_change.get_or_insert(row);
        }
    }
    (stream, bad_rows)
}
