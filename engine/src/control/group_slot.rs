//! A group's index in the renderer's tree.

use std::sync::Arc;

use crate::mix::groups::MASTER_GROUP;

/// The index stays taken while a handle, a voice or a child group holds this.
#[derive(Debug)]
pub(super) struct GroupSlot {
    pub index: usize,
    pub parent: Option<Arc<GroupSlot>>,
}

impl GroupSlot {
    pub(super) fn master() -> Arc<Self> {
        Arc::new(Self { index: MASTER_GROUP, parent: None })
    }

    pub(super) fn is_within(&self, ancestor: &Self) -> bool {
        self.index == ancestor.index
            || self.parent.as_ref().is_some_and(|parent| parent.is_within(ancestor))
    }
}
