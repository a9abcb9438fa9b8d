//! A coasting voice with no place among the real ones is *parked*: the little of it that a move in
//! 3D changes is copied into the list of voices. So thousands can move without a cache miss each.

use crate::mix::latest::Stamp;
use crate::mix::packed::Packed;
use crate::mix::ranking::Claim;
use crate::mix::voice::reporter::Reporter;
use crate::mix::voice::settings::Spatial;
use crate::mix::voice::sleep::Coast;
use crate::mix::voice::{ActiveVoice, Environment};

/// It holds no last reference, since its voice outlives it. So dropping it frees nothing.
pub(in crate::mix) struct Parked {
    cells: Packed,
    spatial: Spatial,
    doppler: f32,
    coast: Coast,
    reporter: Reporter,
    /// The claim's level without the gain by distance.
    own_level: f32,
    group_pitch: f32,
    is_group_paused: bool,
}

impl Parked {
    /// Takes any move up to `limit` into `claim`, and returns the frame to wake on. Returns `None`
    /// if something else has changed, which takes the whole voice.
    #[inline]
    pub(in crate::mix) fn take_move(
        &mut self,
        env: &Environment,
        limit: Stamp,
        claim: &mut Claim,
    ) -> Option<u64> {
        let group = &env.groups.nodes[claim.group];
        if self.cells.changes.is_waiting()
            || group.total_pitch != self.group_pitch
            || group.clock.halt.is_some() != self.is_group_paused
        {
            return None;
        }
        if self.spatial.take_motion(&self.cells, env, limit)
            && let Some(arrival) = self.spatial.arrive(env)
        {
            claim.level = self.own_level * arrival.gain;
            if std::mem::replace(&mut self.doppler, arrival.doppler) != arrival.doppler {
                self.coast.set_doppler(arrival.doppler, env.now, &mut self.reporter);
            }
        }
        Some(self.coast.wake_frame)
    }
}

impl ActiveVoice {
    /// Parks the voice if it can be. It must be [unparked](Self::unpark) before any other change.
    #[inline]
    pub(in crate::mix) fn park(&self, now: u64) -> Option<Parked> {
        // A streamed voice must tell its loader of each change of speed.
        let coast =
            self.sleep.coast.filter(|_| !self.gains.has_place(now) && !self.is_streamed())?;
        Some(Parked {
            cells: self.reporter.status.controls.packed.clone(),
            spatial: self.spatial,
            doppler: self.pitch.doppler,
            coast,
            reporter: self.reporter.clone(),
            own_level: self.sleep.claim.as_ref()?.level,
            group_pitch: self.pitch.of_group,
            is_group_paused: self.life.is_group_paused,
        })
    }

    pub(in crate::mix) fn unpark(&mut self, parked: Parked) {
        self.spatial = parked.spatial;
        self.pitch.doppler = parked.doppler;
        self.sleep.coast = Some(parked.coast);
        self.reporter = parked.reporter;
    }
}
