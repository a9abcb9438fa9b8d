//! One voice's exact reader of an MPEG track: its decoders, and the last two rows that they
//! decoded.

use std::any::Any;
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::planes::Planes;
use crate::stream::chunks::NotLoaded;
use crate::stream::mpeg::decode::{DecodedFrame, RowDecoder, StreamSet, copy_row};
use crate::stream::mpeg::frames::{FrameIndex, RowPosition};
use crate::stream::mpeg::parallel::ParallelDecoder;
use crate::stream::track::TrackReader;
use crate::stream::transport::Run;

/// A row is kept until play is this far into the next, in case the splicer reads it again.
const KEPT_SAMPLES: usize = 64;

/// What the decoders do when play wraps from the end of a row to sample 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wrap {
    /// They keep their state, because FMOD's builder encodes such a loop's start as following its
    /// end.
    KeepsState,
    /// They start again, as if the track had been decoded once and kept as PCM.
    Resets,
}

pub(super) struct MpegReader {
    wrap: Wrap,
    frames: Arc<FrameIndex>,
    decoder: RowDecoder,
    /// Two rows, one after the other.
    decoded: Box<[DecodedFrame]>,
    positions: [Option<RowPosition>; 2],
    /// The index of the row that was last read from.
    current: usize,
    /// How far into a row the next row is decoded. It differs between readers, so that voices that
    /// start together do not all decode in the same block.
    early_samples: usize,
    ahead: Option<ParallelDecoder>,
}

impl MpegReader {
    pub(super) fn new(frames: Arc<FrameIndex>, wrap: Wrap) -> Self {
        static READERS: AtomicUsize = AtomicUsize::new(0);
        // 673 is a prime near the golden section of a row, so any number of readers are spread
        // evenly.
        let stagger = READERS.fetch_add(673, Relaxed) % (frames.row_samples() - KEPT_SAMPLES);
        Self {
            decoder: RowDecoder::new(&frames),
            decoded: vec![DecodedFrame::SILENT; 2 * frames.streams].into(),
            positions: [None; 2],
            current: 0,
            early_samples: KEPT_SAMPLES + stagger,
            ahead: None,
            wrap,
            frames,
        }
    }

    fn row_of(&self, sample: u64) -> usize {
        (sample / self.frames.row_samples() as u64).min(self.frames.rows() as u64) as usize
    }

    /// The loop's length in rows if the decoders keep their state across the wrap before `run`, or
    /// else 0.
    fn wrapped_rows(&self, run: Run) -> usize {
        let is_running = |&end: &u64| {
            self.wrap == Wrap::KeepsState
                && end % self.frames.row_samples() as u64 == 0
                && end <= self.frames.samples()
        };
        run.wrapped_from.filter(is_running).map_or(0, |end| self.row_of(end))
    }

    fn copy(&mut self, position: RowPosition, within: usize, out: Planes) -> Result<(), NotLoaded> {
        let streams = self.frames.streams;
        let is_ahead =
            self.ahead.as_ref().is_some_and(|ahead| ahead.row(position, streams).is_some());
        if !is_ahead {
            self.current = self.fetch(position)?;
        }
        let ahead = self.ahead.as_ref().and_then(|ahead| ahead.row(position, streams));
        let row = ahead.unwrap_or(&self.decoded[self.current * streams..]);
        copy_row(&self.frames, row, self.decoder.streams, within, out);
        Ok(())
    }

    /// Which of the two rows holds `position`, after decoding it into the spare one if need be.
    fn fetch(&mut self, position: RowPosition) -> Result<usize, NotLoaded> {
        if let Some(held) = self.positions.iter().position(|&held| held == Some(position)) {
            return Ok(held);
        }
        let spare = 1 - self.current;
        self.positions[spare] = None;
        self.decoder.decode(
            &self.frames,
            position,
            &mut self.decoded[spare * self.frames.streams..],
        )?;
        self.positions[spare] = Some(position);
        Ok(spare)
    }
}

impl TrackReader for MpegReader {
    fn mute(&mut self, channels: &[bool]) {
        let streams = StreamSet::unmuted(&self.frames, channels);
        if self.decoder.select(streams) {
            self.positions = [None; 2];
        }
        self.ahead.iter_mut().for_each(|ahead| ahead.streams = streams);
    }

    /// Pre-rolls to `sample`, and decodes its row and the next.
    fn cue(&mut self, sample: u64) {
        // If the bytes are not loaded, the first read does this work instead.
        let row = self.row_of(sample);
        let Ok(current) = self.fetch(RowPosition::straight(row)) else { return };
        self.current = current;
        if row + 1 < self.frames.rows() {
            let _ = self.fetch(RowPosition::straight(row + 1));
        }
    }

    /// Leaves the decoders just before the row of `sample`. The rows are two thirds of a reader.
    fn shrink_for_restore(&mut self, sample: u64) {
        let mut rows = std::mem::take(&mut self.decoded);
        self.positions = [None; 2];
        let position = RowPosition::straight(self.row_of(sample));
        // If the bytes are not loaded, each wrap does this work instead.
        let _ = self.decoder.pre_roll(&self.frames, position, &mut rows);
    }

    fn restore(&mut self, cued: &dyn TrackReader) {
        if let Some(cued) = (cued as &dyn Any).downcast_ref::<Self>()
            && let Some(next) = cued.decoder.next_row()
            && !self.positions.contains(&Some(next))
        {
            self.decoder.restore(&cued.decoder);
            self.positions = [None; 2];
        }
    }

    /// Decodes `samples` and what follows them on other cores, and waits for `samples`.
    fn decode_ahead(&mut self, samples: Range<u64>) -> io::Result<()> {
        if !ParallelDecoder::is_worthwhile(&self.frames) {
            return Ok(());
        }
        let rows = self.row_of(samples.start)..self.row_of(samples.end) + 1;
        let ahead = self.ahead.get_or_insert_with(|| ParallelDecoder::new(self.decoder.streams));
        ahead.prepare(&self.frames, rows)
    }

    fn read(&mut self, run: Run, mut out: Planes) -> Result<usize, NotLoaded> {
        let row_samples = self.frames.row_samples();
        let wrapped_rows = self.wrapped_rows(run);
        let mut done = 0;
        while done < out.len() {
            let sample = run.start + done as u64;
            let position = RowPosition { row: self.row_of(sample), wrapped_rows };
            let within = (sample % row_samples as u64) as usize;
            let count = (row_samples - within).min(out.len() - done);
            self.copy(position, within, out.span(done..done + count))?;
            done += count;

            let next = RowPosition { row: position.row + 1, wrapped_rows };
            let will_play =
                ((next.row * row_samples) as u64) < run.until && next.row < self.frames.rows();
            if within + count >= self.early_samples
                && will_play
                && self.decoder.is_before(next)
                && self.ahead.is_none()
            {
                // If the row's bytes are not loaded yet, it is decoded when it is needed.
                let _ = self.fetch(next);
            }
        }
        Ok(done)
    }
}
