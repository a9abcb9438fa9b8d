//! One voice's FMOD stream, with its decoders.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::base::planes::Planes;
use crate::codec::mpeg::decoder::Decoder;
use crate::codec::mpeg::header::MAX_FRAME_BYTES;
use crate::stream::chunks::NotLoaded;
use crate::stream::mpeg::decode::{DecodedFrame, StreamSet, copy_row};
use crate::stream::mpeg::fmod::bytes::{BankBytes, ReadBytes};
use crate::stream::mpeg::fmod::model::FmodStream;
use crate::stream::mpeg::fmod::recent::RecentSamples;
use crate::stream::mpeg::fmod::source::FmodSource;
use crate::stream::track::{TrackData, TrackReader};
use crate::stream::transport::Run;

/// The passes whose early ends are remembered. Reading runs ahead of play, by many passes if the
/// loop is short, and play needs the same ends.
const REMEMBERED_PASSES: usize = 256;

/// Where a reader is. The audio thread writes it, and a loader reads ahead from there.
#[derive(Default)]
pub(super) struct ReaderPosition {
    pub count: AtomicU64,
    pub byte: AtomicU64,
}

impl ReaderPosition {
    fn set(&self, stream: FmodStream) {
        self.count.store(stream.count, Relaxed);
        self.byte.store(stream.byte, Relaxed);
    }
}

pub(super) struct FmodReader {
    source: Arc<FmodSource>,
    bytes: BankBytes,
    position: Arc<ReaderPosition>,
    decoders: Box<[Decoder]>,
    /// The last row decoded, whose end is the stream's remainder.
    row: Box<[DecodedFrame]>,
    /// `None` before the first seek, and after a read that failed part of the way.
    state: Option<ReaderState>,
    /// The stream just after a seek or a wrap. Its first frame gives the drift, and clears this.
    just_moved: Option<FmodStream>,
    drift: i64,
    recent: RecentSamples,
    /// For each recent pass in which the bank ended: the pass, and the count at that moment.
    data_ends: Box<[Option<(u32, u64)>; REMEMBERED_PASSES]>,
}

#[derive(Clone, Copy)]
struct ReaderState {
    stream: FmodStream,
    /// [`Run::played`] for the next sample.
    played: u64,
    pass: u32,
}

impl FmodReader {
    pub(super) fn new(
        source: Arc<FmodSource>,
        bytes: BankBytes,
        position: Arc<ReaderPosition>,
    ) -> Self {
        Self {
            decoders: vec![Decoder::new(source.exact.frames.decoder); source.rules.streams].into(),
            row: vec![DecodedFrame::SILENT; source.rules.streams].into(),
            recent: RecentSamples::new(source.exact.channels()),
            state: None,
            just_moved: None,
            drift: 0,
            data_ends: Box::new([None; _]),
            source,
            bytes,
            position,
        }
    }

    /// The stream state that `run` continues, directly or by a wrap. `None` if `run` needs a seek.
    fn continuation(&self, run: Run) -> Option<FmodStream> {
        let state = self.state.filter(|state| state.played == run.played)?;
        if run.played > 0 && run.pass == state.pass.wrapping_add(1) {
            return Some(state.stream.wrapping(&self.source.rules, run.start));
        }
        // A cued reader does not know which pass it will begin in.
        let is_same_pass = run.played == 0 || run.pass == state.pass;
        (is_same_pass && state.stream.count == run.start).then_some(state.stream)
    }

    fn seek(&mut self, sample: u64) -> FmodStream {
        self.decoders.iter_mut().for_each(Decoder::reset);
        *self.just_moved.insert(FmodStream::seeking(&self.source.rules, sample))
    }

    /// Decodes until the stream has a sample to play. Returns false if the bank ends first.
    fn fill(&mut self, stream: &mut FmodStream) -> Result<bool, NotLoaded> {
        stream.fill(&self.source.rules, &mut &self.bytes, |bytes, frame| {
            if let Some(moved) = self.just_moved.take() {
                self.drift = self.source.landing(moved, frame.offset).drift;
            }
            let mut buffer = [0; MAX_FRAME_BYTES];
            let coded = &mut buffer[..frame.header.frame_bytes()];
            bytes.copy(frame.offset, coded)?;
            self.row[frame.decoder].decode(&mut self.decoders[frame.decoder], coded);
            Ok(())
        })
    }

    fn produce(&mut self, run: Run, out: &mut Planes) -> Result<(), NotLoaded> {
        let mut stream = self.continuation(run).unwrap_or_else(|| self.seek(run.start));
        if self.state.take().is_some_and(|state| state.stream != stream) {
            self.just_moved = Some(stream);
        }
        let (len, mut done) = (out.len(), 0);
        while done < len && self.fill(&mut stream)? {
            let within = self.source.rules.row_samples() - stream.remainder;
            let count = stream.take((len - done) as u64);
            let part = out.span(done..done + count);
            copy_row(&self.source.exact.frames, &self.row, StreamSet::ALL, within, part);
            done += count;
        }
        // After the bank's end, the count runs on in silence.
        out.span(done..len).silence();
        stream.count = run.start + len as u64;
        self.set_state(ReaderState { stream, played: run.played + len as u64, pass: run.pass });
        Ok(())
    }

    fn set_state(&mut self, state: ReaderState) {
        self.position.set(state.stream);
        self.state = Some(state);
    }

    /// How many of the `wanted` samples of `run` were produced before, and are being read again.
    fn already_produced(&self, run: Run, wanted: usize) -> usize {
        self.state.map_or(0, |state| self.recent.matching(run, wanted, state.played))
    }
}

impl TrackReader for FmodReader {
    fn read(&mut self, run: Run, mut out: Planes) -> Result<usize, NotLoaded> {
        let (len, old) = (out.len(), self.already_produced(run, out.len()));
        self.recent.recall(run, &mut out.span(0..old));
        if old < len {
            let (run, mut out) = (run.after(old as u64), out.span(old..len));
            self.produce(run, &mut out)?;
            self.recent.record(run, &mut out);
        }
        Ok(len)
    }

    fn cue(&mut self, sample: u64) {
        let mut stream = self.seek(sample);
        // If the bytes are not loaded, the first read does this work instead.
        if self.fill(&mut stream).is_ok() {
            self.set_state(ReaderState { stream, played: 0, pass: 0 });
        }
    }

    fn finds_data_end(&mut self, run: Run, samples: usize) -> bool {
        let (old, end) = (self.already_produced(run, samples), run.start + samples as u64);
        if old == samples || self.data_end(run.pass).is_some() {
            return false;
        }
        let (run, rules) = (run.after(old as u64), &self.source.rules);
        let mut stream =
            self.continuation(run).unwrap_or_else(|| FmodStream::seeking(rules, run.start));
        let has_ended = stream.run_to(end, rules, &mut &self.bytes, |_, _| Ok(())) == Ok(false);
        if has_ended {
            self.data_ends[run.pass as usize % REMEMBERED_PASSES] = Some((run.pass, stream.count));
        }
        has_ended
    }

    fn data_end(&self, pass: u32) -> Option<u64> {
        let (known_pass, count) = self.data_ends[pass as usize % REMEMBERED_PASSES]?;
        (known_pass == pass).then_some(count)
    }

    fn drift(&self) -> i64 {
        self.drift
    }
}
