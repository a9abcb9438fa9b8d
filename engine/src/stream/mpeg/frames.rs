//! The index of a track's MPEG frames. It grows on demand, as far as play or a seek has needed.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::base::warning::Warning;
use crate::codec::mpeg::decoder::MpegDecoder;
use crate::codec::mpeg::header::Header;
use crate::format::info::Audio;
use crate::stream::chunks::{ChunkPin, Chunks, NotLoaded};
use crate::stream::index::AppendOnlyIndex;
use crate::stream::mpeg::walker::{Frame, FrameWalker};

/// The smallest frame: MPEG-2 at 8 kbit/s and 24 kHz.
const MIN_FRAME_BYTES: u64 = 24;
/// Frames indexed at a time, so that a far seek does not hold up the loader's other voices.
const BATCH_FRAMES: usize = 256;

/// One frame's entry in the index. It is packed into 64 bits, so that it can be stored atomically.
#[derive(Debug, Clone, Copy)]
pub(super) struct IndexEntry {
    pub offset: u64,
    /// 0 if the frame is missing.
    pub bytes: usize,
    payload_start: usize,
    reservoir_bytes: usize,
}

impl IndexEntry {
    const BROKEN: u64 = 1 << 63;

    fn pack(self) -> u64 {
        let sizes = self.bytes | self.payload_start << 11 | self.reservoir_bytes << 17;
        self.offset | (sizes as u64) << 36
    }

    fn unpack(bits: u64) -> Self {
        let field = |shift: u32, width: u32| bits >> shift & ((1 << width) - 1);
        Self {
            offset: field(0, 36),
            bytes: field(36, 11) as usize,
            payload_start: field(47, 6) as usize,
            reservoir_bytes: field(53, 9) as usize,
        }
    }
}

/// A row, and what was played before it. When the decoders keep their state across a wrap, the
/// loop's last row comes before row 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct RowPosition {
    pub row: usize,
    /// The loop's length in rows after such a wrap, or else 0.
    pub wrapped_rows: usize,
}

impl RowPosition {
    pub(super) fn straight(row: usize) -> Self {
        Self { row, wrapped_rows: 0 }
    }

    /// The row that was played `steps` before this one.
    pub(super) fn back(self, steps: usize) -> Option<usize> {
        self.row.checked_sub(steps).or((self.row + self.wrapped_rows).checked_sub(steps))
    }

    pub(super) fn follows(self, previous: Self) -> bool {
        self.back(1) == Some(previous.row)
            && (self.row == 0 || self.wrapped_rows == previous.wrapped_rows)
    }
}

pub(super) struct FrameIndex {
    pub chunks: Arc<Chunks>,
    pub(super) streams: usize,
    /// For each of the track's channels: its stream, and its side in that stream's frames.
    pub(super) channel_map: Box<[(usize, usize)]>,
    pub(super) first: Header,
    pub(super) decoder: MpegDecoder,
    /// Whether any stream is mono, and whether any is stereo.
    pub(super) has_channels: [bool; 2],
    index: AppendOnlyIndex,
    /// An upper bound on the number of rows, which is exact once the index is complete.
    rows: AtomicUsize,
    /// `None` once the index is complete. The lock is held while reading from the disk.
    walker: Mutex<Option<FrameWalker>>,
    faults: Mutex<Vec<Warning>>,
}

impl FrameIndex {
    pub(super) fn new(
        chunks: Arc<Chunks>,
        walker: FrameWalker,
        audio: &Audio,
        decoder: MpegDecoder,
    ) -> Self {
        let streams = walker.stream_channels.len();
        // If the frames have fewer channels than the bank states, each mono stream fills a pair.
        let is_short = walker.stream_channels.iter().sum::<usize>() < audio.channels;
        let sides = |channels: usize| 0..if is_short { 2 } else { channels };
        let channel_map = walker.stream_channels.iter().enumerate();
        let channel_map = channel_map
            .flat_map(|(stream, &channels)| sides(channels).map(move |side| (stream, side)));
        let room = chunks.source().len() / MIN_FRAME_BYTES / streams as u64;
        let rows = audio.samples.div_ceil(walker.first.samples() as u64).min(room) as usize;
        Self {
            chunks,
            streams,
            channel_map: channel_map.take(audio.channels).collect(),
            first: walker.first,
            decoder,
            has_channels: [1, 2].map(|channels| walker.stream_channels.contains(&channels)),
            index: AppendOnlyIndex::with_capacity(rows * streams),
            rows: rows.into(),
            walker: Mutex::new(Some(walker)),
            faults: Mutex::default(),
        }
    }

    pub(super) fn row_samples(&self) -> usize {
        self.first.samples()
    }

    pub(super) fn rows(&self) -> usize {
        self.rows.load(Relaxed)
    }

    /// The samples that the data holds, as far as is known.
    pub(super) fn samples(&self) -> u64 {
        self.rows() as u64 * self.row_samples() as u64
    }

    /// Whether, at the mean frame size so far, the data is too small for the stated number of rows.
    pub(super) fn looks_short(&self) -> bool {
        let last = self.index.len().saturating_sub(1);
        let used_bytes = self.index.get(last).map_or(0, |bits| IndexEntry::unpack(bits).offset);
        let claimed_frames = (self.rows() * self.streams) as f64;
        used_bytes as f64 * claimed_frames > 1.01 * last as f64 * self.chunks.source().len() as f64
    }

