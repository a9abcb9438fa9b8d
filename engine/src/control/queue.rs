//! The control side's ends of the rings, behind the one lock that commands are sent under.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use parking_lot::{Mutex, MutexGuard};
use ringbuf::traits::{Consumer, Observer, Producer};

use crate::base::error::{Error, Result};
use crate::control::group_slot::GroupSlot;
use crate::control::voice_table::VoiceTable;
use crate::load::loader::LoaderHost;
use crate::mix::command::{GroupCommand, VoiceCommand};
use crate::mix::cue::Cue;
use crate::mix::event::{EndReason, Event, EventKind, VoiceId};
use crate::mix::message::{Command, Garbage};
use crate::mix::renderer::{ControlRings, MAX_COMMANDS, MAX_EVENTS};
use crate::mix::status::EngineStatus;
use crate::stream::cursor::Cursor;

/// Shared by an engine's handles and its loaders.
pub(super) struct CommandQueue {
    pub status: Arc<EngineStatus>,
    /// Set when the engine is being dropped.
    pub is_closing: AtomicBool,
    /// Never taken by the audio thread, and never held during a read.
    state: Mutex<ControlState>,
}

/// What the control side knows of the renderer's voices, and the rings to and from the renderer.
pub(super) struct ControlState {
    rings: ControlRings,
    status: Arc<EngineStatus>,
    pub voices: VoiceTable,
    /// The groups that have a bus, and whether each has been told to retire. Holding them here
    /// keeps an index from being reused while a reverb's tail rings on.
    buses: Vec<(Arc<GroupSlot>, bool)>,
    /// The frame and cause of each voice's failure, kept until its `End` event is taken.
    failures: BTreeMap<VoiceId, (u64, Error)>,
    /// Events that do not come from the renderer.
    device_events: VecDeque<Event>,
}

impl CommandQueue {
    pub(super) fn new(rings: ControlRings, status: Arc<EngineStatus>) -> Self {
        let state = ControlState {
            rings,
            status: Arc::clone(&status),
            voices: VoiceTable::default(),
            buses: Vec::new(),
            failures: BTreeMap::new(),
            device_events: VecDeque::new(),
        };
        Self { status, is_closing: false.into(), state: state.into() }
    }

    /// Takes the lock, and drops the voices and cursors that the renderer has finished with.
    pub(super) fn lock(&self) -> MutexGuard<'_, ControlState> {
        let mut state = self.state.lock();
        state.collect_garbage();
        state.retire_unused_buses();
        state.forget_unreported_failures(self.status.now());
        state
    }

    /// Fails if the renderer has been dropped.
    pub(super) fn require_open(&self) -> Result<()> {
        if self.status.is_closed.load(Relaxed) { Err(Error::Finished) } else { Ok(()) }
    }

    /// Takes the lock, if the renderer still exists and the ring has room for `commands`.
    pub(super) fn reserve(&self, commands: usize) -> Result<MutexGuard<'_, ControlState>> {
        let state = self.lock();
        self.require_open()?;
        let has_room = state.has_room(commands);
        has_room.then_some(state).ok_or(Error::Full { what: "commands until the next render" })
    }

    pub(super) fn send(&self, command: Command) -> Result<()> {
        self.reserve(1).map(|mut state| state.push(command))
    }
}

impl LoaderHost for CommandQueue {
    fn deliver(&self, voice: VoiceId, cue: Cue, cursor: Cursor) -> bool {
        self.send(Command::Voice(voice, VoiceCommand::Cued(cue, cursor))).is_ok()
    }

    fn is_closing(&self) -> bool {
        self.is_closing.load(Relaxed) || self.status.is_closed.load(Relaxed)
    }
}

impl ControlState {
    fn has_room(&self, commands: usize) -> bool {
        commands == 0 || self.rings.commands.occupied_len() + commands <= MAX_COMMANDS
    }

