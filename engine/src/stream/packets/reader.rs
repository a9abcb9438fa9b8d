//! One voice's view of a packet track: its decoder, and the last two packets that it gave.

use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::planes::Planes;
use crate::codec::packet::PacketDecoder;
use crate::format::packets::Packets;
use crate::stream::chunks::{Chunks, NotLoaded};
use crate::stream::packets::index::{Packet, PacketIndex};
use crate::stream::track::TrackReader;
use crate::stream::transport::Run;

/// A packet is kept until play is this far into the next, so that splicing again finds it.
const KEPT_SAMPLES: u64 = 64;

struct Decoded {
    packet: Option<Packet>,
    /// The channels, one after the other.
    samples: Box<[f32]>,
}

pub(super) struct PacketReader {
    chunks: Arc<Chunks>,
    index: Arc<PacketIndex>,
    decoder: Box<dyn PacketDecoder>,
    pre_roll: usize,
    /// The packet that the decoder can take without a pre-roll.
    next_number: Option<usize>,
    bytes: Box<[u8]>,
    /// The room for each channel of a decoded packet.
    stride: usize,
    decoded: [Decoded; 2],
    /// Which of the two was last read from.
    current: usize,
    /// How far into a packet the next is decoded, in 256ths. Each reader has its own moment, or
    /// voices that start together would all decode in the same block.
    early_share: u8,
}

impl PacketReader {
    pub(super) fn new(
        chunks: Arc<Chunks>,
        index: Arc<PacketIndex>,
        packets: &Packets,
        channels: usize,
    ) -> Self {
        static READERS: AtomicU8 = AtomicU8::new(0);
        let stride = packets.codec.max_samples();
        let empty = |_| Decoded { packet: None, samples: vec![0.0; channels * stride].into() };
        Self {
            bytes: vec![0; chunks.source().len().min(packets.max_packet_bytes as u64) as usize]
                .into(),
            chunks,
            index,
            decoder: Arc::clone(&packets.codec).decoder(),
            pre_roll: packets.codec.pre_roll(),
            next_number: None,
            stride,
            decoded: std::array::from_fn(empty),
            current: 0,
            // Odd and near the golden section of 256, which spreads any number of readers evenly.
            early_share: READERS.fetch_add(159, Relaxed),
        }
    }

    /// Makes the packet that gives `sample` the current one.
    fn move_to(&mut self, sample: u64) -> Result<Packet, NotLoaded> {
        let holds =
            |it: &Decoded| it.packet.as_ref().is_some_and(|it| it.samples.contains(&sample));
        self.current = match self.decoded.iter().position(holds) {
            Some(held) => held,
            None => self.fetch(self.index.number_at(sample))?,
        };
        self.decoded[self.current].packet.clone().ok_or(NotLoaded)
    }

    /// Decodes packet `number` into the spare buffer, and returns which that is.
    fn fetch(&mut self, number: usize) -> Result<usize, NotLoaded> {
        let (packet, spare) = (self.index.packet(number)?, 1 - self.current);
        if self.next_number != Some(number) {
            self.next_number = None;
            self.decoder.reset();
            for earlier in number.saturating_sub(self.pre_roll)..number {
                self.decode(&self.index.packet(earlier)?, spare, 0)?;
            }
        }
        self.decode(&packet, spare, packet.samples.end - packet.samples.start)?;
        self.decoded[spare].packet = Some(packet);
        Ok(spare)
    }

    /// Gives `packet` to the decoder, and keeps its first `samples` in buffer `slot`.
    fn decode(&mut self, packet: &Packet, slot: usize, samples: u64) -> Result<(), NotLoaded> {
        let mut len = 0;
        for piece in packet.pieces.clone() {
            let piece = self.index.piece(piece)?;
            let end = len + (piece.end - piece.start) as usize;
            self.chunks.copy(piece.start, self.bytes.get_mut(len..end).ok_or(NotLoaded)?)?;
            len = end;
        }
        if packet.pieces.is_empty() {
            self.decoder.reset();
        } else {
            let out = Planes::new(&mut self.decoded[slot].samples, self.stride);
            if self.decoder.decode(&self.bytes[..len], out.into_span(0..samples as usize)).is_err()
            {
                self.index.mark_damaged(packet.number, packet.samples.start);
            }
        }
        self.next_number = Some(packet.number + 1);
        Ok(())
    }

    /// Decodes the packet after `packet` if play, which is at `sample`, has passed this reader's moment.
    fn decode_early(&mut self, packet: &Packet, sample: u64, until: u64) {
        let late_samples = (packet.samples.end - packet.samples.start).saturating_sub(KEPT_SAMPLES);
        let moment = KEPT_SAMPLES + late_samples * u64::from(self.early_share) / 256;
        if sample - packet.samples.start >= moment
            && packet.samples.end < until
            && self.next_number == Some(packet.number + 1)
        {
            // If its bytes are not there yet, it is tried again when it is due.
            _ = self.fetch(packet.number + 1);
        }
    }
}

impl TrackReader for PacketReader {
    fn cue(&mut self, sample: u64) {
        // A failure only leaves the work to the first read.
        _ = self.move_to(sample);
    }

    fn read(&mut self, run: Run, mut out: Planes) -> Result<usize, NotLoaded> {
        let mut done = 0;
        while done < out.len() {
            let sample = run.start + done as u64;
            let packet = self.move_to(sample)?;
            let count = (packet.samples.end - sample).min((out.len() - done) as u64) as usize;
            let mut part = out.span(done..done + count);
            if packet.pieces.is_empty() {
                part.silence();
            } else {
                let within = (sample - packet.samples.start) as usize;
                let decoded = self.decoded[self.current].samples.chunks(self.stride);
                for (channel, decoded) in part.each().zip(decoded) {
                    channel.copy_from_slice(&decoded[within..within + count]);
                }
            }
            done += count;
            if !run.is_backwards {
                self.decode_early(&packet, sample + count as u64, run.until);
            }
        }
        Ok(done)
    }
}
