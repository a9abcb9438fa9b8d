//! Decoding on every core, ahead of an offline render. Each batch of rows pre-rolls as a seek does,
//! so the samples are those of one decoder going straight through.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use crossbeam_channel::Receiver;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::stream::mpeg::decode::{DecodedFrame, RowDecoder, StreamSet};
use crate::stream::mpeg::frames::{FrameIndex, RowPosition};

/// Long enough that the pre-roll adds about 2% to the work.
const BATCH_ROWS: usize = 128;
/// One mixer cannot keep up with more decoders than this.
const MAX_THREADS: usize = 8;
/// The most that is decoded ahead of one track, however many channels and cores there are.
const MAX_AHEAD_BYTES: usize = 16 << 20;

/// A private pool. Rayon's global pool could deadlock, because its threads may be the ones that
/// wait for these batches.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let pool = ThreadPoolBuilder::new().num_threads(threads);
    pool.thread_name(|_| "fsbplay-decode".into()).build().ok()
});

struct Batch {
    number: usize,
    streams: StreamSet,
    rows: Vec<DecodedFrame>,
    /// `None` once the rows have arrived.
    arrival: Option<Receiver<io::Result<Vec<DecodedFrame>>>>,
}

/// Consecutive batches, from the one being played.
pub(super) struct ParallelDecoder {
    /// The streams that are wanted. A batch that lacks one is not used.
    pub(super) streams: StreamSet,
    batches: VecDeque<Batch>,
    spare: Vec<Vec<DecodedFrame>>,
}

impl ParallelDecoder {
    pub(super) fn new(streams: StreamSet) -> Self {
        Self { streams, batches: VecDeque::new(), spare: Vec::new() }
    }

    pub(super) fn is_worthwhile(frames: &FrameIndex) -> bool {
        frames.rows() > BATCH_ROWS
    }

    /// The row, if it has been decoded. The first batch was decoded from a reset, so it is not used
    /// after a wrap that keeps the decoders' state.
    pub(super) fn row(&self, position: RowPosition, streams: usize) -> Option<&[DecodedFrame]> {
        let number = position.row / BATCH_ROWS;
        let batch = self.batches.get(number.checked_sub(self.batches.front()?.number)?)?;
        let start = position.row % BATCH_ROWS * streams;
        let is_usable =
            batch.streams.includes(self.streams) && (number > 0 || position.wrapped_rows == 0);
        batch.rows.get(start..start + streams).filter(|_| is_usable)
    }

    /// Starts decoding `rows` and the batches after them, and waits for `rows`.
    pub(super) fn prepare(
        &mut self,
        frames: &Arc<FrameIndex>,
        rows: Range<usize>,
    ) -> io::Result<()> {
        let Some(pool) = &*POOL else { return Ok(()) };
        let needed = rows.start / BATCH_ROWS..rows.end.div_ceil(BATCH_ROWS);
        let streams = self.streams;
        let is_usable =
            |batch: &Batch| batch.number == needed.start && batch.streams.includes(streams);
        while self.batches.front().is_some_and(|batch| !is_usable(batch)) {
            self.spare.extend(self.batches.pop_front().map(|batch| batch.rows));
        }
        let batch_bytes = BATCH_ROWS * frames.streams * size_of::<DecodedFrame>();
        let ahead = (MAX_AHEAD_BYTES / batch_bytes).clamp(1, pool.current_num_threads() + 1);
        let end = (needed.end + ahead).min(frames.rows().div_ceil(BATCH_ROWS));
        for number in needed.start + self.batches.len()..end {
            let (sender, arrival) = crossbeam_channel::bounded(1);
            let (frames, buffer) = (Arc::clone(frames), self.spare.pop().unwrap_or_default());
            pool.spawn(move || drop(sender.send(decode_batch(&frames, number, streams, buffer))));
            self.batches.push_back(Batch {
                number,
                streams,
                rows: Vec::new(),
                arrival: Some(arrival),
            });
        }
        for batch in self.batches.iter_mut().take(needed.len()) {
            if let Some(arrival) = batch.arrival.take() {
                batch.rows = arrival.recv().map_err(io::Error::other)??;
            }
        }
        Ok(())
    }
}

fn decode_batch(
    frames: &FrameIndex,
    number: usize,
    streams: StreamSet,
    mut rows: Vec<DecodedFrame>,
) -> io::Result<Vec<DecodedFrame>> {
    let first = number * BATCH_ROWS;
    let sample_of = |row: usize| (row * frames.row_samples()) as u64;
    let samples = sample_of(first)..sample_of(first + BATCH_ROWS);
    while !frames.index_towards(samples.end)? {}
    let mut pins = Vec::new();
    frames.pin(samples, &mut pins)?;

    let count = frames.rows().saturating_sub(first).min(BATCH_ROWS);
    rows.resize(count * frames.streams, DecodedFrame::SILENT);
    let mut decoder = RowDecoder::new(frames);
    decoder.select(streams);
    for (row, out) in (first..).zip(rows.chunks_mut(frames.streams)) {
        let decoded = decoder.decode(frames, RowPosition::straight(row), out);
        decoded.map_err(|_| io::Error::other("an MPEG frame lies outside its track"))?;
    }
    Ok(rows)
}
