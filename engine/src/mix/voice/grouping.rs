//! What a voice takes from its group: its bus, its pause and its clock.

use crate::dsp::ramp::Ramp;
use crate::mix::DECLICK_FRAMES;
use crate::mix::command::Start;
use crate::mix::groups::{GroupTree, MASTER_GROUP};
use crate::mix::voice::{ActiveVoice, Environment};

/// The voice's group. After a move it crossfades from the old one, whose volume and effects differ.
pub(super) struct Membership {
    pub group: usize,
    share: Ramp,
    old_group: usize,
    old_share: Ramp,
}

impl Membership {
    pub(super) fn new(group: usize) -> Self {
        Self { group, share: Ramp::steady(1.0), old_group: group, old_share: Ramp::steady(0.0) }
    }

    fn move_to(&mut self, group: usize, now: u64, frames: u64) {
        // Of two moves in quick succession, it is the louder group that must fade out.
        if self.share.at(now) >= self.old_share.at(now) {
            self.old_group = self.group;
        }
        self.group = group;
        self.share = Ramp::new(0.0, 1.0, frames, now + frames);
        self.old_share = Ramp::new(1.0, 0.0, frames, now + frames);
    }

    /// The groups that the voice sounds in from frame `now`, each with its gain.
    pub(super) fn shares(&self, now: u64) -> impl Iterator<Item = (usize, &Ramp)> {
        let old = (now < self.old_share.end).then_some((self.old_group, &self.old_share));
        [(self.group, &self.share)].into_iter().chain(old)
    }

    pub(super) fn silent_from(&self, groups: &GroupTree) -> Option<u64> {
        Some(groups.silent_from(self.group)?.max(self.old_share.end))
    }
}

impl ActiveVoice {
    pub(super) fn move_to_group(&mut self, group: usize, env: &Environment) {
        let [old, new] =
            [self.membership.group, group].map(|it| env.groups.nodes[it].clock.at(env.now));
        self.membership.move_to(group, env.now, self.declick_frames(env.now));
        if let Some(Start::InGroup { group_frame, .. }) = self.life.start() {
            self.schedule_in_group(new.saturating_add(group_frame.saturating_sub(old)), env);
        }
        self.follow_group(env);
    }

    /// `group` is gone, and its index is about to be reused. If the voice is still fading out of it,
    /// it goes on in the master at the same level.
    pub(in crate::mix) fn forget_group(&mut self, group: usize, env: &Environment) {
        let Membership { old_group, old_share, .. } = &mut self.membership;
        if env.now < old_share.end && env.groups.is_within(*old_group, group) {
            let gain = old_share.at(env.now) * env.groups.gain_below_master(*old_group, env.now);
            *old_share = Ramp::new(gain, 0.0, old_share.end - env.now, old_share.end);
            *old_group = MASTER_GROUP;
        }
    }

    /// Takes any change in the group's pause and pitch.
    #[inline]
    pub(super) fn follow_group(&mut self, env: &Environment) {
        let node = &env.groups.nodes[self.membership.group];
        if self.life.is_group_paused != node.clock.halt.is_some() {
            self.wake(env.now);
            self.life.is_group_paused = node.clock.halt.is_some();
            self.update_pause(env.now);
            if let Some(Start::InGroup { group_frame, .. }) = self.life.start() {
                self.schedule_in_group(group_frame, env);
            }
        }
        if self.pitch.of_group != node.total_pitch {
            self.wake(env.now);
            self.pitch.of_group = node.total_pitch;
            self.update_pitch(env.now);
        }
    }

    /// Starts on `group_frame` of the group's clock, or at once if that has passed.
    pub(super) fn schedule_in_group(&mut self, group_frame: u64, env: &Environment) {
        let clock = env.groups.nodes[self.membership.group].clock;
        self.life.wait_for(match group_frame < clock.at(env.now) {
            true => Start::WhenReady,
            false => Start::InGroup { group_frame, frame: clock.engine_frame(group_frame) },
        });
    }

    /// For a voice that joins while its group fades out for a pause: it fades with the others, so
    /// that it stays in step with the group's clock if it begins during the fade.
    pub(super) fn join_pause_ramp(&mut self, env: &Environment) {
        if let Some(halt) = env.groups.nodes[self.membership.group].clock.halt
            && matches!(self.life.start(), Some(Start::InGroup { .. }))
            && !self.life.is_paused
            && !self.pitch.is_zero()
        {
            self.gains.pause = Ramp::new(1.0, 0.0, DECLICK_FRAMES, halt);
        }
    }
}
