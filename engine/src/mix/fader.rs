//! Adds a voice's channels to the speakers, each stem at its own gain.

use std::sync::atomic::Ordering::Relaxed;

use super::ramp::{Curve, Ramp, Span};
use super::{Listener, Placement, Role, RoleKind, Speakers, VoiceStatus};
use crate::simd::widest;
use crate::stream::Planes;

struct Strip {
    role: Role,
    /// Each output channel that it may reach, with its gain there.
    routes: Box<[(usize, Ramp)]>,
}

pub(crate) struct Fader {
    pub(super) placement: Placement,
    pub(super) stems: Box<[Ramp]>,
    strips: Box<[Strip]>,
    speakers: Speakers,
}

impl Fader {
    /// It is silent until it is first [placed](Self::place).
    pub(crate) fn new(
        roles: Vec<Role>,
        stem_gains: &[f32],
        placement: Placement,
        speakers: Speakers,
    ) -> Self {
        let strip = |role: Role| {
            let routes = match role.kind {
                RoleKind::Raw => [(role.channel, Ramp::steady(1.0))].into(),
                _ => (0..speakers.channels()).map(|output| (output, Ramp::steady(0.0))).collect(),
            };
            Strip { role, routes }
        };
        let stems = stem_gains.iter().copied().map(Ramp::steady).collect();
        Self { placement, stems, strips: roles.into_iter().map(strip).collect(), speakers }
    }

    /// Moves every channel to where the placement now puts it.
    pub(super) fn place(&mut self, listener: &Listener, now: u64, frames: u64) {
        for strip in self.strips.iter_mut().filter(|strip| strip.role.kind != RoleKind::Raw) {
            let spread = self.placement.spread(&strip.role, listener, self.speakers);
            for ((_, ramp), gain) in strip.routes.iter_mut().zip(spread) {
                ramp.aim(gain, now, frames);
            }
        }
    }

    pub(super) fn mix(&self, input: &Planes, voice_gain: &Curve, span: Span, bus: &mut Planes) {
        widest(
            #[inline(always)]
            || {
                for Strip { role, routes } in &self.strips {
                    let stem = &self.stems[role.stem];
                    for (output, route) in routes.iter().filter(|(_, route)| !route.is_silent(span))
                    {
                        let mut gain = match voice_gain {
                            &Curve::Steady(gain) => Curve::Steady(gain),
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

    pub(super) fn meter(&self, input: &Planes, now: u64, status: &VoiceStatus) {
        for Strip { role, .. } in &self.strips {
            let level = peak(input.channel(role.channel)) * self.stems[role.stem].at(now);
            status.stem_peak_bits[role.stem].fetch_max(level.abs().to_bits(), Relaxed);
        }
    }
}

/// The largest magnitude. Positive floats order as their bits do, and integers vectorise.
pub(super) fn peak(samples: &[f32]) -> f32 {
    widest(
        #[inline(always)]
        || f32::from_bits(samples.iter().fold(0, |peak, sample| peak.max(sample.abs().to_bits()))),
    )
}
