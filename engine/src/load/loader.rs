//! Reads ahead of the voices of one file and prepares their seeks, one bounded step at a time.

use std::collections::BTreeMap;
use std::io;
use std::mem::discriminant;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::error::Error;
use crate::mix::cue::Cue;
use crate::mix::event::VoiceId;
use crate::mix::status::VoiceStatus;
use crate::sound::handle::Sound;
use crate::stream::cursor::Cursor;
use crate::stream::read_ahead::PinnedChunks;
use crate::stream::track::ReadOptions;

const READ_AHEAD_SECONDS: f64 = 2.0;
/// How much is loaded before a seek is ready, and kept in memory at each startpoint.
const CUE_SECONDS: f64 = 0.25;
/// The steps for which the loader reads ahead of a cued sample. That is about a second, which gives
/// the voice time to publish the new position in its hints.
const CUE_STEPS: u32 = 50;
/// Later startpoints are loaded when they are jumped to.
const RESIDENT_STARTPOINTS: usize = 64;

/// The engine, as its loaders see it.
pub(crate) trait LoaderHost: Send + Sync {
    /// Sends a cued cursor to its voice. Returns false if the command queue is full.
    fn deliver(&self, voice: VoiceId, cue: Cue, cursor: Cursor) -> bool;

    /// Whether the engine or its renderer is being dropped, so that no voice will play again.
    fn is_closing(&self) -> bool;
}

/// Asks for a cursor that is ready to read at `sample`. A voice's first request also registers the
/// voice with the loader.
pub(crate) struct CueRequest {
    pub voice: VoiceId,
    pub status: Arc<VoiceStatus>,
    pub sound: Sound,
    pub options: ReadOptions,
    pub cue: Cue,
    pub sample: u64,
}

/// The loading for a set of voices. It has no thread and reads no clock: its owner calls
/// [`step`](Self::step) whenever it [has work](Self::has_work).
#[derive(Default)]
pub(crate) struct Loader {
    voices: BTreeMap<VoiceId, LoadedVoice>,
}

impl Loader {
    /// A request replaces an earlier one of the same kind for the same voice.
    pub(crate) fn request(&mut self, request: CueRequest) {
        let voice = self.voices.entry(request.voice).or_insert_with(|| LoadedVoice::new(&request));
        voice.requests.retain(|other| discriminant(&other.cue) != discriminant(&request.cue));
        voice.requests.push(request);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.voices.is_empty()
    }

    /// Whether a step would do anything. This never waits for the disk.
    pub(crate) fn has_work(&self) -> bool {
        self.voices.values().any(LoadedVoice::has_work)
    }

    /// Does a bounded amount of work for each voice, and returns whether more can be done at once.
    pub(crate) fn step(&mut self, host: &dyn LoaderHost) -> bool {
        self.voices.retain(|_, voice| voice.status.end_frame().is_none() && !host.is_closing());
        let voices = self.voices.values_mut().take_while(|_| !host.is_closing());
        let due = voices.filter(|voice| voice.has_work());
        due.fold(false, |is_busy, voice| voice.step(host) | is_busy)
    }
}

struct LoadedVoice {
    status: Arc<VoiceStatus>,
    sound: Sound,
    requests: Vec<CueRequest>,
    ahead: PinnedChunks,
    /// The hinted ranges that `ahead` holds. `None` while some are still to be loaded.
    loaded_hints: Option<Vec<Range<u64>>>,
    /// The latest cued sample, and the steps left in which to read ahead of it. The voice's hints
    /// do not include that sample until the cursor has arrived.
    last_cued: Option<(u64, u32)>,
    /// The bytes at the startpoints. `None` until they have been loaded.
    startpoints: Option<PinnedChunks>,
}

impl LoadedVoice {
    fn new(request: &CueRequest) -> Self {
        Self {
            status: Arc::clone(&request.status),
            sound: request.sound.clone(),
            requests: Vec::new(),
            ahead: PinnedChunks::default(),
            loaded_hints: None,
            last_cued: None,
            startpoints: None,
        }
    }

