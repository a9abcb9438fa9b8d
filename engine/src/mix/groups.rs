//! The tree of groups, as the audio thread has it.

use crate::dsp::ramp::{BlockGain, FrameSpan, Ramp};

pub(crate) const MAX_GROUPS: usize = 256;
/// The root of the tree.
pub(crate) const MASTER_GROUP: usize = 0;

#[derive(Clone, Copy)]
pub(super) struct GroupNode {
    pub parent: Option<usize>,
    pub volume: Ramp,
    pub is_paused: bool,
}

impl GroupNode {
    pub(super) fn under(parent: Option<usize>) -> Self {
        Self { parent, volume: Ramp::steady(1.0), is_paused: false }
    }
}

/// The groups, by index. An index is reused only after the last voice and child of its group are
/// gone, so the tree has no cycles.
pub(super) struct GroupTree(pub Box<[GroupNode]>);

impl GroupTree {
    pub(super) fn new() -> Self {
        Self(vec![GroupNode::under(None); MAX_GROUPS].into())
    }

    /// `group`, then each of its ancestors.
    fn ancestry(&self, group: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(group), |&group| self.0[group].parent)
    }

    pub(super) fn is_within(&self, group: usize, ancestor: usize) -> bool {
        self.ancestry(group).any(|group| group == ancestor)
    }

    pub(super) fn is_paused(&self, group: usize) -> bool {
        self.ancestry(group).any(|group| self.0[group].is_paused)
    }

    pub(super) fn apply_volume(&self, group: usize, gain: &mut BlockGain, span: FrameSpan) {
        self.ancestry(group).for_each(|group| gain.multiply(&self.0[group].volume, span));
    }
}
