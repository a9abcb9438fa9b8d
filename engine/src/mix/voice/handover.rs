//! One voice taking over from another: after its end, or in its place.

use crate::dsp::ramp::Ramp;
use crate::mix::command::Start;
use crate::mix::event::VoiceId;
use crate::mix::voice::ActiveVoice;
use crate::stream::length::Length;

impl ActiveVoice {
    /// The voice that this one is waiting to follow or to replace.
    pub(in crate::mix) fn leader(&self) -> Option<VoiceId> {
        match self.life.start() {
            Some(Start::After(leader) | Start::Replacing(leader, _)) => Some(leader),
            _ => None,
        }
    }

    /// Follows or replaces `leader`, as this new voice's start says.
    pub(in crate::mix) fn meet_leader(&mut self, leader: &mut Self, now: u64) {
        match self.life.start() {
            Some(Start::Replacing(_, frames)) => self.replace(leader, now, frames),
            _ => _ = leader.follower.get_or_insert(self.id()),
        }
    }

    /// The next frame on which this voice may be stopped, if it is waiting for a leader.
    pub(in crate::mix) fn may_leave_chain_at(&self) -> Option<u64> {
        self.leader()?;
        self.gains.scheduled_frames().chain(self.life.stop_frame()).min()
    }

    /// Begins on `frame`, where `leader` has just ended. If `leader` never began, this voice takes
    /// over its start.
    pub(in crate::mix) fn follow(&mut self, leader: &mut Self, frame: u64) {
        self.life.wait_for(leader.life.unused_start.unwrap_or(Start::At(frame)));
        if leader.input.has_ended() {
            self.input.continue_from(&mut leader.input);
        } else if self.leader().is_none() && !self.is_raw {
            // The join is not gapless, so it needs a start ramp.
            self.gains.ease_in(0);
        }
    }

    /// Takes over from `old`. The crossfade is linear, because two versions of one passage are in
    /// phase.
    fn replace(&mut self, old: &mut Self, now: u64, frames: u64) {
        if self.loading.layers.length() != Length::Unknown {
            let [rate, old_rate] =
                [&*self, old].map(|it| f64::from(it.pitch.conversion.track_rate));
            self.input.take_over(&old.input, rate / old_rate);
        }
        let frames = if old.is_heard(now) { frames } else { 0 };
        if frames > 0 {
            self.gains.onset = Ramp::new(0.0, 1.0, frames, frames);
        }
        old.fade_out(now, frames, false);
        self.life.wait_for(Start::At(now));
    }
}
