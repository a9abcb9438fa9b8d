//! The handle of a group of voices.

use std::sync::{Arc, Weak};
use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::base::valid;
use crate::control::engine::Engine;
use crate::control::group_slot::GroupSlot;
use crate::control::voice_table::Lifespan;
use crate::mix::command::GroupCommand;
use crate::mix::groups::MAX_GROUPS;
use crate::mix::renderer::Command;

impl Engine {
    /// The group that every voice and every other group is in.
    pub fn master(&self) -> Group {
        Group::new(self.clone(), Arc::clone(&self.0.master))
    }
}

/// Voices and other groups that are turned down, paused and stopped together. Clones share one
/// group, and dropping it changes nothing that is playing.
///
/// Any thread but the audio thread may call it.
///
/// # Errors
/// Every method fails with [`Error::Finished`] if the engine [is closed](Engine::is_closed), and
/// with [`Error::Full`] if 4,096 commands are waiting for a render.
#[derive(Debug, Clone)]
pub struct Group {
    pub(super) engine: Engine,
    pub(super) slot: Arc<GroupSlot>,
}

impl Group {
    pub(super) fn new(engine: Engine, slot: Arc<GroupSlot>) -> Self {
        Self { engine, slot }
    }

    /// Makes a group inside this one.
    ///
    /// # Errors
    /// [`Error::Full`] if the engine already has 256 groups.
    pub fn child(&self) -> Result<Self> {
        let mut slots = self.engine.0.groups.lock();
        let mut state = self.engine.0.queue.reserve(1)?;
        let index = slots.iter().position(|slot| slot.strong_count() == 0).unwrap_or(slots.len());
        if index == MAX_GROUPS {
            return Err(Error::Full { what: "groups" });
        }
        let slot = Arc::new(GroupSlot { index, parent: Some(Arc::clone(&self.slot)) });
        if index == slots.len() {
            slots.push(Weak::new());
        }
        slots[index] = Arc::downgrade(&slot);
        state.push(Command::Group(index, GroupCommand::Create { parent: self.slot.index }));
        Ok(Self::new(self.engine.clone(), slot))
    }

    /// Sets the group's volume, which multiplies that of every voice and group in it. 1 is unity.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a volume outside 0 to [`MAX_GAIN`](crate::MAX_GAIN).
    pub fn set_volume(&self, volume: f32) -> Result<()> {
        self.send(GroupCommand::Volume { target: valid::gain(volume)?, frames: None })
    }

    /// Ramps the group's volume linearly.
    ///
    /// # Errors
    /// As [`set_volume`](Self::set_volume).
    pub fn fade(&self, volume: f32, time: Duration) -> Result<()> {
        self.send(GroupCommand::Volume {
            target: valid::gain(volume)?,
            frames: Some(self.engine.fade_frames(time)),
        })
    }

    /// Pauses every voice in the group, including those played in it later. Voices that are
    /// sounding stay in step. The engine's clock keeps running, so fades and scheduled commands
    /// still happen.
    pub fn pause(&self) -> Result<()> {
        self.send(GroupCommand::Pause(true))
    }

    /// Undoes [`pause`](Self::pause). A voice or group that was itself paused stays so.
    pub fn resume(&self) -> Result<()> {
        self.send(GroupCommand::Pause(false))
    }

    /// Stops every voice in the group. New voices can still be played in it.
    pub fn stop(&self) -> Result<()> {
        let mut state = self.engine.0.queue.reserve(1)?;
        for id in state.voices.in_group(&self.slot) {
            state.voices.set_lifespan(id, Lifespan::Stopping);
        }
        state.push(Command::Group(self.slot.index, GroupCommand::Stop));
        Ok(())
    }

    fn send(&self, change: GroupCommand) -> Result<()> {
        self.engine.0.queue.send(Command::Group(self.slot.index, change))
    }
}
