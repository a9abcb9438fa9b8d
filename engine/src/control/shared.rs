//! What all of an engine's handles share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;

use crate::base::error::Result;
use crate::control::config::{Config, Loading};
use crate::control::group_slot::GroupSlot;
use crate::control::queue::CommandQueue;
use crate::load::loader::{CueRequest, Loader};
use crate::load::threads::LoaderThreads;
use crate::mix::clock::OutputClock;
use crate::mix::controls::EngineControls;
use crate::mix::latest::{Latest, Words};
use crate::mix::packed::PackedPool;

pub(super) struct EngineShared {
    pub config: Config,
    pub clock: OutputClock,
    pub queue: Arc<CommandQueue>,
    pub master: Arc<GroupSlot>,
    /// Locked while a setting of the engine or of a group is changed, since their cells may have
    /// only one writer. It is taken before the queue's lock.
    pub settings: Mutex<SharedSettings>,
    pub packed: Mutex<PackedPool>,
    /// Started by the first voice or seek that needs a loader.
    loader_threads: OnceLock<LoaderThreads>,
    /// Used in place of the threads when the host does the loading.
    host_loader: Mutex<Loader>,
    /// Requests for `host_loader`. They have their own lock, so that making one never waits for a
    /// read.
    host_requests: Mutex<Vec<CueRequest>>,
}

pub(super) struct SharedSettings {
    /// The groups, by index. The index of a dropped group can be reused.
    pub groups: Vec<Weak<GroupSlot>>,
    /// Until the game sets a listener, the default one follows the space's handedness.
    pub has_listener: bool,
}

impl EngineShared {
    pub(super) fn new(
        config: Config,
        clock: OutputClock,
        master: Arc<GroupSlot>,
        queue: CommandQueue,
    ) -> Self {
        let settings =
            SharedSettings { groups: vec![Arc::downgrade(&master)], has_listener: false };
        Self {
            config,
            clock,
            queue: queue.into(),
            settings: settings.into(),
            master,
            packed: Mutex::default(),
            loader_threads: OnceLock::new(),
            host_loader: Mutex::default(),
            host_requests: Mutex::default(),
        }
    }

    pub(super) fn controls(&self) -> &EngineControls {
        &self.queue.status.controls
    }

    /// Sets a value of the engine or of a group. `_lock` shows that there is no other writer.
    pub(super) fn set<T: Words<N>, const N: usize>(
        &self,
        _lock: &SharedSettings,
        cell: &Latest<T, N>,
        value: T,
    ) -> Result<()> {
        self.queue.require_open()?;
        self.queue.status.stamps.set(cell, value, Some(&self.controls().changes));
        Ok(())
    }

    /// Starts the loader threads if they are needed. That can fail, so call this before sending a
    /// command that will wait for a loader.
    pub(super) fn start_loading(&self) -> Result<()> {
        if self.config.loading == Loading::Threads && self.loader_threads.get().is_none() {
            // If two callers race, the loser's thread has had no request and ends at once.
            let _ = self.loader_threads.set(LoaderThreads::spawn(self.queue.clone())?);
        }
        Ok(())
    }

    pub(super) fn request_cue(&self, request: CueRequest) {
        match self.loader_threads.get() {
            Some(threads) => threads.request(request),
            None if self.config.loading == Loading::Host => self.host_requests.lock().push(request),
            None => {}
        }
    }

    /// One step of the host's loader. Returns whether more can be done at once.
    pub(super) fn load(&self) -> bool {
        let mut loader = self.host_loader.lock();
        self.host_requests.lock().drain(..).for_each(|request| loader.request(request));
        loader.step(&*self.queue)
    }
}

/// The renderer's share in the engine, so that sounds go on streaming after the last handle is
/// dropped.
pub(super) struct RendererShare(pub Arc<EngineShared>);

impl Drop for RendererShare {
    /// The renderer takes its voices with it, so their sounds are let go.
    fn drop(&mut self) {
        let _voices = std::mem::take(&mut self.0.queue.lock().voices);
    }
}

impl Drop for EngineShared {
    fn drop(&mut self) {
        self.queue.is_closing.store(true, Relaxed);
    }
}
