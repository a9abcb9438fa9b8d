//! The voices that are out, as the control side counts them. So `play` can refuse at once.

use std::sync::Arc;

use super::group::Seat;
use super::loader::Loader;
use crate::mix::VoiceId;
use crate::{Error, Result};

/// A cap that some sounds of one bank share: a Wii archive's player.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Quota {
    pub bank_id: u64,
    pub set: u32,
    pub limit: usize,
}

/// Among voices of one priority, the one that would be missed least is stolen: the last of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lifespan {
    Endless,
    Finite,
    Fading,
}

impl Lifespan {
    pub(super) fn of(passes: Option<u32>) -> Self {
        if passes.is_none() { Self::Endless } else { Self::Finite }
    }
}

/// A new voice that asks for a place.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub priority: u16,
    pub quota: Option<Quota>,
    /// The voice that it is to follow, which it must not cut short.
    pub follows: Option<VoiceId>,
    /// The voice whose place it takes.
    pub replaces: Option<VoiceId>,
}

pub(super) struct Member {
    pub id: VoiceId,
    pub priority: u16,
    pub lifespan: Lifespan,
    pub quota: Option<Quota>,
    /// Stopped or stolen, and only fading. Its place is free.
    pub is_leaving: bool,
    pub group: Arc<Seat>,
    pub loader: Option<Arc<Loader>>,
}

/// In the order of their ids, which is oldest first.
#[derive(Default)]
pub(super) struct Roster(pub Vec<Member>);

impl Roster {
    pub(super) fn get(&mut self, id: VoiceId) -> Result<&mut Member> {
        let place =
            self.0.binary_search_by_key(&id, |member| member.id).map_err(|_| Error::Finished)?;
        Ok(&mut self.0[place])
    }

    /// The voice that must make way for a new one, if any must: the least important, then by its
    /// [`Lifespan`], then the oldest. One that is more important than the newcomer is never taken.
    pub(super) fn victim(&self, claim: Claim, limit: usize) -> Result<Option<VoiceId>> {
        let within_quota = claim.quota.map(|quota| {
            self.victim_among(claim, quota.limit, |member| member.quota == Some(quota))
        });
        match within_quota.transpose()?.flatten() {
            Some(victim) => Ok(Some(victim)),
            None => self.victim_among(claim, limit, |_| true),
        }
    }

    fn victim_among(
        &self,
        claim: Claim,
        limit: usize,
        counts: impl Fn(&Member) -> bool,
    ) -> Result<Option<VoiceId>> {
        let stays = |member: &Member| !member.is_leaving && Some(member.id) != claim.replaces;
        let rivals = || self.0.iter().filter(|member| stays(member) && counts(member));
        if rivals().count() < limit {
            return Ok(None);
        }
        let victim = rivals()
            .filter(|member| member.priority >= claim.priority && Some(member.id) != claim.follows)
            .rev()
            .max_by_key(|member| (member.priority, member.lifespan));
        Ok(Some(victim.ok_or(Error::NoFreeVoice { limit })?.id))
    }
}
