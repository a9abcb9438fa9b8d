//! When a voice is virtual, and when a stem is muted. Neither is decoded.
//!
//! A voice that is silent by its gains gives the very samples, when it is heard again, that it
//! would have given had it been decoded all along. A voice that has lost its place among the real
//! ones ramps out and in.

use crate::mix::DECLICK_FRAMES;
use crate::mix::command::Start;
use crate::mix::controls::GainTarget;
use crate::mix::groups::GroupTree;
use crate::mix::ranking::{Claim, level_of};
use crate::mix::voice::{ActiveVoice, Environment};

impl ActiveVoice {
    /// The frame from which nothing of the voice is heard or metered, if that is coming.
    pub(super) fn silent_from(&self, groups: &GroupTree) -> Option<u64> {
        let gains = &self.gains;
        let by_gain = [
            gains.volume.silent_from(),
            gains.unmuted.silent_from(),
            self.membership.silent_from(groups),
            self.panner.silent_from(),
        ];
        // The meters come before those gains.
        let by_gain = by_gain.into_iter().flatten().filter(|_| !self.is_metered);
        by_gain.chain(gains.place.silent_from()).min()
    }

    #[inline]
    pub(super) fn is_silent(&self, now: u64, groups: &GroupTree) -> bool {
        !self.gains.has_place(now) || self.silent_from(groups).is_some_and(|frame| frame <= now)
    }

    /// The next frame after `now` on which a stem falls silent.
    pub(super) fn next_stem_mute(&self, now: u64) -> Option<u64> {
        let frames = self.panner.stem_gains.iter().filter_map(|gain| gain.silent_from());
        frames.filter(|&frame| frame > now).min()
    }

    pub(super) fn mute_silent_stems(&mut self, now: u64) {
        if self.loading.can_skip {
            self.input.set_muted(self.panner.muted_channels(now));
        }
    }

    /// Gives the voice a place among the real ones, or takes it away.
    pub(in crate::mix) fn set_has_place(&mut self, has_place: bool, env: &Environment) {
        let had_place = self.gains.has_place(env.now);
        self.gains.place.retarget(has_place.into(), env.now, self.declick_frames(env.now));
        if !had_place {
            self.update_pan(env, 0);
        }
    }

    #[inline]
    pub(in crate::mix) fn claim(&self, now: u64) -> Claim {
        let claim = self.sleep.claim.clone().unwrap_or_else(|| self.own_claim(now));
        Claim { level: claim.level * self.spatial.distance_gain, ..claim }
    }

    /// The claim without the gain by distance, which alone can change while the voice is asleep.
    pub(super) fn own_claim(&self, now: u64) -> Claim {
        // Voices are ranked before a fade that is due on the same frame begins.
        let level = |target, gain| level_of(gain, now).max(self.gains.due_gain(target, now));
        let stems = self.panner.stem_gains.iter().enumerate();
        let loudest_stem =
            stems.map(|(stem, gain)| level(GainTarget::Stem(stem), gain)).fold(0.0, f32::max);
        let volume = level(GainTarget::Volume, &self.gains.volume) * self.gains.unmuted.to;
        let start = match self.life.start() {
            _ if self.gains.pause.to == 0.0 => u64::MAX,
            None | Some(Start::WhenReady) => 0,
            Some(_) => self.life.start_frame().unwrap_or(u64::MAX),
        };
        let end = self.life.stop_frame().map_or(u64::MAX, |it| it.saturating_sub(DECLICK_FRAMES));
        let changes = self.gains.scheduled_frames().chain([start]).filter(|&frame| frame > now);
        Claim {
            priority: self.priority,
            level: volume * loudest_stem,
            group: self.membership.group,
            frames: start..end,
            next_change: changes.min().unwrap_or(u64::MAX),
        }
    }
}
