//! The handle of a group of voices.

mod effects;

use std::fmt;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::{Arc, Weak};
use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::base::valid;
use crate::control::engine::Engine;
use crate::control::group_slot::GroupSlot;
use crate::mix::command::GroupCommand;
use crate::mix::controls::GroupControls;
use crate::mix::groups::{MAX_GROUPS, total_pitch};
use crate::mix::latest::{Latest, Words};
use crate::mix::message::Command;

impl Engine {
    /// The group that every voice and every other group is in.
    pub fn master(&self) -> Group {
        Group::new(self.clone(), Arc::clone(&self.0.master))
    }
}

/// Voices and other groups that are turned down, filtered, paused and stopped together. Clones share
/// one group and compare equal. Dropping it changes nothing that is playing, unless it is set to
/// [stop on drop](Self::set_stops_on_drop).
///
/// Any thread but the audio thread may call it. A getter gives what was last set.
///
/// # Errors
/// Every command fails with [`Error::Finished`] if the engine [is closed](Engine::is_closed). Making
/// a child, a fade and the first use of an effect also fail with [`Error::Full`] if 4,096 commands
/// are waiting for a render.
pub struct Group {
    pub(super) engine: Engine,
    pub(super) slot: Arc<GroupSlot>,
}

impl Group {
    pub(super) fn new(engine: Engine, slot: Arc<GroupSlot>) -> Self {
        slot.handles.fetch_add(1, Relaxed);
        Self { engine, slot }
    }

    /// Makes a group inside this one.
    ///
    /// # Errors
    /// [`Error::Full`] if the engine already has 256 groups.
    pub fn child(&self) -> Result<Self> {
        let slots = &mut self.engine.0.settings.lock().groups;
        let mut state = self.engine.0.queue.reserve(1)?;
        let index = slots.iter().position(|slot| slot.strong_count() == 0).unwrap_or(slots.len());
        if index == MAX_GROUPS {
            return Err(Error::Full { what: "groups" });
        }
        let slot = GroupSlot::new(index, Some(Arc::clone(&self.slot)), self.now());
        if index == slots.len() {
            slots.push(Weak::new());
        }
        slots[index] = Arc::downgrade(&slot);
        let (parent, controls) = (self.slot.index, Arc::clone(&slot.controls));
        state.push(Command::Group(index, GroupCommand::Create { parent, controls }));
        Ok(Self::new(self.engine.clone(), slot))
    }

    /// The engine that it belongs to.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The group that this one is inside. The master has none.
    pub fn parent(&self) -> Option<Self> {
        self.slot.parent.clone().map(|slot| Self::new(self.engine.clone(), slot))
    }

    /// Sets the group's volume, which multiplies that of every voice and group in it. 1 is unity.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a volume outside 0 to [`MAX_GAIN`](crate::MAX_GAIN).
    pub fn set_volume(&self, volume: f32) -> Result<()> {
        let (volume, control) = (valid::gain(volume)?, &self.controls().volume);
        let settings = self.engine.0.settings.lock();
        self.engine.0.set(&settings, &control.set, volume).map(|()| control.set_target(volume))
    }

    /// Ramps the group's volume linearly.
    ///
    /// # Errors
    /// As [`set_volume`](Self::set_volume).
    pub fn fade(&self, volume: f32, time: Duration) -> Result<()> {
        let (target, frames) = (valid::gain(volume)?, self.engine.fade_frames(time));
        let _in_order = self.engine.0.settings.lock();
        self.send(GroupCommand::Fade { target, frames })
            .map(|()| self.controls().volume.set_target(target))
    }

    /// The group's own volume. During a fade it is the fade's target.
    pub fn volume(&self) -> f32 {
        self.controls().volume.target()
    }

    /// Silences the group, or undoes that. Its voices keep their time, and its volume is kept.
    pub fn set_muted(&self, is_muted: bool) -> Result<()> {
        self.set(&self.controls().is_muted, is_muted)
    }

    /// Whether the group itself is muted.
    pub fn is_muted(&self) -> bool {
        self.controls().is_muted.get()
    }

