//! Adds a voice's channels to the speakers, each stem at its own gain.

use std::sync::atomic::Ordering::Relaxed;

use crate::base::planes::Planes;
use crate::dsp::level::peak;
use crate::dsp::ramp::{BlockGain, FrameSpan, Ramp};
use crate::dsp::simd::vectorised;
use crate::mix::routing::{ChannelRole, Placement, RoleKind};
use crate::mix::space::Listener;
use crate::mix::speakers::Speakers;
use crate::mix::status::VoiceStatus;

struct ChannelRoutes {
    role: ChannelRole,
    /// Each output channel that it may reach, with its gain there.
    routes: Box<[(usize, Ramp)]>,
}

pub(crate) struct Panner {
    pub(super) placement: Placement,
    pub(super) stem_gains: Box<[Ramp]>,
    channels: Box<[ChannelRoutes]>,
    speakers: Speakers,
}

impl Panner {
    /// The panner is silent until its first [`update`](Self::update).
    pub(crate) fn new(
        roles: Vec<ChannelRole>,
        stem_gains: &[f32],
        placement: Placement,
        speakers: Speakers,
    ) -> Self {
        let channel = |role: ChannelRole| {
            let routes = match role.kind {
                RoleKind::Raw => [(role.channel, Ramp::steady(1.0))].into(),
                _ => (0..speakers.channels()).map(|output| (output, Ramp::steady(0.0))).collect(),
            };
            ChannelRoutes { role, routes }
        };
        let stem_gains = stem_gains.iter().copied().map(Ramp::steady).collect();
        Self { placement, stem_gains, channels: roles.into_iter().map(channel).collect(), speakers }
    }

    /// Ramps every route, over `frames`, to the gain that the placement gives it.
    pub(super) fn update(&mut self, listener: &Listener, now: u64, frames: u64) {
        for channel in self.channels.iter_mut().filter(|channel| channel.role.kind != RoleKind::Raw)
        {
            let gains = self.placement.speaker_gains(&channel.role, listener, self.speakers);
            for ((_, ramp), gain) in channel.routes.iter_mut().zip(gains) {
                ramp.retarget(gain, now, frames);
            }
        }
    }

    pub(super) fn mix(
        &self,
        input: &Planes,
        voice_gain: &BlockGain,
        span: FrameSpan,
        bus: &mut Planes,
    ) {
        vectorised(
            #[inline(always)]
            || {
                for ChannelRoutes { role, routes } in &self.channels {
                    let stem = &self.stem_gains[role.stem];
                    for (output, route) in routes.iter().filter(|(_, route)| !route.is_silent(span))
                    {
                        let mut gain = match voice_gain {
                            &BlockGain::Steady(gain) => BlockGain::Steady(gain),
                            moving => moving.clone(),
                        };
                        gain.multiply(stem, span);
                        gain.multiply(route, span);
                        gain.mix(input.channel(role.channel), bus.channel_mut(*output));
                    }
                }
            },
        );
    }

    /// Raises each stem's peak meter to the level of `input`.
    pub(super) fn meter(&self, input: &Planes, now: u64, status: &VoiceStatus) {
        for ChannelRoutes { role, .. } in &self.channels {
            let level = peak(input.channel(role.channel)) * self.stem_gains[role.stem].at(now);
            status.stem_peak_bits[role.stem].fetch_max(level.abs().to_bits(), Relaxed);
        }
    }
}
