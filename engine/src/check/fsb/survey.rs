//! One walk over an MPEG track's frames, and all that the rules and `repair` need to know of them.
//! It keeps a summary, and no record for each frame, so a track of any length takes little memory.

use std::cell::OnceCell;
use std::io;
use std::ops::Range;

use crate::base::source::Source;
use crate::base::warning::Warning;
use crate::check::fsb::stream_count::Rotations;
use crate::codec::mpeg::Undecodable;
use crate::codec::mpeg::decoder::{Decoder, FramePcm, MpegDecoder};
use crate::codec::mpeg::header::{Header, Layer};
use crate::codec::mpeg::layer3::reservoir::ReservoirUse;
use crate::codec::mpeg::layer3::side_info::SideInfo;
use crate::codec::mpeg::padding::{Padding, StatedPadding};
use crate::format::fsb::bank::FsbBank;
use crate::stream::mpeg::walker::{Frame, FrameWalker};

/// Bad frames within this many rows of each other are one piece of damage: the reservoir reaches
/// so far.
const DAMAGE_REACH_ROWS: usize = 10;
/// Damage in more places than this is counted with the last of them.
const MOST_DAMAGE_RUNS: usize = 10_000;

/// What is known of one frame, which may be missing.
#[derive(Debug, Clone, Default)]
pub(super) struct FrameRecord {
    /// `None` if the frame is missing.
    pub header: Option<Header>,
    pub usage: Option<ReservoirUse>,
    /// `None` if it decodes, or is missing.
    fault: Option<Undecodable>,
    is_info: bool,
    /// Bytes that are no frame stand before it, though too few to be a missing one.
    follows_stray_bytes: bool,
}

/// One of a track's independent MPEG streams.
#[derive(Debug, Clone, Default)]
pub(super) struct StreamSummary {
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
    first_kbps: Option<u32>,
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
    pub data: Source,
    stated: Stated,
    /// A walker at the first frame.
    start: FrameWalker,
    pub first: Header,
    /// The header of the largest frame.
    pub largest: Header,
    pub padding: Padding,
    pub warnings: Vec<Warning>,
    /// The number of frames, with the missing ones.
    pub slots: usize,
    rotations: OnceCell<Rotations>,
    pub streams: Vec<StreamSummary>,
    pub damage: Vec<Damage>,
    /// The frames that an incomplete last row lacks.
    pub short_row: Option<Damage>,
}

impl Survey {
    /// `None` if the track holds no frames at all.
    pub(super) fn of(bank: &FsbBank, track: usize) -> io::Result<Option<Self>> {
        let (entry, padding) = (bank.entry(track), bank.padding);
        let stated = Stated { channels: entry.channels, padding, samples: entry.samples.into() };
        Self::walk(bank.data(track), stated)
    }

    /// How the same entry would read other `data`.
    pub(super) fn with_data(&self, data: Source) -> io::Result<Option<Self>> {
        Self::walk(data, self.stated)
    }

    fn walk(data: Source, stated: Stated) -> io::Result<Option<Self>> {
        let Stated { channels, samples, padding } = stated;
        let Some(start) = FrameWalker::new(data.clone(), channels, samples, padding)? else {
            return Ok(None);
        };
        let (mut streams, mut damage) = (Vec::<StreamSummary>::new(), Vec::<Damage>::new());
        for &channels in &start.stream_channels {
            let first = streams.last().map_or(0, |previous| previous.channels.end);
            streams.push(StreamSummary {
                channels: first..first + channels,
                ..StreamSummary::default()
            });
        }
        let (count, mut slots, mut last_bad_slot) = (streams.len(), 0, 0);
        let (mut reader, mut largest) = (FrameReader::new(start.clone()), start.first);
        while let Some(slot) = reader.next_slot()? {
            largest = slot
                .header
                .filter(|it| it.frame_bytes() > largest.frame_bytes())
                .unwrap_or(largest);
            let (row, stream) = (slots / count, slots % count);
            if streams[stream].follow(row, &slot) {
                let is_joined = slots - last_bad_slot <= DAMAGE_REACH_ROWS * count
                    || damage.len() == MOST_DAMAGE_RUNS;
                match damage.last_mut().filter(|_| is_joined) {
                    Some(run) => (run.rows.end, run.frames) = (row + 1, run.frames + 1),
                    None => damage.push(Damage { stream, rows: row..row + 1, frames: 1 }),
                }
                last_bad_slot = slots;
            }
            slots += 1;
        }
        let (rows, stream) = (slots / count, slots % count);
        let short_row = Damage { stream, rows: rows..rows + 1, frames: count - stream };
        Ok(Some(Self {
            short_row: (stream > 0).then_some(short_row),
            first: start.first,
            largest,
            padding: reader.walker.padding(),
            warnings: reader.walker.warnings().collect(),
            rotations: OnceCell::new(),
            damage,
            data,
            stated,
            start,
            slots,
            streams,
        }))
    }

