//! Decodes any row of a track, with the same samples that decoding from the start would give.

use crate::base::planes::Planes;
use crate::codec::mpeg::header::{Header, MAX_FRAME_BYTES, MAX_FRAME_SAMPLES};
use crate::codec::mpeg::minimp3::{DecodeResult, Decoder, FramePcm};
use crate::codec::to_float;
use crate::dsp::simd::vectorised;
use crate::stream::chunks::NotLoaded;
use crate::stream::mpeg::frames::{FrameIndex, RowPosition};

/// One frame's samples.
#[derive(Clone, Copy)]
pub(super) struct DecodedFrame {
    pcm: FramePcm,
    /// 0 for silence.
    channels: usize,
}

impl DecodedFrame {
    pub(super) const SILENT: Self = Self { pcm: [0; 2 * MAX_FRAME_SAMPLES], channels: 0 };

    /// Decodes the frame in `bytes`, or holds silence if that fails. Returns false if the frame is
    /// broken, but not if it only lacks its reservoir.
    pub(super) fn decode(&mut self, decoder: &mut Decoder, bytes: &[u8]) -> bool {
        self.channels = 0;
        match Header::parse(bytes).map(|header| (header, decoder.decode(bytes, &mut self.pcm))) {
            Some((header, DecodeResult::Decoded)) => self.channels = header.channels,
            Some((_, DecodeResult::LacksReservoir)) => {}
            Some((_, DecodeResult::Broken)) | None => {
                decoder.reset();
                return false;
            }
        }
        true
    }

    /// Copies the left (0) or right (1) channel, from sample `start`. A mono frame gives the same
    /// for both.
    #[inline(always)]
    fn copy_side(&self, side: usize, start: usize, out: &mut [f32]) {
        let pairs = self.pcm.as_chunks::<2>().0[start..].iter();
        match (self.channels, side) {
            (0, _) => out.fill(0.0),
            (1, _) => out
                .iter_mut()
                .zip(&self.pcm[start..])
                .for_each(|(out, &only)| *out = to_float(only)),
            (_, 0) => out.iter_mut().zip(pairs).for_each(|(out, &[left, _])| *out = to_float(left)),
            _ => out.iter_mut().zip(pairs).for_each(|(out, &[_, right])| *out = to_float(right)),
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
        let decoders = vec![Decoder::new(); frames.streams].into();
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

    /// Fills `row` with one frame per stream. It pre-rolls first, unless `position` follows the
    /// last row.
    pub(super) fn decode(
        &mut self,
        frames: &FrameIndex,
        position: RowPosition,
        row: &mut [DecodedFrame],
    ) -> Result<(), NotLoaded> {
        let is_consecutive = self.is_before(position);
        self.last = None;
        for (stream, (decoder, out)) in self.decoders.iter_mut().zip(row).enumerate() {
            if !self.streams.has(stream) {
                continue;
            }
            if !is_consecutive {
                decoder.reset();
                let steps = frames.pre_roll(position, stream)?;
                for earlier in (1..=steps).rev().filter_map(|steps| position.back(steps)) {
                    decode_frame(decoder, frames, earlier, stream, out)?;
                }
            }
            decode_frame(decoder, frames, position.row, stream, out)?;
        }
        self.last = Some(position);
        Ok(())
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
    let mut buffer = [0; MAX_FRAME_BYTES];
    let bytes = &mut buffer[..entry.bytes];
    frames.chunks.copy(entry.offset, bytes)?;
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
    vectorised(
        #[inline(always)]
        || {
            for (channel, &(stream, side)) in out.each().zip(&frames.channel_map) {
                if streams.has(stream) {
                    row[stream].copy_side(side, start, channel);
                }
            }
        },
    );
}
