//! The control side's count of the playing voices, so that `play` can steal or refuse at once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::error::{Error, Result};
use crate::control::group_slot::GroupSlot;
use crate::control::voice_state::VoiceState;
use crate::mix::event::VoiceId;
use crate::mix::space::Scene;
use crate::sound::handle::SoundId;

/// Voices that are counted together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pool {
    Engine,
    /// Those of one of a Wii archive's players.
    BankSet {
        bank_id: u64,
        set: u32,
    },
    /// Those of a sound that has a cap on its instances.
    Sound(SoundId),
}

/// The most voices that a pool may have.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    pub pool: Pool,
    pub limit: usize,
}

/// The quotas that a voice counts towards. Each pool lies within the next.
pub(super) type Quotas = [Option<Quota>; 3];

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
    pub quotas: Quotas,
    /// The voice that the new one will play after, which must not be stolen.
    pub follows: Option<VoiceId>,
    /// The voice that the new one replaces, which no longer counts towards a limit.
    pub replaces: Option<VoiceId>,
    /// Set if the least audible voice is to be stolen: the new voice's level, and the scene.
    pub audibility: Option<(f32, Scene)>,
}

/// The voice that gives way when a quota is reached.
#[derive(Clone, Copy)]
pub(super) enum Victim {
    Old(VoiceId),
    /// The new voice would itself be the least audible.
    New,
}

pub(super) struct VoiceSlot {
    pub state: Arc<VoiceState>,
    pub priority: u16,
    pub lifespan: Lifespan,
    pub quotas: Quotas,
    /// Keeps the group's index from being reused while the voice plays.
    pub group: Arc<GroupSlot>,
}

/// Orders voices for stealing: the least important first, then the soonest to end, then the oldest.
type StealOrder = (Reverse<u16>, Lifespan, VoiceId);

#[derive(Default)]
pub(super) struct VoiceTable {
    slots: BTreeMap<VoiceId, VoiceSlot>,
    counted: HashMap<Pool, BTreeSet<StealOrder>>,
}

impl VoiceSlot {
    fn steal_order(&self, id: VoiceId) -> StealOrder {
        (Reverse(self.priority), self.lifespan, id)
    }

    /// The pools that this voice is counted in.
    fn pools(&self) -> impl Iterator<Item = Pool> + use<> {
        let is_counted = self.lifespan != Lifespan::Stopping;
        self.quotas.into_iter().flatten().map(|quota| quota.pool).filter(move |_| is_counted)
    }

    fn level(&self, scene: &Scene) -> f32 {
        self.state.status.controls.level(scene) * self.group.level()
    }
}

impl VoiceTable {
    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    /// The voice, unless it has ended.
    pub(super) fn get(&self, id: VoiceId) -> Result<&VoiceSlot> {
        self.slots.get(&id).ok_or(Error::Finished)
    }

    /// The voices, oldest first.
    pub(super) fn iter(&self) -> impl Iterator<Item = &VoiceSlot> {
        self.slots.values()
    }

    pub(super) fn insert(&mut self, id: VoiceId, slot: VoiceSlot) {
        for pool in slot.pools() {
            self.counted.entry(pool).or_default().insert(slot.steal_order(id));
        }
        self.slots.insert(id, slot);
    }

    pub(super) fn remove(&mut self, id: VoiceId) -> Option<VoiceSlot> {
        let slot = self.slots.remove(&id)?;
        for pool in slot.pools() {
            let voices = self.counted.entry(pool).or_default();
            voices.remove(&slot.steal_order(id));
            if voices.is_empty() {
                self.counted.remove(&pool);
            }
        }
        Some(slot)
    }

    pub(super) fn change(&mut self, id: VoiceId, change: impl FnOnce(&mut VoiceSlot)) {
        if let Some(mut slot) = self.remove(id) {
            change(&mut slot);
            self.insert(id, slot);
        }
    }

    /// A voice that is stopping or fading out cannot be given a longer life.
    pub(super) fn set_lifespan(&mut self, id: VoiceId, lifespan: Lifespan) {
        self.change(id, |slot| {
            let is_final = slot.lifespan <= Lifespan::FadingOut;
            slot.lifespan = if is_final { slot.lifespan.min(lifespan) } else { lifespan };
        });
    }

    /// Records that a voice is stopped or stolen, and returns whether that is the first time.
    pub(super) fn set_stopped(&mut self, id: VoiceId) -> bool {
        self.set_lifespan(id, Lifespan::Stopping);
        self.get(id).is_ok_and(|slot| !slot.state.is_stopped.swap(true, Relaxed))
    }

    /// The ids of the voices that are `wanted`, oldest first.
    pub(super) fn ids(&self, wanted: impl Fn(&VoiceSlot) -> bool) -> Vec<VoiceId> {
        self.iter().filter(|slot| wanted(slot)).map(|slot| slot.state.id).collect()
    }

    /// The voice to steal for a new one, if one of its quotas is reached.
    pub(super) fn to_steal(&self, request: &VoiceRequest) -> Result<Option<Victim>> {
        let each = request.quotas.into_iter().flatten().map(|it| self.to_steal_within(it, request));
        each.filter_map(Result::transpose).next().transpose()
    }

    fn to_steal_within(&self, quota: Quota, request: &VoiceRequest) -> Result<Option<Victim>> {
        let none = BTreeSet::new();
        let voices = self.counted.get(&quota.pool).unwrap_or(&none);
        let replaced = request.replaces.and_then(|id| Some(self.slots.get(&id)?.steal_order(id)));
        let is_replaced = replaced.is_some_and(|it| voices.contains(&it));
        if voices.len() - usize::from(is_replaced) < quota.limit {
            return Ok(None);
        }
        let no_more_important = voices.iter().take_while(|order| order.0.0 >= request.priority);
        let mut candidates = no_more_important
            .filter(|it| ![request.follows, request.replaces].contains(&Some(it.2)));
        let stolen = match &request.audibility {
            Some(audibility) => self.least_audible(candidates, request, audibility),
            None => candidates.next().map(|&(_, _, id)| Victim::Old(id)),
        };
        stolen.map(Some).ok_or(Error::NoFreeVoice { limit: quota.limit })
    }

    /// The quietest of the least important among `candidates` and the new voice. A voice that is
    /// fading out counts as silent.
    fn least_audible<'a>(
        &self,
        candidates: impl Iterator<Item = &'a StealOrder>,
        request: &VoiceRequest,
        (new_level, scene): &(f32, Scene),
    ) -> Option<Victim> {
        let mut candidates = candidates.peekable();
        let Reverse(priority) = candidates.peek()?.0;
        let level_of = |&(_, lifespan, id): &StealOrder| match lifespan {
            Lifespan::FadingOut => (0.0, id),
            _ => (self.slots[&id].level(scene), id),
        };
        let levels = candidates.take_while(|order| order.0.0 == priority).map(level_of);
        let (level, id) = levels.min_by(|a, b| a.0.total_cmp(&b.0))?;
        // Without the voice that carries on from another, the music would stop.
        let is_chained = request.follows.or(request.replaces).is_some();
        let is_new_least = priority == request.priority && *new_level < level && !is_chained;
        Some(if is_new_least { Victim::New } else { Victim::Old(id) })
    }
}