    /// Walks the frames again.
    pub(super) fn walker(&self) -> FrameWalker {
        self.start.clone()
    }

    /// Whether the frames would decode as other numbers of streams. The first call walks them
    /// again.
    pub(super) fn rotations(&self) -> io::Result<&Rotations> {
        if let Some(known) = self.rotations.get() {
            return Ok(known);
        }
        let mut rotations = Rotations::new(self.streams.len());
        let mut reader = FrameReader::new(self.walker());
        while let Some(slot) = reader.next_slot()? {
            rotations.follow(&slot);
        }
        Ok(self.rotations.get_or_init(|| rotations))
    }

    /// The sample at which a row begins.
    pub(super) fn sample_of(&self, row: usize) -> u64 {
        (row * self.first.samples()) as u64
    }

    pub(super) fn rows(&self) -> usize {
        self.slots / self.streams.len()
    }

    pub(super) fn samples(&self) -> u64 {
        self.sample_of(self.rows())
    }

    pub(super) fn uses_reservoir(&self) -> bool {
        self.streams.iter().any(|stream| stream.uses_reservoir)
    }

    /// How many Info frames each stream begins with, if they all agree.
    pub(super) fn info_rows(&self) -> Option<usize> {
        let first = self.streams[0].info_frames;
        self.streams.iter().all(|stream| stream.info_frames == first).then_some(first)
    }
}

/// Reads what the rules need of each frame.
struct FrameReader {
    walker: FrameWalker,
    /// One for each stream.
    decoders: Vec<Decoder>,
    slots: usize,
    pcm: Box<FramePcm>,
    /// Where the next frame should start, unless the latest was missing.
    expected_start: Option<u64>,
}

impl FrameReader {
    fn new(walker: FrameWalker) -> Self {
        let decoders = vec![Decoder::new(MpegDecoder::Auto); walker.stream_channels.len()];
        Self { walker, decoders, slots: 0, pcm: Box::new([[0.0; _]; 2]), expected_start: None }
    }

    fn next_slot(&mut self) -> io::Result<Option<FrameRecord>> {
        let Some(frame) = self.walker.next().transpose()? else { return Ok(None) };
        let stream = self.slots % self.decoders.len();
        let decoder = &mut self.decoders[stream];
        self.slots += 1;
        let expected = self.expected_start.take();
        let Frame::Present { offset, header, .. } = frame else {
            decoder.reset();
            return Ok(Some(FrameRecord::default()));
        };
        let size = header.frame_bytes();
        let bytes = &self.walker.bytes_at(offset, size)?[..size];
        let is_info = is_info_frame(header, bytes);
        let fault = if is_info {
            // Its payload is a tag, which no frame may borrow from.
            decoder.reset();
            None
        } else {
            decoder.verify(bytes, &mut self.pcm).err()
        };
        let usage = match header.layer {
            Layer::Three if !is_info => SideInfo::parse(header, bytes).map(|side| side.usage),
            _ => fault.is_none().then(ReservoirUse::default),
        };
        let end = offset + self.walker.padding().stride(size) as u64;
        self.expected_start = Some(self.walker.after_tags(end)?);
        let follows_stray_bytes = expected.is_some_and(|expected| expected != offset);
        Ok(Some(FrameRecord { header: Some(header), usage, fault, is_info, follows_stray_bytes }))
    }
}

fn is_info_frame(header: Header, frame: &[u8]) -> bool {
    let has = |at: usize, tag: &[u8]| frame.get(at..).is_some_and(|rest| rest.starts_with(tag));
    // LAME does not move the tag to make room for a checksum.
    let places = [header.payload_start(), header.payload_start() - 2];
    header.layer == Layer::Three
        && (has(36, b"VBRI") || places.iter().any(|&at| has(at, b"Xing") || has(at, b"Info")))
}

impl StreamSummary {
    /// Records the stream's frame in this `row`. Returns whether it is damaged.
    fn follow(&mut self, row: usize, slot: &FrameRecord) -> bool {
        if slot.is_info && row == self.info_frames {
            self.info_frames += 1;
            return false;
        }
        let decodes = slot.header.is_some() && slot.fault.is_none();
        let is_cut = slot.fault == Some(Undecodable::LacksReservoir)
            && row == self.info_frames + self.cut_frames;
        self.cut_frames += usize::from(is_cut);
        if let (Some(header), Some(usage)) = (slot.header, slot.usage) {
            self.uses_reservoir |= usage.borrowed_bytes > 0;
            self.rate.get_or_insert(header.rate);
            let kbps = *self.first_kbps.get_or_insert(header.kbps);
            if header.kbps != kbps {
                self.bitrate_change.get_or_insert((row, [kbps, header.kbps]));
            }
            if header.channels != self.channels.len() {
                self.channel_change.get_or_insert(row);
            }
        }
        !is_cut && (!decodes || slot.follows_stray_bytes)
    }
}
