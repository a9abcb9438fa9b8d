//! Finds each channel's bytes among a track's. An *offset* here counts one channel's bytes alone.

use std::ops::Range;

use crate::format::description::{Interleave, Rows};
use crate::stream::chunks::{Chunks, NotLoaded};

pub(super) struct Deinterleaver {
    interleave: Interleave,
    channels: usize,
    /// How many bytes of each channel the data holds.
    present: Box<[u64]>,
}

impl Deinterleaver {
    pub(super) fn new(interleave: Interleave, channels: usize, data_bytes: u64) -> Self {
        let present = |channel: usize| match &interleave {
            Interleave::Every(turn) => data_bytes / (turn * channels) as u64 * *turn as u64,
            Interleave::Runs(runs) => {
                runs[channel].end.min(data_bytes).saturating_sub(runs[channel].start)
            }
            Interleave::Rows(rows) => {
                let row = (data_bytes / row_bytes(rows, channels)).min(rows.count - 1);
                let block = block_in_row(rows, channels, row, channel);
                row * rows.block_bytes + block.end.min(data_bytes).saturating_sub(block.start)
            }
        };
        Self { present: (0..channels).map(present).collect(), interleave, channels }
    }

    pub(super) fn present_bytes(&self, channel: usize) -> u64 {
        self.present[channel]
    }

    /// The bytes per channel that can be played. Where channels are stored one after another, a
    /// cut-off file loses whole channels, and the others play to their end.
    pub(super) fn playable_bytes(&self) -> u64 {
        let present = self.present.iter().copied();
        match self.interleave {
            Interleave::Runs(_) => present.max(),
            _ => present.min(),
        }
        .unwrap_or(0)
    }

    /// The byte ranges of the data that hold `offsets` of every channel.
    pub(super) fn spans(&self, offsets: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        (0..self.channels).filter_map(move |channel| {
            let last = offsets.end.min(self.present[channel]).checked_sub(1)?;
            (offsets.start <= last).then(|| match self.interleave {
                Interleave::Every(_) => {
                    offsets.start * self.channels as u64..(last + 1) * self.channels as u64
                }
                _ => {
                    self.contiguous(channel, offsets.start).start
                        ..self.contiguous(channel, last).start + 1
                }
            })
        })
    }

    /// Fills `scratch` with the same number of bytes of each channel, from `offset`.
    /// [`pick`](Self::pick) then separates them.
    pub(super) fn fetch(
        &self,
        chunks: &Chunks,
        offset: u64,
        scratch: &mut [u8],
    ) -> Result<(), NotLoaded> {
        let share = scratch.len() / self.channels;
        let wanted = |channel: usize| {
            self.present[channel].saturating_sub(offset).min(share as u64) as usize
        };
        if let Interleave::Every(_) = self.interleave {
            return chunks
                .copy(offset * self.channels as u64, &mut scratch[..wanted(0) * self.channels]);
        }
        for (channel, into) in scratch.chunks_mut(share).enumerate() {
            let mut done = 0;
            while done < wanted(channel) {
                let bytes = self.contiguous(channel, offset + done as u64);
                let count = (bytes.end - bytes.start).min((wanted(channel) - done) as u64) as usize;
                chunks.copy(bytes.start, &mut into[done..done + count])?;
                done += count;
            }
        }
        Ok(())
    }

    /// Copies one channel out of what [`fetch`](Self::fetch) put in `scratch`.
    pub(super) fn pick(&self, scratch: &[u8], channel: usize, out: &mut [u8]) {
        match self.interleave {
            Interleave::Every(1) => self.pick_interleaved::<1>(scratch, channel, out),
            Interleave::Every(2) => self.pick_interleaved::<2>(scratch, channel, out),
            Interleave::Every(3) => self.pick_interleaved::<3>(scratch, channel, out),
            Interleave::Every(4) => self.pick_interleaved::<4>(scratch, channel, out),
            Interleave::Every(bytes) => {
                let turns = scratch.chunks_exact(bytes).skip(channel).step_by(self.channels);
                for (out, turn) in out.chunks_exact_mut(bytes).zip(turns) {
                    out.copy_from_slice(turn);
                }
            }
            _ => out.copy_from_slice(&scratch[channel * out.len()..][..out.len()]),
        }
    }

    fn pick_interleaved<const BYTES: usize>(&self, scratch: &[u8], channel: usize, out: &mut [u8]) {
        let rounds = scratch.as_chunks::<BYTES>().0.chunks_exact(self.channels);
        for (out, round) in out.as_chunks_mut().0.iter_mut().zip(rounds) {
            *out = round[channel];
        }
    }

    /// The contiguous bytes of the data that hold `channel` from `offset` on. `offset` must be
    /// present.
    fn contiguous(&self, channel: usize, offset: u64) -> Range<u64> {
        match &self.interleave {
            Interleave::Every(_) => 0..0,
            Interleave::Runs(runs) => runs[channel].start + offset..runs[channel].end,
            Interleave::Rows(rows) => {
                let row = (offset / rows.block_bytes).min(rows.count - 1);
                let block = block_in_row(rows, self.channels, row, channel);
                block.start + (offset - row * rows.block_bytes)..block.end
            }
        }
    }
}

fn row_bytes(rows: &Rows, channels: usize) -> u64 {
    rows.skip_bytes + channels as u64 * rows.block_bytes
}

fn block_in_row(rows: &Rows, channels: usize, row: u64, channel: usize) -> Range<u64> {
    let bytes = if row + 1 == rows.count { rows.last_block_bytes } else { rows.block_bytes };
    let start = row * row_bytes(rows, channels) + rows.skip_bytes + channel as u64 * bytes;
    start..start + bytes
}
