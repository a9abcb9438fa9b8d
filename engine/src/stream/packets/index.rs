//! Where each of a track's packets is and which samples it gives, as far as anyone has needed.

use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use parking_lot::Mutex;

use crate::base::warning::Warning;
use crate::format::packets::PacketFinder;
use crate::stream::chunks::NotLoaded;
use crate::stream::packets::list::GrowingList;

/// Packets indexed at a time, so that a far seek does not hold up the loader's other voices.
const BATCH_PACKETS: usize = 1024;

/// A packet's entry holds the sample that it ends at, the piece that it ends at, and [`DAMAGED`].
const SAMPLE_BITS: u32 = 36;
const DAMAGED: u64 = 1 << 63;
/// A piece's entry holds its offset, and then its length.
const OFFSET_BITS: u32 = 40;

fn low_bits(entry: u64, bits: u32) -> u64 {
    entry & ((1 << bits) - 1)
}

#[derive(Debug, Clone, Default)]
pub(super) struct Packet {
    pub number: usize,
    pub samples: Range<u64>,
    /// Empty if the packet is lost.
    pub pieces: Range<usize>,
}

pub(super) struct PacketIndex {
    packets: GrowingList,
    pieces: GrowingList,
    /// The track holds at most this many; exactly so many once the index is complete.
    samples: AtomicU64,
    /// `None` once the index is complete. It is held during reads.
    finder: Mutex<Option<Box<dyn PacketFinder>>>,
    max_packet_bytes: u64,
    max_packet_samples: u64,
    damaged_packets: AtomicUsize,
    first_damaged_sample: AtomicU64,
}

impl PacketIndex {
    pub(super) fn new(
        finder: Box<dyn PacketFinder>,
        stated_samples: u64,
        max_packet_bytes: usize,
        max_packet_samples: usize,
    ) -> Self {
        Self {
            packets: GrowingList::default(),
            pieces: GrowingList::default(),
            samples: stated_samples.into(),
            finder: Mutex::new(Some(finder)),
            max_packet_bytes: max_packet_bytes as u64,
            max_packet_samples: max_packet_samples as u64,
            damaged_packets: 0.into(),
            first_damaged_sample: u64::MAX.into(),
        }
    }

    pub(super) fn samples(&self) -> u64 {
        self.samples.load(Relaxed)
    }

    pub(super) fn len(&self) -> usize {
        self.packets.len()
    }

    fn indexed_samples(&self) -> u64 {
        self.packets.get(self.len().wrapping_sub(1)).map_or(0, |last| low_bits(last, SAMPLE_BITS))
    }

    /// Indexes one more batch on the way to `sample`, and says whether it has got there.
    pub(super) fn index_towards(&self, sample: u64) -> io::Result<bool> {
        let is_there = || self.indexed_samples() >= sample.saturating_add(1).min(self.samples());
        if is_there() {
            return Ok(true);
        }
        let mut guard = self.finder.lock();
        let Some(finder) = &mut *guard else { return Ok(true) };
        let mut pieces = Vec::new();
        for _ in 0..BATCH_PACKETS {
            pieces.clear();
            let is_short = self.indexed_samples() < self.samples();
            let Some(samples) = (if is_short { finder.next(&mut pieces)? } else { None }) else {
                self.samples.fetch_min(self.indexed_samples(), Relaxed);
                *guard = None;
                break;
            };
            self.push(samples, &pieces)?;
        }
        Ok(is_there())
    }

    fn push(&self, samples: u64, pieces: &[Range<u64>]) -> io::Result<()> {
        let start = self.indexed_samples();
        let end = start.saturating_add(samples).min(self.samples());
        if end >> SAMPLE_BITS != 0
            || pieces.last().is_some_and(|last| last.end >> OFFSET_BITS != 0)
            || self.len().max(self.pieces.len()) + pieces.len() + 1 >= GrowingList::MAX_LEN
        {
            let limit = "the track is past the limit of 2^36 samples, 2^27 packets or 1 TiB";
            return Err(io::Error::other(limit));
        }
        let bytes: u64 = pieces.iter().map(|piece| piece.end - piece.start).sum();
        let is_lost =
            pieces.is_empty() || bytes > self.max_packet_bytes || samples > self.max_packet_samples;
        for piece in pieces.iter().filter(|_| !is_lost) {
            self.pieces.push(piece.start | (piece.end - piece.start) << OFFSET_BITS);
        }
        self.packets.push(end | (self.pieces.len() as u64) << SAMPLE_BITS);
        if is_lost {
            self.mark_damaged(self.len() - 1, start);
        }
        Ok(())
    }

    pub(super) fn packet(&self, number: usize) -> Result<Packet, NotLoaded> {
        let before = number.checked_sub(1).map_or(Ok(0), |before| self.packets.get(before))?;
        let entries = [before, self.packets.get(number)?];
        let [start, end] = entries.map(|entry| low_bits(entry, SAMPLE_BITS));
        let [first, last] = entries.map(|entry| ((entry & !DAMAGED) >> SAMPLE_BITS) as usize);
        Ok(Packet { number, samples: start..end, pieces: first..last })
    }

    /// The number of the packet that gives `sample`, or the index's length if none does yet.
    pub(super) fn number_at(&self, sample: u64) -> usize {
        self.packets.partition_point(|entry| low_bits(entry, SAMPLE_BITS) <= sample)
    }

    /// Where a piece is in the track's data.
    pub(super) fn piece(&self, number: usize) -> Result<Range<u64>, NotLoaded> {
        let entry = self.pieces.get(number)?;
        let offset = low_bits(entry, OFFSET_BITS);
        Ok(offset..offset + (entry >> OFFSET_BITS))
    }

    /// Counts packet `number`, which starts at `sample`, however often it is reported.
    pub(super) fn mark_damaged(&self, number: usize, sample: u64) {
        if self.packets.entry(number).is_ok_and(|it| it.fetch_or(DAMAGED, Relaxed) & DAMAGED == 0) {
            self.first_damaged_sample.fetch_min(sample, Relaxed);
            self.damaged_packets.fetch_add(1, Relaxed);
        }
    }

    /// The damage met so far, in a track that plays at `rate`.
    pub(super) fn warning(&self, rate: u32) -> Option<Warning> {
        let packets = self.damaged_packets.load(Relaxed);
        let sample = self.first_damaged_sample.load(Relaxed);
        (packets > 0).then_some(Warning::DamagedPackets { packets, sample, rate })
    }
}
