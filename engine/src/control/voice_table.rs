//! The control side's count of the playing voices, so that `play` can steal or refuse at once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::control::group_slot::GroupSlot;
use crate::mix::event::VoiceId;

/// A cap on the voices that some sounds of one bank may have together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Quota {
    pub bank_id: u64,
    pub set: u32,
    pub limit: usize,
}

/// How soon a voice will end by itself. Among voices of one priority, the soonest is stolen first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lifespan {
    /// Stopped or stolen. It no longer counts towards any limit.
    Stopping,
    FadingOut,
    Finite,
    Endless,
}

impl Lifespan {
    pub(super) fn of(passes: Option<u32>) -> Self {
        if passes.is_none() { Self::Endless } else { Self::Finite }
    }
}

/// A new voice that needs room.
#[derive(Clone, Copy)]
pub(super) struct VoiceRequest {
    pub priority: u16,
    pub quota: Option<Quota>,
    /// The voice that the new one will play after, which must not be stolen.
    pub follows: Option<VoiceId>,
    /// The voice that the new one replaces, which no longer counts towards a limit.
    pub replaces: Option<VoiceId>,
}

pub(super) struct VoiceSlot {
    pub priority: u16,
    pub lifespan: Lifespan,
    pub quota: Option<Quota>,
    /// Keeps the group's index from being reused while the voice plays.
    pub group: Arc<GroupSlot>,
}

/// Orders voices for stealing: the least important first, then the soonest to end, then the oldest.
type StealOrder = (Reverse<u16>, Lifespan, VoiceId);

#[derive(Default)]
pub(super) struct VoiceTable {
    slots: BTreeMap<VoiceId, VoiceSlot>,
    /// The voices that count towards each quota. `None` is the engine's own limit.
    counted: HashMap<Option<Quota>, BTreeSet<StealOrder>>,
}

impl VoiceSlot {
    fn steal_order(&self, id: VoiceId) -> StealOrder {
        (Reverse(self.priority), self.lifespan, id)
    }

    /// The keys in [`VoiceTable::counted`] of the limits that this voice counts towards.
    fn limits(&self) -> impl Iterator<Item = Option<Quota>> + use<> {
        let is_counted = self.lifespan != Lifespan::Stopping;
        [None].into_iter().chain(self.quota.map(Some)).filter(move |_| is_counted)
    }
}

impl VoiceTable {
    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn contains(&self, id: VoiceId) -> bool {
        self.slots.contains_key(&id)
    }

    pub(super) fn insert(&mut self, id: VoiceId, slot: VoiceSlot) {
        for limit in slot.limits() {
            self.counted.entry(limit).or_default().insert(slot.steal_order(id));
        }
        self.slots.insert(id, slot);
    }

    pub(super) fn remove(&mut self, id: VoiceId) -> Option<VoiceSlot> {
        let slot = self.slots.remove(&id)?;
        for limit in slot.limits() {
            let voices = self.counted.entry(limit).or_default();
            voices.remove(&slot.steal_order(id));
            if voices.is_empty() {
                self.counted.remove(&limit);
            }
        }
        Some(slot)
    }

    /// A voice that is stopping or fading out cannot be given a longer life.
    pub(super) fn set_lifespan(&mut self, id: VoiceId, lifespan: Lifespan) {
        if let Some(mut slot) = self.remove(id) {
            let is_final = slot.lifespan <= Lifespan::FadingOut;
            slot.lifespan = if is_final { slot.lifespan.min(lifespan) } else { lifespan };
            self.insert(id, slot);
        }
    }

    /// The voices in `group` or in a group below it.
    pub(super) fn in_group(&self, group: &GroupSlot) -> Vec<VoiceId> {
        let within = self.slots.iter().filter(|(_, slot)| slot.group.is_within(group));
        within.map(|(&id, _)| id).collect()
    }

    /// The voice to steal for a new one, if its quota or the engine's `limit` is reached.
    pub(super) fn to_steal(&self, request: VoiceRequest, limit: usize) -> Result<Option<VoiceId>> {
        if let Some(quota) = request.quota
            && let Some(id) = self.to_steal_within(Some(quota), quota.limit, request)?
        {
            return Ok(Some(id));
        }
        self.to_steal_within(None, limit, request)
    }

    fn to_steal_within(
        &self,
        quota: Option<Quota>,
        limit: usize,
        request: VoiceRequest,
    ) -> Result<Option<VoiceId>> {
        let none = BTreeSet::new();
        let voices = self.counted.get(&quota).unwrap_or(&none);
        let replaced = request.replaces.and_then(|id| Some(self.slots.get(&id)?.steal_order(id)));
        if voices.len() - usize::from(replaced.is_some_and(|it| voices.contains(&it))) < limit {
            return Ok(None);
        }
        let no_more_important = voices.iter().take_while(|order| order.0.0 >= request.priority);
        let mut ids = no_more_important.map(|&(_, _, id)| Some(id));
        let id = ids.find(|id| ![request.follows, request.replaces].contains(id));
        id.ok_or(Error::NoFreeVoice { limit })
    }
}
