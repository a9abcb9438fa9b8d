//! The renderer's voices. Most of thousands may be asleep, so what a pass over them needs is kept
//! side by side, and a sleeping voice's own memory is not touched.

use crate::mix::event::VoiceId;
use crate::mix::groups::GroupTree;
use crate::mix::latest::Stamp;
use crate::mix::ranking::{Claim, Ranking};
use crate::mix::voice::parked::Parked;
use crate::mix::voice::{ActiveVoice, Environment, MixBlock};

/// What the passes of every block look at.
struct Slot {
    id: VoiceId,
    /// Blocks that end by this frame can leave the voice alone. 0 while it is awake.
    wake_frame: u64,
    claim: Claim,
    /// The ranking left it a place.
    has_place: bool,
    /// A voice comes and goes in its box, so that no memory is freed here.
    voice: Box<ActiveVoice>,
}

impl Slot {
    fn has_ended(&self) -> bool {
        self.wake_frame == 0 && self.voice.has_ended()
    }
}

/// One voice's place in both lists.
struct Entry<'a> {
    slot: &'a mut Slot,
    parked: &'a mut Option<Parked>,
}

impl Entry<'_> {
    /// Copies what the passes need, after a change to the voice.
    #[inline]
    fn update(&mut self, now: u64) {
        let Slot { wake_frame, claim, voice, .. } = self.slot;
        (*wake_frame, *claim, *self.parked) =
            (voice.wake_frame(), voice.claim(now), voice.park(now));
    }

    /// The voice, ready to be changed. Call [`update`](Self::update) afterwards.
    #[inline]
    fn unparked(&mut self) -> &mut ActiveVoice {
        if let Some(parked) = self.parked.take() {
            self.slot.voice.unpark(parked);
        }
        &mut self.slot.voice
    }

    fn change(&mut self, now: u64, change: impl FnOnce(&mut ActiveVoice)) {
        self.unparked().wake(now);
        change(&mut self.slot.voice);
        self.update(now);
    }
}

/// In the order of their ids, which is also the order that they are summed in.
pub(super) struct VoiceList {
    slots: Vec<Slot>,
    /// One for each slot. They are four times as large, and are needed only once a video frame.
    parked: Vec<Option<Parked>>,
}

impl VoiceList {
    pub(super) fn new(capacity: usize) -> Self {
        Self { slots: Vec::with_capacity(capacity), parked: Vec::with_capacity(capacity) }
    }

