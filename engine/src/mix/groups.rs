//! The tree of groups, as the audio thread has it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::dsp::ramp::{BlockGain, FrameSpan, Ramp};
use crate::mix::controls::GroupControls;

pub(crate) const MAX_GROUPS: usize = 256;
/// The root of the tree.
pub(crate) const MASTER_GROUP: usize = 0;

/// The engine's clock, without the time for which a group has been paused.
#[derive(Clone, Copy, Default)]
pub(super) struct GroupClock {
    paused_frames: u64,
    /// The engine's frame from which the clock stands still, while the group is paused.
    pub halt: Option<u64>,
}

impl GroupClock {
    pub(super) fn at(self, now: u64) -> u64 {
        self.halt.map_or(now, |halt| halt.min(now)) - self.paused_frames
    }

    /// The engine's frame on which the clock will reach `group_frame`: never, if it halts first.
    pub(super) fn engine_frame(self, group_frame: u64) -> u64 {
        let frame = group_frame.saturating_add(self.paused_frames);
        if self.halt.is_some_and(|halt| frame >= halt) { u64::MAX } else { frame }
    }

    fn set_paused(&mut self, is_paused: bool, now: u64, fade_frames: u64) {
        if is_paused {
            // Voices play on while they fade out for a pause, and the clock keeps in step.
            self.halt.get_or_insert(now + fade_frames);
        } else if let Some(halt) = self.halt.take() {
            self.paused_frames += now.saturating_sub(halt);
        }
    }
}

/// The first place on a group's bus at which the host takes its samples.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tap {
    /// A callback.
    BeforeVolume,
    /// A monitor.
    AfterVolume,
}

pub(super) struct GroupNode {
    pub parent: Option<usize>,
    pub controls: Arc<GroupControls>,
    pub volume: Ramp,
    /// Falls to 0 while the group is muted.
    pub unmuted: Ramp,
    pub pitch: f32,
    /// The product of its own pitch and its ancestors'.
    pub total_pitch: f32,
    pub is_paused: bool,
    /// It halts while this group or an ancestor is paused.
    pub clock: GroupClock,
    /// It has an effect at work, so its voices are summed apart.
    pub is_bus: bool,
    pub tap: Option<Tap>,
}

impl GroupNode {
    fn new(parent: Option<usize>, controls: Arc<GroupControls>) -> Self {
        Self {
            parent,
            controls,
            volume: Ramp::steady(1.0),
            unmuted: Ramp::steady(1.0),
            pitch: 1.0,
            total_pitch: 1.0,
            is_paused: false,
            clock: GroupClock::default(),
            is_bus: false,
            tap: None,
        }
    }

    pub(super) fn apply_volume(&self, gain: &mut BlockGain, span: FrameSpan) {
        gain.multiply(&self.volume, span);
        gain.multiply(&self.unmuted, span);
    }
}

/// The groups, by index. An index is reused only after the last voice and child of its group are
/// gone, so the tree has no cycles.
pub(super) struct GroupTree {
    /// It has room for every group, so adding one allocates nothing.
    pub nodes: Vec<GroupNode>,
}

impl GroupTree {
    pub(super) fn new(master: Arc<GroupControls>) -> Self {
        let mut nodes = Vec::with_capacity(MAX_GROUPS);
        nodes.push(GroupNode::new(None, master));
        Self { nodes }
    }

    /// Adds a group at `index`, which is free or the next. Returns the controls that were there.
    pub(super) fn create(
        &mut self,
        index: usize,
        parent: usize,
        controls: Arc<GroupControls>,
    ) -> Option<Arc<GroupControls>> {
        let GroupNode { total_pitch, clock, .. } = self.nodes[parent];
        let node = GroupNode { total_pitch, clock, ..GroupNode::new(Some(parent), controls) };
        let Some(old) = self.nodes.get_mut(index) else {
            self.nodes.push(node);
            return None;
        };
        Some(std::mem::replace(old, node).controls)
    }

    pub(super) fn inherit_pitches(&mut self) {
        for group in 0..self.nodes.len() {
            self.nodes[group].total_pitch = total_pitch(self.ancestry(group).map(|it| it.pitch));
        }
    }

    /// Passes each pause down the tree. A clock that must halt does so after `fade_frames`.
    pub(super) fn inherit_pauses(&mut self, now: u64, fade_frames: u64) {
        for group in 0..self.nodes.len() {
            let is_paused = self.ancestry(group).any(|node| node.is_paused);
            self.nodes[group].clock.set_paused(is_paused, now, fade_frames);
        }
    }

    pub(super) fn publish_clocks(&self, now: u64) {
        self.nodes.iter().for_each(|node| node.controls.now.store(node.clock.at(now), Relaxed));
    }

    /// `group`, then each of its ancestors.
    fn indices_from(&self, group: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(group), |&group| self.nodes[group].parent)
    }

    pub(super) fn ancestry(&self, group: usize) -> impl Iterator<Item = &GroupNode> {
        self.indices_from(group).map(|group| &self.nodes[group])
    }

    pub(super) fn depth(&self, group: usize) -> usize {
        self.indices_from(group).count()
    }

    pub(super) fn is_within(&self, group: usize, ancestor: usize) -> bool {
        self.indices_from(group).any(|group| group == ancestor)
    }

    /// The frame from which nothing in `group` reaches the output or a [`Tap`], if that is coming.
    pub(super) fn silent_from(&self, group: usize) -> Option<u64> {
        let mut is_tapped = false;
        let before_tap = self.ancestry(group).take_while(|node| {
            let is_past_tap = std::mem::replace(&mut is_tapped, node.tap.is_some());
            !is_past_tap && node.tap != Some(Tap::BeforeVolume)
        });
        let ramps = before_tap.flat_map(|node| [&node.volume, &node.unmuted]);
        ramps.filter_map(Ramp::silent_from).min()
    }

    /// The gain on frame `now` of `group` and its ancestors, without the master's.
    pub(super) fn gain_below_master(&self, group: usize, now: u64) -> f32 {
        let nodes = self.ancestry(group).filter(|node| node.parent.is_some());
        nodes.map(|node| node.volume.at(now) * node.unmuted.at(now)).product()
    }

    /// Applies the volumes from `group` up to the first bus, which applies its own after its
    /// effects. Returns that bus, or `None` if the way leads straight to the output.
    pub(super) fn apply_volume(
        &self,
        group: usize,
        gain: &mut BlockGain,
        span: FrameSpan,
    ) -> Option<usize> {
        self.indices_from(group).find(|&group| {
            let node = &self.nodes[group];
            if !node.is_bus {
                node.apply_volume(gain, span);
            }
            node.is_bus
        })
    }
}

/// The product of the `pitches` of a group and its ancestors, kept finite at any depth.
pub(crate) fn total_pitch(pitches: impl Iterator<Item = f32>) -> f32 {
    pitches.fold(1.0, |total, pitch| (total * pitch).min(f32::MAX))
}