    /// Sets the group's pitch, which multiplies that of every voice and group in it. At 0 they stand
    /// still. The group's clock is not affected.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a pitch outside 0 to 16.
    pub fn set_pitch(&self, pitch: f32) -> Result<()> {
        let (pitch, settings) = (valid::pitch(pitch)?, self.engine.0.settings.lock());
        let pitch_of = |it: &GroupSlot| {
            if it.index == self.slot.index { pitch } else { it.controls.pitch.get() }
        };
        for slot in
            self.engine.0.queue.lock().voices.iter().filter(|it| it.group.is_within(&self.slot))
        {
            let own_pitch = slot.state.status.controls.pitch.get();
            slot.state.build_filter(own_pitch, total_pitch(slot.group.ancestry().map(pitch_of)));
        }
        self.engine.0.set(&settings, &self.controls().pitch, pitch)
    }

    /// The group's own pitch.
    pub fn pitch(&self) -> f32 {
        self.controls().pitch.get()
    }

    /// Pauses every voice in the group, including those played in it later, and halts the group's
    /// [clock](Self::now). Voices stay in step. The engine's clock keeps running, so fades, and
    /// whatever is scheduled on that clock, still happen.
    pub fn pause(&self) -> Result<()> {
        self.set(&self.controls().is_paused, true)
    }

    /// Undoes [`pause`](Self::pause). A voice or group that was itself paused stays so.
    pub fn resume(&self) -> Result<()> {
        self.set(&self.controls().is_paused, false)
    }

    /// Whether the group itself is paused. A pause of a group above it does not count.
    pub fn is_paused(&self) -> bool {
        self.controls().is_paused.get()
    }

    /// The group's clock, in output frames, for [`Play::at_group_frame`](crate::Play::at_group_frame).
    ///
    /// It begins at its parent's reading, and stands still while this group or one above it is
    /// paused. If a pause has voices to fade out, the clock runs on with them for those 128 frames.
    pub fn now(&self) -> u64 {
        self.controls().now.load(Relaxed)
    }

    /// Stops every voice in the group. New voices can still be played in it.
    pub fn stop(&self) -> Result<()> {
        let mut state = self.engine.0.queue.reserve(0)?;
        let voices = state.voices.ids(|slot| slot.group.is_within(&self.slot));
        state.push_stop(&voices, Command::Group(self.slot.index, GroupCommand::Stop));
        Ok(())
    }

    /// Makes dropping the group's last handle stop its voices. Without this, a group that is dropped
    /// while paused keeps them until they are stopped or stolen. A [`Play`](crate::Play) that names
    /// the group holds a handle. It acts once, so a handle that is later got from a voice or a child
    /// stops nothing.
    pub fn set_stops_on_drop(&self, stops: bool) {
        self.slot.stops_on_drop.store(stops, Relaxed);
    }

    /// Whether dropping the last handle stops the group's voices.
    pub fn stops_on_drop(&self) -> bool {
        self.slot.stops_on_drop.load(Relaxed)
    }

    /// Keeps a number of the game's own with the group.
    pub fn set_user_data(&self, data: u64) {
        self.controls().user_data.store(data, Relaxed);
    }

    /// The game's own number, at first 0.
    pub fn user_data(&self) -> u64 {
        self.controls().user_data.load(Relaxed)
    }

    fn controls(&self) -> &GroupControls {
        &self.slot.controls
    }

    fn set<T: Words<N>, const N: usize>(&self, cell: &Latest<T, N>, value: T) -> Result<()> {
        self.engine.0.set(&self.engine.0.settings.lock(), cell, value)
    }

    fn send(&self, command: GroupCommand) -> Result<()> {
        self.engine.0.queue.send(Command::Group(self.slot.index, command))
    }
}

impl Clone for Group {
    fn clone(&self) -> Self {
        Self::new(self.engine.clone(), Arc::clone(&self.slot))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if self.slot.handles.fetch_sub(1, AcqRel) == 1
            && self.slot.stops_on_drop.swap(false, Relaxed)
        {
            // It fails only if the renderer is gone, and the voices with it.
            let _ = self.stop();
        }
    }
}

impl PartialEq for Group {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.slot, &other.slot)
    }
}

impl Eq for Group {}

impl fmt::Debug for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Group").field("index", &self.slot.index).finish()
    }
}