    fn has_work(&self) -> bool {
        let has_moved = |loaded: &Vec<_>| !self.hints().eq(loaded.iter().cloned());
        !self.requests.is_empty()
            || self.status.end_frame().is_some()
            || self.startpoints.is_none()
            // Keeps the polls frequent during a pause, since a short buffer soon runs out after it.
            || self.sound.callback().is_some()
            || self.loaded_hints.as_ref().is_none_or(has_moved)
    }

    /// Does the most urgent work first, and returns whether more can be done at once. A failed read
    /// returns false, so that it is retried only at the next poll.
    fn step(&mut self, host: &dyn LoaderHost) -> bool {
        let mut is_busy = false;
        for request in std::mem::take(&mut self.requests) {
            match self.cued_cursor(&request) {
                Ok(Some(cursor)) => {
                    if !host.deliver(request.voice, request.cue, cursor) {
                        self.requests.push(request);
                    }
                }
                Ok(None) => {
                    self.requests.push(request);
                    is_busy = true;
                }
                Err(cause) => self.status.note_failed_cue(request.cue, cause.into()),
            }
        }
        let is_read_ahead = self.read_ahead();
        is_busy |= matches!(is_read_ahead, Ok(false));
        if !is_busy && is_read_ahead.is_ok() && self.startpoints.is_none() {
            is_busy = !self.pin_startpoints();
        }
        self.status.note_reads(is_read_ahead.err().map(Error::from));
        is_busy
    }

    fn samples_in(&self, seconds: f64) -> u64 {
        let pitch = f32::from_bits(self.status.pitch_bits.load(Relaxed)).max(1.0);
        let samples = (seconds * f64::from(self.sound.rate())) as u64;
        (samples.min(self.sound.data.max_read_ahead_samples()) as f64 * f64::from(pitch)) as u64
    }

    fn hints(&self) -> impl Iterator<Item = Range<u64>> {
        self.status.hints.ranges(self.samples_in(READ_AHEAD_SECONDS))
    }

    fn range_from(&self, sample: u64, seconds: f64) -> Range<u64> {
        self.status.hints.around(sample, self.samples_in(seconds))
    }

    /// Makes the requested cursor. Returns `None` while the index has not reached the sample.
    fn cued_cursor(&mut self, request: &CueRequest) -> io::Result<Option<Cursor>> {
        let (layers, ranges) = (&self.sound.data, [self.range_from(request.sample, CUE_SECONDS)]);
        if !layers.index_towards(&ranges)? {
            return Ok(None);
        }
        let mut pins = PinnedChunks::default();
        pins.set(layers, &ranges)?;
        self.last_cued = Some((request.sample, CUE_STEPS));
        let cursor = Cursor::cued(layers, &request.options, request.sample, pins);
        Ok(Some(if request.cue == Cue::LoopStart { cursor.for_loop_start() } else { cursor }))
    }

    /// Returns whether all that the voice may read soon is now in memory.
    fn read_ahead(&mut self) -> io::Result<bool> {
        let (layers, hints) = (&self.sound.data, Vec::from_iter(self.hints()));
        let mut ranges = hints.clone();
        if let Some((sample, steps @ 1..)) = self.last_cued {
            ranges.push(self.range_from(sample, READ_AHEAD_SECONDS));
            self.last_cued = Some((sample, steps - 1));
        }
        let is_indexed = layers.index_towards(&ranges);
        let is_done = self.ahead.set(layers, &ranges).and(is_indexed);
        self.loaded_hints = matches!(is_done, Ok(true)).then_some(hints);
        is_done
    }

    /// Loads the bytes at the startpoints. Returns false while the index has not reached them all.
    fn pin_startpoints(&mut self) -> bool {
        let samples = self.sound.startpoints.iter().take(RESIDENT_STARTPOINTS);
        let ranges = Vec::from_iter(samples.map(|&sample| self.range_from(sample, CUE_SECONDS)));
        if matches!(self.sound.data.index_towards(&ranges), Ok(false)) {
            return false;
        }
        // A read error here is ignored. It is reported if the voice jumps to that startpoint.
        let _ = self.startpoints.insert(PinnedChunks::default()).set(&self.sound.data, &ranges);
        true
    }
}
