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

pub(super) struct Member {
    pub id: VoiceId,
    pub priority: u16,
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

    /// The voice that must make way for a new one, if any must: the least important, and of those
    /// the oldest. One that is more important than the newcomer is never taken.
    pub(super) fn victim(
        &self,
        priority: u16,
        quota: Option<Quota>,
        limit: usize,
    ) -> Result<Option<VoiceId>> {
        let within_quota = quota.map(|quota| {
            self.victim_among(priority, quota.limit, |member| member.quota == Some(quota))
        });
        match within_quota.transpose()?.flatten() {
            Some(victim) => Ok(Some(victim)),
            None => self.victim_among(priority, limit, |_| true),
        }
    }

    fn victim_among(
        &self,
        priority: u16,
        limit: usize,
        counts: impl Fn(&Member) -> bool,
    ) -> Result<Option<VoiceId>> {
        let rivals = || self.0.iter().filter(|member| !member.is_leaving && counts(member));
        if rivals().count() < limit {
            return Ok(None);
        }
        let weakest = rivals().rev().max_by_key(|member| member.priority);
        let victim = weakest
            .filter(|member| member.priority >= priority)
            .ok_or(Error::NoFreeVoice { limit })?;
        Ok(Some(victim.id))
    }
}
