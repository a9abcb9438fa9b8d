//! Adds a voice's channels to the speakers, each stem at its own gain.

use std::sync::atomic::Ordering::Relaxed;

use crate::base::planes::Planes;
use crate::dsp::level::peak;
use crate::dsp::ramp::{BlockGain, FrameSpan, Ramp};
use crate::dsp::simd::vectorised;
use crate::mix::routing::{ChannelRole, Placement, RoleKind};
use crate::mix::speakers::Speakers;
use crate::mix::status::VoiceStatus;

struct ChannelRoutes {
    role: ChannelRole,
    /// Each output channel that it may reach, with its gain there.
    routes: Box<[(usize, Ramp)]>,
}

pub(crate) struct Panner {
    pub(super) stem_gains: Box<[Ramp]>,
    channels: Box<[ChannelRoutes]>,
    pub(super) speakers: Speakers,
}

impl Panner {
    /// The panner is silent until its first [`update`](Self::update).
    pub(crate) fn new(
        roles: Vec<ChannelRole>,
        stem_gains: impl Iterator<Item = f32>,
        speakers: Speakers,
    ) -> Self {
        let channel = |role: ChannelRole| {
            let routes = match role.kind {
                RoleKind::Raw => [(role.channel, Ramp::steady(1.0))].into(),
                _ => (0..speakers.channels()).map(|output| (output, Ramp::steady(0.0))).collect(),
            };
            ChannelRoutes { role, routes }
        };
        let stem_gains = stem_gains.map(Ramp::steady).collect();
        Self { stem_gains, channels: roles.into_iter().map(channel).collect(), speakers }
    }

    /// Ramps every route, over `frames`, to the gain that `placement` gives it.
    pub(super) fn update(&mut self, placement: Placement, now: u64, frames: u64) {
        for channel in self.channels.iter_mut().filter(|channel| channel.role.kind != RoleKind::Raw)
        {
            let gains = placement.speaker_gains(&channel.role, self.speakers);
            for ((_, ramp), gain) in channel.routes.iter_mut().zip(gains) {
                ramp.retarget(gain, now, frames);
            }
        }
    }

    /// The frame from which no channel reaches any speaker, if that is coming.
    pub(super) fn silent_from(&self) -> Option<u64> {
        self.channels.iter().try_fold(0, |latest: u64, ChannelRoutes { role, routes }| {
            let by_routes =
                routes.iter().try_fold(0, |at: u64, it| Some(at.max(it.1.silent_from()?)));
            let by_stem = self.stem_gains[role.stem].silent_from();
            Some(latest.max(by_routes.into_iter().chain(by_stem).min()?))
        })
    }

    /// Each channel, and whether its stem is silent from frame `now` on.
    pub(super) fn muted_channels(&self, now: u64) -> impl Iterator<Item = (usize, bool)> + Clone {
        let is_muted = move |stem: &Ramp| stem.silent_from().is_some_and(|frame| frame <= now);
        self.channels
            .iter()
            .map(move |it| (it.role.channel, is_muted(&self.stem_gains[it.role.stem])))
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
                    if stem.is_silent(span) {
                        continue;
                    }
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
