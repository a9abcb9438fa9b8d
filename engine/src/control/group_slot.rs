//! What a group's handles, voices and children share.

use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::base::ring::SampleRing;
use crate::mix::controls::GroupControls;
use crate::mix::groups::{MASTER_GROUP, total_pitch};

/// The group's index in the renderer's tree stays taken while anything holds this.
pub(super) struct GroupSlot {
    pub index: usize,
    pub parent: Option<Arc<GroupSlot>>,
    pub controls: Arc<GroupControls>,
    pub parts: Mutex<SentParts>,
    /// How many [`Group`](crate::Group)s there are of it.
    pub handles: AtomicUsize,
    pub stops_on_drop: AtomicBool,
}

/// What the renderer has been given for the group's effects.
#[derive(Default)]
pub(super) struct SentParts {
    pub has_bus: bool,
    pub has_reverb: bool,
    pub has_callback: bool,
    /// What the group's monitors share, while there are any.
    pub monitored: Weak<Arc<SampleRing>>,
}

impl GroupSlot {
    pub(super) fn master() -> Arc<Self> {
        Self::new(MASTER_GROUP, None, 0)
    }

    /// A group whose clock is at `now`.
    pub(super) fn new(index: usize, parent: Option<Arc<Self>>, now: u64) -> Arc<Self> {
        Arc::new(Self {
            index,
            parent,
            controls: GroupControls::new(now).into(),
            parts: Mutex::default(),
            handles: 0.into(),
            stops_on_drop: false.into(),
        })
    }

    /// This group, then each of its ancestors.
    pub(super) fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |slot| slot.parent.as_deref())
    }

    pub(super) fn is_within(&self, ancestor: &Self) -> bool {
        self.ancestry().any(|slot| slot.index == ancestor.index)
    }

    /// The gain of this group and its ancestors together, as last set.
    pub(super) fn level(&self) -> f32 {
        let gain = |it: &GroupControls| it.volume.target() * f32::from(!it.is_muted.get());
        self.ancestry().map(|slot| gain(&slot.controls)).product()
    }

    /// The pitch of this group and its ancestors together.
    pub(super) fn total_pitch(&self) -> f32 {
        total_pitch(self.ancestry().map(|slot| slot.controls.pitch.get()))
    }
}
