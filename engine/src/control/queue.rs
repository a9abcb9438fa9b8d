//! The control side's ends of the rings, behind the one lock that commands are sent under.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::{Mutex, MutexGuard};
use ringbuf::traits::{Consumer, Observer, Producer};

use crate::base::error::{Error, Result};
use crate::control::voice_table::VoiceTable;
use crate::load::loader::LoaderHost;
use crate::mix::command::VoiceCommand;
use crate::mix::cue::Cue;
use crate::mix::event::{EndReason, Event, EventKind, VoiceId};
use crate::mix::renderer::{Command, ControlRings, Garbage, MAX_EVENTS};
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
    pub voices: VoiceTable,
    last_id: u64,
    /// The frame and cause of each voice's failure, kept until its `End` event is taken.
    failures: BTreeMap<VoiceId, (u64, Error)>,
    /// Events that do not come from the renderer.
    device_events: VecDeque<Event>,
}

impl CommandQueue {
    pub(super) fn new(rings: ControlRings, status: Arc<EngineStatus>) -> Self {
        let state = ControlState {
            rings,
            voices: VoiceTable::default(),
            last_id: 0,
            failures: BTreeMap::new(),
            device_events: VecDeque::new(),
        };
        Self { status, is_closing: false.into(), state: state.into() }
    }

    /// Takes the lock, and drops the voices and cursors that the renderer has finished with.
    pub(super) fn lock(&self) -> MutexGuard<'_, ControlState> {
        let mut state = self.state.lock();
        state.collect_garbage();
        state.forget_unreported_failures(self.status.now());
        state
    }

    /// Takes the lock, if the renderer still exists and the ring has room for `commands`.
    pub(super) fn reserve(&self, commands: usize) -> Result<MutexGuard<'_, ControlState>> {
        let state = self.lock();
        if self.status.is_closed.load(Relaxed) {
            Err(Error::Finished)
        } else if state.rings.commands.vacant_len() < commands {
            Err(Error::Full { what: "commands until the next render" })
        } else {
            Ok(state)
        }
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
    /// Sends a command that [`CommandQueue::reserve`] has found room for.
    pub(super) fn push(&mut self, command: Command) {
        let sent = self.rings.commands.try_push(command);
        debug_assert!(sent.is_ok());
    }

    /// An id for one more voice, if the renderer has room for it.
    pub(super) fn next_id(&mut self) -> Result<VoiceId> {
        if self.voices.len() >= self.rings.voice_capacity {
            return Err(Error::Full { what: "voices that are fading out" });
        }
        self.last_id += 1;
        Ok(VoiceId(self.last_id))
    }

    fn collect_garbage(&mut self) {
        while let Some(garbage) = self.rings.garbage.try_pop() {
            if let Garbage::Voice(mut voice) = garbage {
                self.voices.remove(voice.id());
                if let Some(failure) = voice.end_frame().zip(voice.failure()) {
                    self.failures.insert(voice.id(), failure);
                }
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
