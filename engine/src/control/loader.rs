//! Reads ahead of streamed voices, and prepares their jumps. Each file or reader that is being
//! played from has one loader thread, so a slow one starves only its own voices.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use parking_lot::Mutex;

use super::Sound;
use super::core::CommandQueue;
use crate::Error;
use crate::mix::{Change, Command, Cue, VoiceId, VoiceStatus};
use crate::stream::{Cursor, Holdings};

const READ_AHEAD_SECONDS: f64 = 2.0;
/// What is kept at a startpoint, and loaded before a jump is ready: enough until the next round.
const CUE_SECONDS: f64 = 0.25;
/// A place that was cued is read ahead of for this long, by when the voice has told of it.
const CUE_LIFE: Duration = Duration::from_secs(1);
/// Later startpoints are loaded when they are jumped to.
const RESIDENT_STARTPOINTS: usize = 64;
/// The audio thread signals nothing, so the loader looks this often.
const ROUND: Duration = Duration::from_millis(20);

pub(super) enum Job {
    Adopt { id: VoiceId, status: Arc<VoiceStatus>, sound: Sound },
    Cue { id: VoiceId, cue: Cue, sample: u64 },
}

/// Its thread ends when this is dropped, with the last of its voices.
pub(super) struct Loader(Sender<Job>);

impl Loader {
    pub(super) fn send(&self, job: Job) {
        // The thread listens for as long as this exists.
        let _ = self.0.send(job);
    }
}

#[derive(Default)]
pub(super) struct Loaders {
    by_store: Mutex<HashMap<usize, Weak<Loader>>>,
    threads: Mutex<Vec<JoinHandle<()>>>,
    is_closing: Arc<AtomicBool>,
}

impl Loaders {
    pub(super) fn for_store(
        &self,
        store_id: usize,
        core: &Arc<CommandQueue>,
    ) -> io::Result<Arc<Loader>> {
        let mut by_store = self.by_store.lock();
        if let Some(loader) = by_store.get(&store_id).and_then(Weak::upgrade) {
            return Ok(loader);
        }
        let (sender, jobs) = crossbeam_channel::unbounded();
        let (core, is_closing) = (Arc::downgrade(core), Arc::clone(&self.is_closing));
        let thread = thread::Builder::new()
            .name("fsbplay-loader".into())
            .spawn(move || run(&jobs, &core, &is_closing))?;
        let mut threads = self.threads.lock();
        threads.retain(|thread| !thread.is_finished());
        threads.push(thread);
        let loader = Arc::new(Loader(sender));
        by_store.retain(|_, loader| loader.strong_count() > 0);
        by_store.insert(store_id, Arc::downgrade(&loader));
        Ok(loader)
    }
}

impl Drop for Loaders {
    /// So that a host may unload the library, or free its reader, once the engine is gone.
    fn drop(&mut self) {
        self.is_closing.store(true, Relaxed);
        for thread in self.threads.get_mut().drain(..) {
            // A panic there has been reported already.
            let _ = thread.join();
        }
    }
}

fn run(jobs: &Receiver<Job>, core: &Weak<CommandQueue>, is_closing: &AtomicBool) {
    let mut clients: Vec<Client> = Vec::new();
    let mut is_busy = false;
    while !is_closing.load(Relaxed) {
        let first = match jobs.recv_timeout(if is_busy { Duration::ZERO } else { ROUND }) {
            Err(RecvTimeoutError::Disconnected) => return,
            job => job.ok(),
        };
        for job in first.into_iter().chain(jobs.try_iter()) {
            match job {
                Job::Adopt { id, status, sound } => clients.push(Client::new(id, status, sound)),
                Job::Cue { id, cue, sample } => {
                    clients
                        .iter_mut()
                        .filter(|client| client.id == id)
                        .for_each(|client| client.ask(cue, sample));
                }
            }
        }
        clients.retain(|client| client.status.end_frame().is_none());
        is_busy = false;
        for client in clients.iter_mut().take_while(|_| !is_closing.load(Relaxed)) {
            is_busy |= client.serve(core);
        }
    }
}

