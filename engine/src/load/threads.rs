//! Runs an engine's loaders on threads.
//!
//! There is one [`Loader`] for each file. A scheduler thread hands those that have work to a pool
//! of workers. The pool grows while its workers are stuck in reads, so a stalled file starves only
//! its own voices, and it shrinks to nothing when there is no work.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use crate::base::source::FileId;
use crate::load::loader::{CueRequest, Loader, LoaderHost};

/// The audio thread cannot wake another, so the scheduler polls the voices' hints this often.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// While no voice moves, the interval doubles up to this, far below the read-ahead time.
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(160);
/// The workers count as stalled if the queue is not empty and none takes a task for this long.
const STALL_TIME: Duration = Duration::from_millis(2);
/// A worker ends after this long with nothing to do.
const WORKER_IDLE_TIME: Duration = Duration::from_secs(1);

enum Message {
    Request(CueRequest),
    /// A worker gives a loader back after one step, and says whether it has more to do at once.
    Stepped(FileId, Loader, bool),
    Stop,
}

/// The scheduler thread's handle. Dropping it waits for every thread, and so for reads under way.
pub(crate) struct LoaderThreads {
    messages: Sender<Message>,
    scheduler: Option<JoinHandle<()>>,
}

impl LoaderThreads {
    pub(crate) fn spawn(host: Arc<dyn LoaderHost>) -> io::Result<Self> {
        let (messages, inbox) = crossbeam_channel::unbounded();
        let pool = WorkerPool::new(host, messages.clone());
        let scheduler = Scheduler { files: HashMap::new(), pool };
        let thread = thread::Builder::new().name("fsbplay-loaders".into());
        Ok(Self { messages, scheduler: Some(thread.spawn(move || scheduler.run(&inbox))?) })
    }

    pub(crate) fn request(&self, request: CueRequest) {
        // The scheduler listens for as long as this handle exists.
        let _ = self.messages.send(Message::Request(request));
    }
}

impl Drop for LoaderThreads {
    fn drop(&mut self) {
        let _ = self.messages.send(Message::Stop);
        // If the scheduler panicked, the panic hook has reported it already.
        let _ = self.scheduler.take().map(JoinHandle::join);
    }
}

enum FileState {
    Idle(Loader),
    /// A worker has the loader, or is about to. These requests wait until it comes back.
    Working(Vec<CueRequest>),
}

struct Scheduler {
    files: HashMap<FileId, FileState>,
    pool: WorkerPool,
}

impl Scheduler {
    fn run(mut self, inbox: &Receiver<Message>) {
        let (mut interval, mut next_poll) = (POLL_INTERVAL, Instant::now());
        loop {
            let message = match self.pool.grow_if_stalled() {
                _ if self.files.is_empty() => inbox.recv().ok(),
                Some(next_check) => inbox.recv_deadline(next_check.min(next_poll)).ok(),
                None => inbox.recv_deadline(next_poll).ok(),
            };
            if message.is_some() {
                interval = POLL_INTERVAL;
                next_poll = next_poll.min(Instant::now() + interval);
            }
            match message {
                Some(Message::Request(request)) => self.take_request(request),
                Some(Message::Stepped(file, loader, is_busy)) => {
                    self.take_back(file, loader, is_busy)
                }
                Some(Message::Stop) => return self.pool.join(),
                None => {}
            }
            if Instant::now() >= next_poll {
                self.poll();
                next_poll = Instant::now() + interval;
                interval = IDLE_POLL_INTERVAL.min(2 * interval);
            }
        }
    }

    fn take_request(&mut self, request: CueRequest) {
        let file = request.sound.data.loader_id();
        match self.files.entry(file).or_insert_with(|| FileState::Idle(Loader::default())) {
            FileState::Working(waiting) => waiting.push(request),
            state => {
                if let FileState::Idle(loader) = state {
                    loader.request(request);
                }
                self.pool.start(file, state);
            }
        }
    }

    fn take_back(&mut self, file: FileId, mut loader: Loader, mut is_busy: bool) {
        if let Some(FileState::Working(waiting)) = self.files.remove(&file) {
            is_busy |= !waiting.is_empty();
            waiting.into_iter().for_each(|request| loader.request(request));
        }
        if !loader.is_empty() {
            let state = self.files.entry(file).or_insert(FileState::Idle(loader));
            if is_busy {
                self.pool.start(file, state);
            }
        }
    }

    fn poll(&mut self) {
        // One more step makes each loader drop its voices, and so close its file.
        let is_closing = self.pool.host.is_closing();
        for (&file, state) in &mut self.files {
            if matches!(state, FileState::Idle(loader) if is_closing || loader.has_work()) {
                self.pool.start(file, state);
            }
        }
    }
}

type Task = (FileId, Loader);

struct WorkerPool {
    host: Arc<dyn LoaderHost>,
    results: Sender<Message>,
    queue: (Sender<Task>, Receiver<Task>),
    workers: Vec<JoinHandle<()>>,
    /// Loaders queued so far.
    queued: usize,
    /// How many loaders the workers had taken at the last stall check, and the time of that check.
    last_check: Option<(usize, Instant)>,
}

impl WorkerPool {
    fn new(host: Arc<dyn LoaderHost>, results: Sender<Message>) -> Self {
        let queue = crossbeam_channel::unbounded();
        Self { host, results, queue, workers: Vec::new(), queued: 0, last_check: None }
    }

    /// Queues the file's loader for one step.
    fn start(&mut self, file: FileId, state: &mut FileState) {
        if let FileState::Idle(loader) = std::mem::replace(state, FileState::Working(Vec::new())) {
            self.queued += 1;
            let _ = self.queue.0.send((file, loader));
        }
    }

    /// Doubles the workers if they have stalled. Returns when to check again, if any loader is
    /// waiting.
    fn grow_if_stalled(&mut self) -> Option<Instant> {
        let (waiting, now) = (self.queue.0.len(), Instant::now());
        let taken = self.queued - waiting;
        self.last_check.take_if(|(taken_before, _)| *taken_before != taken);
        if waiting == 0 {
            return None;
        }
        self.workers.retain(|worker| !worker.is_finished());
        let (_, since) = self.last_check.get_or_insert((taken, now));
        if self.workers.is_empty() || now >= *since + STALL_TIME {
            *since = now;
            (0..self.workers.len().clamp(1, waiting)).for_each(|_| self.spawn_worker());
        }
        self.last_check.map(|(_, since)| since + STALL_TIME)
    }

    fn spawn_worker(&mut self) {
        let (host, queue) = (Arc::clone(&self.host), self.queue.1.clone());
        let results = self.results.clone();
        let work = move || {
            while let Ok((file, mut loader)) = queue.recv_timeout(WORKER_IDLE_TIME) {
                let is_busy = loader.step(&*host);
                let _ = results.send(Message::Stepped(file, loader, is_busy));
            }
        };
        // If spawning fails, the next stall check tries again.
        self.workers.extend(thread::Builder::new().name("fsbplay-loader".into()).spawn(work));
    }

    fn join(self) {
        drop(self.queue);
        for worker in self.workers {
            let _ = worker.join();
        }
    }
}
