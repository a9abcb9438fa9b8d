//! The handle of a group of voices.

use std::sync::{Arc, Weak};
use std::time::Duration;

use super::{Engine, valid};
use crate::mix::{Command, GroupChange, MASTER_GROUP, MAX_GROUPS};
use crate::{Error, Result};

/// A group's place in the renderer, which is taken while a handle, a voice or a child holds this.
#[derive(Debug)]
pub(super) struct Seat {
    pub index: usize,
    parent: Option<Arc<Seat>>,
}

impl Seat {
    pub(super) fn master() -> Arc<Self> {
        Arc::new(Self { index: MASTER_GROUP, parent: None })
    }

    fn is_within(&self, ancestor: &Self) -> bool {
        self.index == ancestor.index
            || self.parent.as_ref().is_some_and(|parent| parent.is_within(ancestor))
    }
}

/// Voices and other groups that are turned down, paused and stopped together. Clones share it, and
/// dropping it changes nothing that is playing.
#[derive(Debug, Clone)]
pub struct Group {
    pub(super) engine: Engine,
    pub(super) seat: Arc<Seat>,
}

impl Group {
    pub(super) fn new(engine: Engine, seat: Arc<Seat>) -> Self {
        Self { engine, seat }
    }

    /// A new group inside this one. An engine has room for 256 at once.
    pub fn child(&self) -> Result<Self> {
        let mut desk = self.engine.0.desk_for(1)?;
        let index = desk
            .groups
            .iter()
            .position(|seat| seat.strong_count() == 0)
            .unwrap_or(desk.groups.len());
        if index == MAX_GROUPS {
            return Err(Error::Full { what: "groups" });
        }
        let seat = Arc::new(Seat { index, parent: Some(Arc::clone(&self.seat)) });
        if index == desk.groups.len() {
            desk.groups.push(Weak::new());
        }
        desk.groups[index] = Arc::downgrade(&seat);
        desk.push(Command::Group(index, GroupChange::Create { parent: self.seat.index }));
        Ok(Self::new(self.engine.clone(), seat))
    }

    /// Sets a gain that multiplies those of everything in it. 1 is unity.
    pub fn set_volume(&self, volume: f32) -> Result<()> {
        self.send(GroupChange::Volume { target: valid::gain(volume)?, frames: None })
    }

    /// Moves its volume in a line.
    pub fn fade(&self, volume: f32, time: Duration) -> Result<()> {
        self.send(GroupChange::Volume {
            target: valid::gain(volume)?,
            frames: Some(self.engine.fade_frames(time)),
        })
    }

    /// Holds everything in it, and whatever is played in it later. Those that sound stay in step.
    /// The engine's clock goes on, and with it fades and whatever was scheduled for a frame.
    pub fn pause(&self) -> Result<()> {
        self.send(GroupChange::Pause(true))
    }

    /// Undoes [`pause`](Self::pause). A voice or group that was itself paused stays so.
    pub fn resume(&self) -> Result<()> {
        self.send(GroupChange::Pause(false))
    }

    /// Stops every voice in it. The group can be played in again.
    pub fn stop(&self) -> Result<()> {
        let mut desk = self.engine.0.desk_for(1)?;
        desk.roster
            .0
            .iter_mut()
            .for_each(|member| member.is_leaving |= member.group.is_within(&self.seat));
        desk.push(Command::Group(self.seat.index, GroupChange::Stop));
        Ok(())
    }

    fn send(&self, change: GroupChange) -> Result<()> {
        self.engine.0.send(Command::Group(self.seat.index, change))
    }
}