    /// Indexes one more batch of frames, and returns whether the index has reached `sample`.
    pub(super) fn index_towards(&self, sample: u64) -> io::Result<bool> {
        let is_there = || self.index.len() >= self.rows_until(sample) * self.streams;
        if is_there() {
            return Ok(true);
        }
        let mut guard = self.walker.lock();
        let Some(walker) = &mut *guard else { return Ok(true) };
        let mut is_complete = false;
        for _ in 0..BATCH_FRAMES {
            match (!self.index.is_full()).then(|| walker.next()).flatten() {
                Some(frame) => self.index.push(self.entry_for(frame?).pack()),
                None => is_complete = true,
            }
            if is_complete {
                break;
            }
        }
        *self.faults.lock() = walker.warnings().collect();
        if is_complete || self.index.is_full() {
            // An incomplete last row is dropped, as FMOD drops it.
            self.rows.store(self.index.len() / self.streams, Relaxed);
            *guard = None;
        }
        Ok(is_there())
    }

    /// The rows needed to play up to `sample`. It includes one extra row, because readers decode
    /// early.
    fn rows_until(&self, sample: u64) -> usize {
        (sample / self.row_samples() as u64 + 2).min(self.rows() as u64) as usize
    }

    fn entry_for(&self, frame: Frame) -> IndexEntry {
        match frame {
            Frame::Present { offset, header, reservoir_bytes } => IndexEntry {
                offset,
                bytes: header.frame_bytes(),
                payload_start: header.payload_start(),
                reservoir_bytes,
            },
            Frame::Missing => {
                let previous =
                    self.index.get(self.index.len().wrapping_sub(1)).map(IndexEntry::unpack);
                let offset = previous.map_or(0, |entry| entry.offset + entry.bytes as u64);
                IndexEntry { offset, bytes: 0, payload_start: 0, reservoir_bytes: 0 }
            }
        }
    }

    pub(super) fn entry(&self, row: usize, stream: usize) -> Result<IndexEntry, NotLoaded> {
        self.index.get(row * self.streams + stream).map(IndexEntry::unpack)
    }

    /// How many of the indexed frames begin before byte `offset`.
    pub(super) fn frames_before(&self, offset: u64) -> usize {
        self.index.partition_point(|bits| IndexEntry::unpack(bits).offset < offset)
    }

    pub(super) fn mark_broken(&self, row: usize, stream: usize) {
        self.index.set_bits(row * self.streams + stream, IndexEntry::BROKEN);
    }

    /// How many rows a fresh decoder must decode before `position` for its samples to be exact. The
    /// frames just before `position` must decode properly too, so their bit reservoirs count as
    /// well.
    pub(super) fn pre_roll(
        &self,
        position: RowPosition,
        stream: usize,
    ) -> Result<usize, NotLoaded> {
        let settling = self.first.settling_frames();
        let mut needed_bytes = self.entry(position.row, stream)?.reservoir_bytes;
        let mut steps = 0;
        while (steps < settling || needed_bytes > 0)
            && let Some(row) = position.back(steps + 1)
        {
            let earlier = self.entry(row, stream)?;
            if earlier.bytes == 0 {
                break;
            }
            steps += 1;
            needed_bytes =
                needed_bytes.saturating_sub(earlier.bytes.saturating_sub(earlier.payload_start));
            if steps <= settling {
                needed_bytes = needed_bytes.max(earlier.reservoir_bytes);
            }
        }
        Ok(steps)
    }

    /// Loads the frames of `samples` and their pre-roll, as far as they are indexed.
    pub(super) fn pin(&self, samples: Range<u64>, pins: &mut Vec<ChunkPin>) -> io::Result<()> {
        let end = self.rows_until(samples.end).min(self.index.len() / self.streams);
        let first = (samples.start / self.row_samples() as u64).min(end as u64) as usize;
        let bytes = || {
            let pre_roll = |stream| self.pre_roll(RowPosition::straight(first), stream).ok();
            let start =
                self.entry(first - (0..self.streams).filter_map(pre_roll).max()?, 0).ok()?;
            let last = self.entry(end.checked_sub(1)?, self.streams - 1).ok()?;
            Some(start.offset..last.offset + last.bytes as u64)
        };
        bytes().map_or(Ok(()), |bytes| self.chunks.pin(bytes, pins))
    }

    /// The faults found so far. `rate` is for their timestamps.
    pub(super) fn warnings(&self, rate: u32) -> Vec<Warning> {
        let is_damaged =
            |bits| IndexEntry::unpack(bits).bytes == 0 || bits & IndexEntry::BROKEN != 0;
        let mut damaged =
            (0..self.index.len()).filter(|&at| self.index.get(at).is_ok_and(is_damaged));
        let damage = damaged.next().map(|first| Warning::DamagedFrames {
            frames: 1 + damaged.count(),
            stream: first % self.streams,
            sample: (first / self.streams * self.row_samples()) as u64,
            rate,
        });
        self.faults.lock().iter().cloned().chain(damage).collect()
    }
}
