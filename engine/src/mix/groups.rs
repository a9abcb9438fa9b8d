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

/// A place is reused only after the last voice and child of its group are gone, so there are no cycles.
pub(super) struct GroupTree(pub Box<[GroupNode]>);

impl GroupTree {
    pub(super) fn new() -> Self {
        Self(vec![GroupNode::under(None); MAX_GROUPS].into())
    }

    /// A group and each one above it.
    fn lineage(&self, group: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(group), |&group| self.0[group].parent)
    }

    pub(super) fn is_within(&self, group: usize, ancestor: usize) -> bool {
        self.lineage(group).any(|group| group == ancestor)
    }

    pub(super) fn is_paused(&self, group: usize) -> bool {
        self.lineage(group).any(|group| self.0[group].is_paused)
    }

    pub(super) fn apply_volume(&self, group: usize, gain: &mut BlockGain, span: FrameSpan) {
        self.lineage(group).for_each(|group| gain.multiply(&self.0[group].volume, span));
    }
}
