//! What all of an engine's handles share: above all, the one lock that commands are sent under.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use parking_lot::{Mutex, MutexGuard};
use ringbuf::traits::{Consumer, Observer, Producer};

use super::Config;
use super::group::Seat;
use super::loader::Loaders;
use super::roster::Roster;
use crate::mix::{
    Command, EndReason, EngineStatus, Event, EventKind, Garbage, OutputClock, Queues, VoiceId,
};
use crate::{Error, Result};

/// Failures and device events that are kept for a game that is slow to ask for them.
const BACKLOG: usize = 1024;

pub(super) struct Core {
    pub config: Config,
    pub status: Arc<EngineStatus>,
    pub clock: OutputClock,
    pub master: Arc<Seat>,
    /// Never taken by the audio thread, and never held during a read.
    pub desk: Mutex<Desk>,
    /// After the desk, whose voices keep the loaders running, so that it is dropped after it.
    pub loaders: Loaders,
}

pub(super) struct Desk {
    queues: Queues,
    pub roster: Roster,
    /// By index. The place of a group that is gone is free.
    pub groups: Vec<Weak<Seat>>,
    last_id: u64,
    failures: VecDeque<(VoiceId, Error)>,
    posted: VecDeque<Event>,
}

impl Core {
    /// The desk, cleared of finished voices.
    pub(super) fn desk(&self) -> MutexGuard<'_, Desk> {
        let mut desk = self.desk.lock();
        desk.collect();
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
            failures: VecDeque::new(),
            posted: VecDeque::new(),
        }
    }

    /// Sends a command that [`Core::desk_for`] has found room for.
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
                if let Some(cause) = voice.failure() {
                    keep(&mut self.failures, (voice.id(), cause));
                }
            }
        }
    }

    pub(super) fn failure_of(&self, voice: VoiceId) -> Option<Error> {
        self.failures.iter().find(|(id, _)| *id == voice).map(|(_, cause)| cause.clone())
    }

    #[cfg(feature = "cpal")]
    pub(super) fn post(&mut self, event: Event) {
        keep(&mut self.posted, event);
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
            *cause =
                event.voice.and_then(|voice| self.failure_of(voice)).unwrap_or(Error::Finished);
        }
        Some(event)
    }
}

fn keep<T>(backlog: &mut VecDeque<T>, item: T) {
    if backlog.len() == BACKLOG {
        backlog.pop_front();
    }
    backlog.push_back(item);
}
