//! Decodes any row of a track, with the same samples that decoding from the start would give.

use crate::base::planes::Planes;
use crate::codec::mpeg::Undecodable;
use crate::codec::mpeg::decoder::{Decoder, FramePcm};
use crate::codec::mpeg::header::MAX_FRAME_BYTES;
use crate::stream::chunks::NotLoaded;
use crate::stream::mpeg::frames::{FrameIndex, RowPosition};

/// One frame's samples.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(super) struct DecodedFrame {
    pcm: FramePcm,
    /// 0 for silence.
    channels: usize,
}

impl DecodedFrame {
    pub(super) const SILENT: Self = Self { pcm: [[0.0; _]; 2], channels: 0 };

    /// Decodes the frame in `bytes`, or holds silence if that fails. Returns false if the frame is
    /// damaged, but not if it only lacks its reservoir.
    pub(super) fn decode(&mut self, decoder: &mut Decoder, bytes: &[u8]) -> bool {
        let result = decoder.decode(bytes, &mut self.pcm);
        self.channels = result.map_or(0, |header| header.channels);
        result != Err(Undecodable::Damaged)
    }

    /// Copies the left (0) or right (1) channel, from sample `start`. A mono frame gives the same
    /// for both.
    fn copy_side(&self, side: usize, start: usize, out: &mut [f32]) {
        match self.channels.checked_sub(1) {
            Some(last) => out.copy_from_slice(&self.pcm[side.min(last)][start..][..out.len()]),
            None => out.fill(0.0),
        }
    }
}

/// Some of a track's streams, a bit for each. A track has at most 32.
#[derive(Clone, Copy)]
pub(super) struct StreamSet(u32);

impl StreamSet {
    pub(super) const ALL: Self = Self(u32::MAX);

    /// The streams that have a channel which is not `muted`.
    pub(super) fn unmuted(frames: &FrameIndex, muted: &[bool]) -> Self {
        let wanted = frames.channel_map.iter().zip(muted).filter(|&(_, &is_muted)| !is_muted);
        Self(wanted.fold(0, |bits, (&(stream, _), _)| bits | 1 << stream))
    }

    pub(super) fn includes(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    fn has(self, stream: usize) -> bool {
        self.0.checked_shr(stream as u32).is_some_and(|bits| bits & 1 == 1)
    }
}

/// A decoder for each stream, and the row that they were last given.
pub(super) struct RowDecoder {
    decoders: Box<[Decoder]>,
    /// The streams that are decoded. The others are muted.
    pub(super) streams: StreamSet,
    last: Option<RowPosition>,
}

impl RowDecoder {
    pub(super) fn new(frames: &FrameIndex) -> Self {
        let decoders = vec![Decoder::new(frames.decoder); frames.streams].into();
        Self { decoders, streams: StreamSet::ALL, last: None }
    }

    /// Decodes only `streams` from here on. Returns whether that adds one, which the rows decoded
    /// so far lack.
    pub(super) fn select(&mut self, streams: StreamSet) -> bool {
        let adds_stream = !std::mem::replace(&mut self.streams, streams).includes(streams);
        self.last.take_if(|_| adds_stream);
        adds_stream
    }

    /// Copies the state of another decoder of the same track.
    pub(super) fn restore(&mut self, other: &Self) {
        self.decoders.copy_from_slice(&other.decoders);
        (self.streams, self.last) = (other.streams, other.last);
    }

    /// Whether `position` directly follows the last row decoded, so that it needs no pre-roll.
    pub(super) fn is_before(&self, position: RowPosition) -> bool {
        self.last.is_some_and(|last| position.follows(last))
    }

    /// The row that follows the last one decoded, in straight play.
    pub(super) fn next_row(&self) -> Option<RowPosition> {
        self.last.map(|last| RowPosition::straight(last.row + 1))
    }

    /// Starts afresh, and decodes as many rows before `position` as make its samples exact.
    pub(super) fn pre_roll(
        &mut self,
        frames: &FrameIndex,
        position: RowPosition,
        scratch: &mut [DecodedFrame],
    ) -> Result<(), NotLoaded> {
        self.last = None;
        for (stream, decoder) in self.selected() {
            decoder.reset();
            let steps = frames.pre_roll(position, stream)?;
            for earlier in (1..=steps).rev().filter_map(|steps| position.back(steps)) {
                decode_frame(decoder, frames, earlier, stream, &mut scratch[stream])?;
            }
        }
        self.last = position.back(1).map(|row| RowPosition { row, ..position });
        Ok(())
    }

    /// Fills `row` with one frame per stream. It pre-rolls first, unless `position` follows the
    /// last row.
    pub(super) fn decode(
        &mut self,
        frames: &FrameIndex,
        position: RowPosition,
        row: &mut [DecodedFrame],
    ) -> Result<(), NotLoaded> {
        if !self.is_before(position) {
            self.pre_roll(frames, position, row)?;
        }
        self.last = None;
        for (stream, decoder) in self.selected() {
            decode_frame(decoder, frames, position.row, stream, &mut row[stream])?;
        }
        self.last = Some(position);
        Ok(())
    }

    fn selected(&mut self) -> impl Iterator<Item = (usize, &mut Decoder)> {
        self.decoders.iter_mut().enumerate().filter(|(stream, _)| self.streams.has(*stream))
    }
}

fn decode_frame(
    decoder: &mut Decoder,
    frames: &FrameIndex,
    row: usize,
    stream: usize,
    out: &mut DecodedFrame,
) -> Result<(), NotLoaded> {
    let entry = frames.entry(row, stream)?;
    let mut buffer;
    let bytes = match frames.chunks.source().as_bytes() {
        Some(all) => all
            .get(entry.offset as usize..)
            .and_then(|it| it.get(..entry.bytes))
            .ok_or(NotLoaded)?,
        None => {
            buffer = [0; MAX_FRAME_BYTES];
            frames.chunks.copy(entry.offset, &mut buffer[..entry.bytes])?;
            &buffer[..entry.bytes]
        }
    };
    if !out.decode(decoder, bytes) {
        frames.mark_broken(row, stream);
    }
    Ok(())
}

/// Copies the channels of `streams` out of a decoded `row`, from sample `start`.
pub(super) fn copy_row(
    frames: &FrameIndex,
    row: &[DecodedFrame],
    streams: StreamSet,
    start: usize,
    mut out: Planes,
) {
    for (channel, &(stream, side)) in out.each().zip(&frames.channel_map) {
        if streams.has(stream) {
            row[stream].copy_side(side, start, channel);
        }
    }
}
