//! One voice taking over from another: after its end, or in its place.

use super::Voice;
use crate::mix::ramp::Ramp;
use crate::mix::{Start, VoiceId};
use crate::stream::Material;

impl Voice {
    /// The voice that it is waiting to follow or to replace.
    pub(in crate::mix) fn leader(&self) -> Option<VoiceId> {
        match self.start {
            Some(Start::After(leader) | Start::Replacing(leader, _)) => Some(leader),
            _ => None,
        }
    }

    /// While it waits to follow, the next frame on which it may be stopped.
    pub(in crate::mix) fn may_leave_chain_at(&self) -> Option<u64> {
        self.leader()?;
        let fade = self.scheduled.last().map(|&(frame, _)| frame);
        fade.into_iter().chain(self.stop.map(|(frame, _)| frame)).min()
    }

    /// Begins on `frame`, where `leader` has just ended; or else when that would have begun.
    pub(in crate::mix) fn follow(&mut self, leader: &mut Self, frame: u64) {
        let unbegun = leader.start.filter(|_| leader.journal.age == 0);
        self.start = unbegun.or(Some(Start::At(frame)));
        if leader.deck.has_ended() {
            self.deck.continue_from(&mut leader.deck);
        } else if self.leader().is_none() && !self.is_raw {
            // It comes out of silence, or out of another place in the music.
            self.gains.ease_in(0);
        }
    }

    /// Crossfades in a line, since two versions of one place are in phase.
    pub(super) fn replace(&mut self, old: &mut Self, now: u64, frames: u64) {
        if let Material::Tracks(_) = self.material {
            let scale = f64::from(self.tuning.track_rate) / f64::from(old.tuning.track_rate);
            self.deck.take_over(&old.deck, scale);
        }
        let frames = if old.is_heard(now) { frames } else { 0 };
        if frames > 0 {
            self.gains.onset = Ramp::new(0.0, 1.0, frames, frames);
        }
        old.fade_out(now, frames, false);
        self.start = Some(Start::At(now));
    }
}
