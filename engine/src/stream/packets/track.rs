//! A packet track's shared data.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::base::source::FileId;
use crate::base::warning::Warning;
use crate::format::info::Audio;
use crate::format::packets::Packets;
use crate::stream::chunks::{ChunkPin, Chunks};
use crate::stream::length::Length;
use crate::stream::packets::index::PacketIndex;
use crate::stream::packets::reader::PacketReader;
use crate::stream::track::{ReadOptions, TrackData, TrackReader};
use crate::stream::trimmed::Trimmed;

/// A pre-roll of a packet or so is cheap enough for the audio thread, so unlike an MPEG track this
/// one plays backwards, and keeps no reader at its loop's start.
pub(in crate::stream) struct PacketTrack {
    chunks: Arc<Chunks>,
    packets: Packets,
    audio: Audio,
    index: Arc<PacketIndex>,
}

impl PacketTrack {
    pub(in crate::stream) fn open(
        chunks: Arc<Chunks>,
        packets: Packets,
        audio: Audio,
    ) -> io::Result<Arc<dyn TrackData>> {
        let lead_in = packets.lead_in;
        let index = PacketIndex::new(
            (packets.finder)(chunks.source().clone()),
            audio.samples.saturating_add(lead_in),
            packets.max_packet_bytes,
            packets.codec.max_samples(),
        );
        index.index_towards(0)?;
        let track = Arc::new(Self { chunks, packets, audio, index: index.into() });
        Ok(if lead_in == 0 { track } else { Trimmed::new(track, lead_in) })
    }

    /// The indexed bytes that `samples` need: their pre-roll, and the packet that is decoded early.
    fn bytes_of(&self, samples: Range<u64>) -> Option<Range<u64>> {
        let index = &self.index;
        let first = index.number_at(samples.start).saturating_sub(self.packets.codec.pre_roll());
        let last = (index.number_at(samples.end) + 1).min(index.len().checked_sub(1)?);
        let pieces = index.packet(first).ok()?.pieces.start..index.packet(last).ok()?.pieces.end;
        let (first, last) = (pieces.clone().next()?, pieces.end - 1);
        Some(index.piece(first).ok()?.start..index.piece(last).ok()?.end)
    }
}

impl TrackData for PacketTrack {
    fn channels(&self) -> usize {
        self.audio.channels
    }

    fn length(&self) -> Length {
        Length::Known(self.index.samples())
    }

    fn reader(self: Arc<Self>, _: &ReadOptions) -> Box<dyn TrackReader> {
        let (chunks, index) = (Arc::clone(&self.chunks), Arc::clone(&self.index));
        Box::new(PacketReader::new(chunks, index, &self.packets, self.audio.channels))
    }

    fn streamed_file(&self) -> Option<FileId> {
        self.chunks.source().streamed_file()
    }

    fn index_towards(&self, sample: u64) -> io::Result<bool> {
        self.index.index_towards(sample)
    }

    fn pin(&self, samples: Range<u64>, pins: &mut Vec<ChunkPin>) -> io::Result<()> {
        self.bytes_of(samples).map_or(Ok(()), |bytes| self.chunks.pin(bytes, pins))
    }

    fn scan(&self) -> io::Result<()> {
        while !self.index_towards(u64::MAX)? {}
        Ok(())
    }

    fn warnings(&self) -> Vec<Warning> {
        Vec::from_iter(self.index.warning(self.audio.rate))
    }
}
