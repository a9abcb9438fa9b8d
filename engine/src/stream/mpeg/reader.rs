//! One voice's view of an MPEG track: its decoders and the last two rows that they gave.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::ahead::Ahead;
use super::decode::{Decoded, RowDecoder};
use super::frames::{Frames, Place};
use crate::simd::widest;
use crate::stream::transport::Run;
use crate::stream::{NotYet, Planes};

/// A row is kept until play is this far into the next, so that splicing again finds it.
const KEPT_SAMPLES: usize = 64;

pub(in crate::stream) struct MpegReader {
    frames: Arc<Frames>,
    decoder: RowDecoder,
    /// Two rows, one after the other.
    decoded: Box<[Decoded]>,
    places: [Option<Place>; 2],
    /// Which of the two was last read from.
    current: usize,
    /// How far into a row the next is decoded. Each reader has its own moment, or voices that start
    /// together would all decode in the same block.
    early_samples: usize,
    ahead: Option<Ahead>,
}

impl MpegReader {
    pub(in crate::stream) fn new(frames: Arc<Frames>) -> Self {
        static READERS: AtomicUsize = AtomicUsize::new(0);
        // A prime near the golden section of a row, which spreads any number of readers evenly.
        let moment = READERS.fetch_add(673, Relaxed) % (frames.row_samples() - KEPT_SAMPLES);
        Self {
            decoder: RowDecoder::new(&frames),
            decoded: vec![Decoded::SILENT; 2 * frames.streams].into(),
            places: [None; 2],
            current: 0,
            early_samples: KEPT_SAMPLES + moment,
            ahead: None,
            frames,
        }
    }

    /// Pre-rolls to `sample`, and decodes its row and the next.
    pub(in crate::stream) fn cue(&mut self, sample: u64) -> Result<(), NotYet> {
        let row = self.row_of(sample);
        self.current = self.fetch(Place::straight(row))?;
        if row + 1 < self.frames.rows() {
            self.fetch(Place::straight(row + 1))?;
        }
        Ok(())
    }

    /// Goes back to where `head` is cued, at the cost of a copy.
    pub(in crate::stream) fn restore(&mut self, head: &Self) {
        if !self.places.contains(&head.places[head.current]) {
            self.decoder.restore(&head.decoder);
            self.decoded.copy_from_slice(&head.decoded);
            (self.places, self.current) = (head.places, head.current);
        }
    }

    /// Decodes `samples` and what follows them on other cores, and waits for `samples`.
    pub(in crate::stream) fn decode_ahead(&mut self, samples: Range<u64>) -> io::Result<()> {
        if !Ahead::is_worthwhile(&self.frames) {
            return Ok(());
        }
        let rows = self.row_of(samples.start)..self.row_of(samples.end) + 1;
        self.ahead.get_or_insert_default().prepare(&self.frames, rows)
    }

    pub(in crate::stream) fn read(&mut self, run: Run, mut out: Planes) -> Result<(), NotYet> {
        let row_samples = self.frames.row_samples();
        let seam_rows = self.seam_rows(run);
        let mut done = 0;
        while done < out.len() {
            let sample = run.start + done as u64;
            let place = Place { row: self.row_of(sample), seam_rows };
            let within = (sample % row_samples as u64) as usize;
            let count = (row_samples - within).min(out.len() - done);
            self.copy(place, within, out.span(done..done + count))?;
            done += count;

            let next = Place { row: place.row + 1, seam_rows };
            let will_play =
                ((next.row * row_samples) as u64) < run.until && next.row < self.frames.rows();
            if within + count >= self.early_samples
                && will_play
                && self.decoder.is_before(next)
                && self.ahead.is_none()
            {
                // If its bytes are not there yet, it is tried again when it is due.
                let _ = self.fetch(next);
            }
        }
        Ok(())
    }

    fn row_of(&self, sample: u64) -> usize {
        (sample / self.frames.row_samples() as u64).min(self.frames.rows() as u64) as usize
    }

    /// A loop to sample 0 from a frame boundary keeps the decoder running across its seam: FMOD's
    /// builder encodes such loops as a circle.
    fn seam_rows(&self, run: Run) -> usize {
        let is_running = |&end: &u64| {
            end % self.frames.row_samples() as u64 == 0 && end <= self.frames.samples()
        };
        run.wrapped_from.filter(is_running).map_or(0, |end| self.row_of(end))
    }

    fn copy(&mut self, place: Place, within: usize, mut out: Planes) -> Result<(), NotYet> {
        let streams = self.frames.streams;
        let is_ahead = self.ahead.as_ref().is_some_and(|ahead| ahead.row(place, streams).is_some());
        if !is_ahead {
            self.current = self.fetch(place)?;
        }
        let ahead = self.ahead.as_ref().and_then(|ahead| ahead.row(place, streams));
        let row = ahead.unwrap_or(&self.decoded[self.current * streams..]);
        widest(
            #[inline(always)]
            || {
                for (channel, &(stream, side)) in out.each().zip(&self.frames.taps) {
                    row[stream].copy_side(side, within, channel);
                }
            },
        );
        Ok(())
    }

    /// Which of the two rows holds `place`, after decoding it into the spare one if need be.
    fn fetch(&mut self, place: Place) -> Result<usize, NotYet> {
        if let Some(held) = self.places.iter().position(|&held| held == Some(place)) {
            return Ok(held);
        }
        let spare = 1 - self.current;
        self.places[spare] = None;
        self.decoder.decode(
            &self.frames,
            place,
            &mut self.decoded[spare * self.frames.streams..],
        )?;
        self.places[spare] = Some(place);
        Ok(spare)
    }
}