/// One voice, as its loader sees it.
struct Client {
    id: VoiceId,
    status: Arc<VoiceStatus>,
    sound: Sound,
    cues: Vec<(Cue, u64)>,
    ahead: Holdings,
    last_cued: Option<(u64, Instant)>,
    startpoints: Option<Holdings>,
}

impl Client {
    fn new(id: VoiceId, status: Arc<VoiceStatus>, sound: Sound) -> Self {
        Self {
            id,
            status,
            sound,
            cues: Vec::new(),
            ahead: Holdings::default(),
            last_cued: None,
            startpoints: None,
        }
    }

    /// A cue replaces an earlier one of its kind.
    fn ask(&mut self, cue: Cue, sample: u64) {
        self.cues
            .retain(|(other, _)| std::mem::discriminant(other) != std::mem::discriminant(&cue));
        self.cues.push((cue, sample));
    }

    /// Does a bounded amount of work, the most urgent first, and says whether more is waiting.
    fn serve(&mut self, core: &Weak<CommandQueue>) -> bool {
        let mut is_busy = false;
        for (cue, sample) in std::mem::take(&mut self.cues) {
            match self.cue(cue, sample, core) {
                Ok(is_done) => is_busy |= !is_done,
                Err(cause) => self.status.note_failed_cue(cue, cause.into()),
            }
        }
        let ahead = self.read_ahead();
        is_busy |= matches!(ahead, Ok(false));
        if !is_busy && ahead.is_ok() && self.startpoints.is_none() {
            is_busy = !self.hold_startpoints();
        }
        self.status.note_reads(ahead.err().map(Error::from));
        is_busy
    }

    fn samples_in(&self, seconds: f64) -> u64 {
        let pitch = f32::from_bits(self.status.pitch_bits.load(Relaxed)).max(1.0);
        (seconds * f64::from(self.sound.rate()) * f64::from(pitch)) as u64
    }

    fn cue_range(&self, sample: u64) -> Range<u64> {
        self.status.wants.around(sample, self.samples_in(CUE_SECONDS))
    }

    /// Like the steps below, it says whether it needs no more turns for now.
    fn cue(&mut self, cue: Cue, sample: u64, core: &Weak<CommandQueue>) -> io::Result<bool> {
        let (tracks, range) = (self.sound.material.tracks(), [self.cue_range(sample)]);
        if !Holdings::index_towards(tracks, &range)? {
            self.cues.push((cue, sample));
            return Ok(false);
        }
        let mut holdings = Holdings::default();
        holdings.hold(tracks, &range)?;
        self.last_cued = Some((sample, Instant::now()));
        let cursor = Cursor::cued(tracks, sample).holding(holdings);
        let command = Command::Voice(self.id, Change::Cued(cue, cursor));
        if core.upgrade().is_some_and(|core| core.send(command).is_err()) {
            self.cues.push((cue, sample));
        }
        Ok(true)
    }

    fn read_ahead(&mut self) -> io::Result<bool> {
        let tracks = self.sound.material.tracks();
        let (wants, span) = (&self.status.wants, self.samples_in(READ_AHEAD_SECONDS));
        let mut ranges = wants.ranges(span);
        self.last_cued.take_if(|(_, when)| when.elapsed() > CUE_LIFE);
        ranges.extend(self.last_cued.map(|(sample, _)| wants.around(sample, span)));
        let is_indexed = Holdings::index_towards(tracks, &ranges);
        self.ahead.hold(tracks, &ranges).and(is_indexed)
    }

    fn hold_startpoints(&mut self) -> bool {
        let tracks = self.sound.material.tracks();
        let samples = self.sound.startpoints.iter().take(RESIDENT_STARTPOINTS);
        let ranges: Vec<_> = samples.map(|&sample| self.cue_range(sample)).collect();
        // They are only a convenience, so one that cannot be read fails nothing until it is wanted.
        if matches!(Holdings::index_towards(tracks, &ranges), Ok(false)) {
            return false;
        }
        let _ = self.startpoints.insert(Holdings::default()).hold(tracks, &ranges);
        true
    }
}