    fn entries(&mut self) -> impl Iterator<Item = Entry<'_>> {
        self.slots.iter_mut().zip(&mut self.parked).map(|(slot, parked)| Entry { slot, parked })
    }

    /// Adds a voice that was sent at `stamp`. The control side has made sure that there is room.
    pub(super) fn admit(&mut self, mut voice: Box<ActiveVoice>, env: &Environment, stamp: Stamp) {
        voice.join(env);
        match voice.leader() {
            Some(id) if index_of(&self.slots, id).is_some() => {
                self.command(id, env, stamp, |leader| voice.meet_leader(leader, env.now));
            }
            Some(_) => voice.start_when_ready(),
            None => {}
        }
        let (id, claim) = (voice.id(), voice.claim(env.now));
        self.slots.push(Slot { id, wake_frame: 0, claim, has_place: true, voice });
        self.parked.push(None);
    }

    /// Applies the settings that a voice was given before `stamp`, and then `command`. Does nothing
    /// if the voice has ended.
    pub(super) fn command(
        &mut self,
        id: VoiceId,
        env: &Environment,
        stamp: Stamp,
        command: impl FnOnce(&mut ActiveVoice),
    ) {
        if let Some(index) = index_of(&self.slots, id) {
            let mut entry = Entry { slot: &mut self.slots[index], parked: &mut self.parked[index] };
            entry.unparked().take_settings(env, stamp);
            entry.change(env.now, command);
        }
    }

    /// As [`command`](Self::command), for every voice in `group` or below it.
    pub(super) fn command_group(
        &mut self,
        group: usize,
        env: &Environment,
        stamp: Stamp,
        mut command: impl FnMut(&mut ActiveVoice),
    ) {
        for mut entry in
            self.entries().filter(|it| env.groups.is_within(it.slot.claim.group, group))
        {
            entry.unparked().take_settings(env, stamp);
            entry.change(env.now, &mut command);
        }
    }

    /// Brings every voice up to date with its settings up to `limit`, and with its environment.
    pub(super) fn take_settings(&mut self, env: &Environment, limit: Stamp) {
        for mut entry in self.entries() {
            let claim = &mut entry.slot.claim;
            match entry.parked.as_mut().and_then(|it| it.take_move(env, limit, claim)) {
                Some(wake_frame) => entry.slot.wake_frame = wake_frame,
                None => {
                    entry.unparked().take_settings(env, limit);
                    entry.update(env.now);
                }
            }
        }
    }

    /// Call this before the index `group` is given to a new group.
    pub(super) fn forget_group(&mut self, group: usize, env: &Environment) {
        self.slots.iter_mut().for_each(|slot| slot.voice.forget_group(group, env));
    }

    /// Whether a sudden change to `group` would be heard in one of its voices.
    pub(super) fn is_heard(&self, group: usize, groups: &GroupTree, now: u64) -> bool {
        let mut slots = self.slots.iter();
        slots.any(|it| groups.is_within(it.claim.group, group) && it.voice.is_heard(now))
    }

    /// Makes voices real or virtual, if a ranking is due.
    pub(super) fn rank(&mut self, ranking: &mut Ranking, env: &Environment) {
        if !ranking.rank(self.slots.iter().map(|slot| &slot.claim), &env.groups, env.now) {
            return;
        }
        for (index, mut entry) in self.entries().enumerate() {
            let has_place = ranking.is_real(&entry.slot.claim, index);
            if entry.slot.has_place != has_place {
                entry.slot.has_place = has_place;
                entry.change(env.now, |voice| voice.set_has_place(has_place, env));
            }
        }
    }

    /// Calls `prepare` for each voice that may need bytes before frame `end`.
    pub(super) fn prepare(
        &mut self,
        now: u64,
        end: u64,
        mut prepare: impl FnMut(&mut ActiveVoice),
    ) {
        let may_read = |it: &Entry| it.slot.wake_frame < end || it.slot.voice.is_streamed();
        self.entries().filter(may_read).for_each(|mut entry| entry.change(now, &mut prepare));
    }

    /// The next frame on which a waiting follower may be stopped. Voices render a whole block in
    /// turn, so a block must end there. Otherwise a leader could hand over to a voice that is gone.
    pub(super) fn next_chain_change(&self) -> u64 {
        let awake = self.slots.iter().filter(|slot| slot.wake_frame == 0);
        awake.filter_map(|slot| slot.voice.may_leave_chain_at()).min().unwrap_or(u64::MAX)
    }

    /// Adds every voice to the block, and passes those that have ended to `discard`.
    pub(super) fn render(&mut self, block: &mut MixBlock, discard: impl FnMut(Box<ActiveVoice>)) {
        let (end, mut has_ended) = (block.end(), false);
        for (index, parked) in self.parked.iter_mut().enumerate() {
            let (earlier, rest) = self.slots.split_at_mut(index);
            let Some((slot, later)) = rest.split_first_mut() else { break };
            if slot.wake_frame < end {
                let mut entry = Entry { slot, parked };
                render(entry.unparked(), earlier, later, block);
                entry.update(end);
                has_ended |= slot.has_ended();
            }
        }
        if has_ended {
            let mut slots = self.slots.iter();
            self.parked.retain(|_| slots.next().is_some_and(|slot| !slot.has_ended()));
            self.slots.extract_if(.., |it| it.has_ended()).map(|it| it.voice).for_each(discard);
        }
    }
}

/// Renders one voice, with the voices before and after it at hand for gapless joins.
fn render(voice: &mut ActiveVoice, earlier: &mut [Slot], later: &mut [Slot], block: &mut MixBlock) {
    // A leader is older than its followers, so it has rendered this block already.
    if let Some(leader) = voice.leader().and_then(|leader| find(earlier, leader))
        && let Some(end) = leader.voice.end_frame()
    {
        voice.follow(&mut leader.voice, end);
    }
    let (leader, follower) = (voice.leader(), voice.follower.and_then(|id| find(later, id)));
    voice.render(block, follower.map(|slot| &mut *slot.voice));
    // If a waiting voice ends, its follower becomes its leader's follower.
    if voice.has_ended()
        && let Some(leader) = leader.and_then(|leader| find(earlier, leader))
        && leader.voice.follower == Some(voice.id())
    {
        leader.voice.follower = voice.follower;
    }
}

fn index_of(slots: &[Slot], id: VoiceId) -> Option<usize> {
    slots.binary_search_by_key(&id, |slot| slot.id).ok()
}

fn find(slots: &mut [Slot], id: VoiceId) -> Option<&mut Slot> {
    index_of(slots, id).map(|index| &mut slots[index])
}