    /// Sends a command that [`CommandQueue::reserve`] has found room for.
    pub(super) fn push(&mut self, command: Command) {
        let sent = self.rings.commands.try_push((self.status.stamps.next(), command));
        debug_assert!(sent.is_ok());
    }

    /// Sends a `command` that stops `voices`. It is never refused, because the ring has spare room
    /// to stop each voice once. Only a repeat is dropped when the queue is full.
    pub(super) fn push_stop(&mut self, voices: &[VoiceId], command: Command) {
        let newly_stopped = voices.iter().filter(|&&id| self.voices.set_stopped(id)).count();
        if newly_stopped > 0 || self.has_room(1) {
            self.push(command);
        }
    }

    /// An id for one more voice, if the renderer has room for it.
    pub(super) fn next_id(&mut self) -> Result<VoiceId> {
        // Shared by all engines, so that one engine never takes another's voice for its own.
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        if self.voices.len() >= self.rings.voice_capacity {
            return Err(Error::Full { what: "voices that are fading out" });
        }
        Ok(VoiceId(LAST_ID.fetch_add(1, Relaxed) + 1))
    }

    /// Holds `group` until its bus has come back from the renderer.
    pub(super) fn hold_bus(&mut self, group: Arc<GroupSlot>) {
        self.buses.push((group, false));
    }

    fn retire_unused_buses(&mut self) {
        for index in 0..self.buses.len() {
            let (group, is_retiring) = &self.buses[index];
            if !is_retiring && Arc::strong_count(group) == 1 && self.has_room(1) {
                self.push(Command::Group(group.index, GroupCommand::Retire));
                self.buses[index].1 = true;
            }
        }
    }

    fn collect_garbage(&mut self) {
        while let Some(garbage) = self.rings.garbage.try_pop() {
            match garbage {
                Garbage::Voice(mut voice) => {
                    self.voices.remove(voice.id());
                    if let Some(failure) = voice.end_frame().zip(voice.failure()) {
                        self.failures.insert(voice.id(), failure);
                    }
                }
                Garbage::Bus(index, _) => self.buses.retain(|(group, _)| group.index != index),
                Garbage::Cursor(_) | Garbage::Group(_) | Garbage::BusPart(_) => {}
            }
        }
    }

    /// Drops the causes whose `End` events were lost, so that they cannot pile up. Every event
    /// before frame `now` has been sent.
    fn forget_unreported_failures(&mut self, now: u64) {
        if self.failures.len() > 2 * MAX_EVENTS {
            let waiting = BTreeSet::from_iter(self.rings.events.iter().filter_map(|it| it.voice));
            self.failures.retain(|voice, (frame, _)| *frame >= now || waiting.contains(voice));
        }
    }

    pub(super) fn failure_of(&self, voice: VoiceId) -> Option<Error> {
        self.failures.get(&voice).map(|(_, cause)| cause.clone())
    }

    /// Queues an event that does not come from the renderer, and returns whether there was room.
    #[cfg(feature = "cpal")]
    pub(super) fn post(&mut self, event: Event) -> bool {
        let has_room = self.device_events.len() < MAX_EVENTS;
        self.device_events.extend(has_room.then_some(event));
        has_room
    }

    /// The oldest event. The renderer's events after `last_frame` stay in the queue.
    pub(super) fn next_event(&mut self, last_frame: u64) -> Option<Event> {
        let next_frame = self.rings.events.first().map(|event| event.frame);
        let is_device_first =
            |frame| self.device_events.front().is_some_and(|event| event.frame <= frame);
        if next_frame.filter(|&frame| frame <= last_frame).is_none_or(is_device_first) {
            return self.device_events.pop_front();
        }
        let mut event = self.rings.events.try_pop()?;
        if let EventKind::End { reason: EndReason::Failed(cause), .. } = &mut event.kind {
            // The cause is in the voice, which the renderer may have returned since the lock was
            // taken.
            self.collect_garbage();
            if let Some((_, known)) = event.voice.and_then(|voice| self.failures.remove(&voice)) {
                *cause = known;
            }
        }
        Some(event)
    }
}
