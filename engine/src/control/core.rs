//! What all of an engine's handles share: above all, the one lock that commands are sent under.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use parking_lot::{Mutex, MutexGuard};
use ringbuf::traits::{Consumer, Observer, Producer};

use super::Config;
use super::group::Seat;
use super::loader::Loaders;
use super::roster::Roster;
use crate::mix::{
    Command, EVENTS, EndReason, EngineStatus, Event, EventKind, Garbage, OutputClock, Queues,
    VoiceId,
};
use crate::{Error, Result};

pub(super) struct Core {
    pub config: Config,
    pub clock: OutputClock,
    pub master: Arc<Seat>,
    pub commands: Arc<CommandQueue>,
    pub loaders: Loaders,
}

/// The part of an engine that its loaders share. A loader never owns the rest, so the engine is
/// always dropped by its host, which then waits for the loaders.
pub(super) struct CommandQueue {
    pub status: Arc<EngineStatus>,
    /// Never taken by the audio thread, and never held during a read.
    pub desk: Mutex<Desk>,
}

pub(super) struct Desk {
    queues: Queues,
    pub roster: Roster,
    /// By index. The place of a group that is gone is free.
    pub groups: Vec<Weak<Seat>>,
    last_id: u64,
    /// Why voices failed, and on which frame, until their `End` events are taken.
    failures: BTreeMap<VoiceId, (u64, Error)>,
    posted: VecDeque<Event>,
}

impl std::ops::Deref for Core {
    type Target = CommandQueue;

    fn deref(&self) -> &CommandQueue {
        &self.commands
    }
}

impl CommandQueue {
    /// The desk, cleared of finished voices.
    pub(super) fn desk(&self) -> MutexGuard<'_, Desk> {
        let mut desk = self.desk.lock();
        desk.collect();
        desk.forget_unreported_failures(self.status.now());
        desk
    }

    /// The desk, if the renderer is still there and the queue has room for `commands`.
    pub(super) fn desk_for(&self, commands: usize) -> Result<MutexGuard<'_, Desk>> {
        let desk = self.desk();
        if self.status.is_closed.load(Relaxed) {
            Err(Error::Finished)
        } else if desk.queues.commands.vacant_len() < commands {
            Err(Error::Full { what: "commands until the next render" })
        } else {
            Ok(desk)
        }
    }

    pub(super) fn send(&self, command: Command) -> Result<()> {
        self.desk_for(1).map(|mut desk| desk.push(command))
    }
}

impl Desk {
    pub(super) fn new(queues: Queues, master: &Arc<Seat>) -> Self {
        let groups = vec![Arc::downgrade(master)];
        Self {
            queues,
            roster: Roster::default(),
            groups,
            last_id: 0,
            failures: BTreeMap::new(),
            posted: VecDeque::new(),
        }
    }

    /// Sends a command that [`CommandQueue::desk_for`] has found room for.
    pub(super) fn push(&mut self, command: Command) {
        let sent = self.queues.commands.try_push(command);
        debug_assert!(sent.is_ok());
    }

    /// An id for one more voice, if the renderer has room for it.
    pub(super) fn next_id(&mut self) -> Result<VoiceId> {
        if self.roster.0.len() >= self.queues.voice_room {
            return Err(Error::Full { what: "voices that are fading out" });
        }
        self.last_id += 1;
        Ok(VoiceId(self.last_id))
    }

    fn collect(&mut self) {
        while let Some(garbage) = self.queues.garbage.try_pop() {
            if let Garbage::Voice(mut voice) = garbage {
                self.roster.0.retain(|member| member.id != voice.id());
                if let Some(failure) = voice.end_frame().zip(voice.failure()) {
                    self.failures.insert(voice.id(), failure);
                }
            }
        }
    }

    /// Drops the causes whose `End` events were lost, so that they cannot pile up. Every event
    /// before frame `now` has been sent.
    fn forget_unreported_failures(&mut self, now: u64) {
        if self.failures.len() > 2 * EVENTS {
            let waiting = BTreeSet::from_iter(self.queues.events.iter().filter_map(|it| it.voice));
            self.failures.retain(|voice, (frame, _)| *frame >= now || waiting.contains(voice));
        }
    }

    pub(super) fn failure_of(&self, voice: VoiceId) -> Option<Error> {
        self.failures.get(&voice).map(|(_, cause)| cause.clone())
    }

    /// Queues an event that does not come from the renderer, and says whether there was room.
    #[cfg(feature = "cpal")]
    pub(super) fn post(&mut self, event: Event) -> bool {
        let has_room = self.posted.len() < EVENTS;
        self.posted.extend(has_room.then_some(event));
        has_room
    }

    /// The renderer's events after `last_frame` are left to wait.
    pub(super) fn next_event(&mut self, last_frame: u64) -> Option<Event> {
        let next = self
            .queues
            .events
            .first()
            .map(|event| event.frame)
            .filter(|&frame| frame <= last_frame);
        if next.is_none_or(|frame| self.posted.front().is_some_and(|posted| posted.frame <= frame))
        {
            return self.posted.pop_front();
        }
        let mut event = self.queues.events.try_pop()?;
        if let EventKind::End { reason: EndReason::Failed(cause), .. } = &mut event.kind {
            // The voice was sent back before its event, but perhaps only just.
            self.collect();
            if let Some((_, known)) = event.voice.and_then(|voice| self.failures.remove(&voice)) {
                *cause = known;
            }
        }
        Some(event)
    }
}
