//! Which speakers each of a voice's channels goes to.

use std::f32::consts::FRAC_1_SQRT_2;

use crate::dsp::pan::{PanLaw, constant_power};
use crate::mix::speakers::{Speaker, SpeakerGains, Speakers};

/// One channel of a voice: its stem, its speaker and its own gains.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ChannelRole {
    pub channel: usize,
    pub stem: usize,
    pub kind: RoleKind,
    pub volume: f32,
    /// The track's own pan, which the voice's replaces.
    pub track_pan: f32,
    /// Added to the track's or the voice's pan.
    pub stem_pan: f32,
    pub pan_law: PanLaw,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RoleKind {
    Mono,
    /// 0 is the left of a stereo pair, and 1 the right.
    Stereo(usize),
    Surround(Speaker),
    /// Straight to the output channel of the same number.
    Raw,
}

/// Where a voice is heard.
#[derive(Debug, Clone, Copy)]
pub(super) enum Placement {
    /// At this pan, or else at each track's own.
    Panned(Option<f32>),
    /// As a point in 3D space, with these gains for every channel.
    Point(SpeakerGains),
}

impl Placement {
    pub(super) fn speaker_gains(&self, role: &ChannelRole, speakers: Speakers) -> SpeakerGains {
        let gains = match *self {
            Self::Point(gains) => gains,
            Self::Panned(pan) => {
                let pan = (pan.unwrap_or(role.track_pan) + role.stem_pan).clamp(-1.0, 1.0);
                panned(role, pan, speakers)
            }
        };
        gains.map(|gain| gain * role.volume)
    }
}

fn panned(role: &ChannelRole, pan: f32, speakers: Speakers) -> SpeakerGains {
    let [left, right] = match (role.kind, role.pan_law) {
        (RoleKind::Surround(speaker), _) => return speaker.fold(speakers),
        (RoleKind::Raw, _) => return [1.0; 8],
        (RoleKind::Mono, _) if speakers == Speakers::Mono => return [1.0; 8],
        (RoleKind::Mono, PanLaw::Fmod) => constant_power(pan),
        (RoleKind::Mono, PanLaw::Wii(wii)) => wii.mono(pan),
        (RoleKind::Stereo(0), PanLaw::Fmod) => [(1.0 - pan).min(1.0), 0.0],
        (RoleKind::Stereo(_), PanLaw::Fmod) => [0.0, (1.0 + pan).min(1.0)],
        (RoleKind::Stereo(side), PanLaw::Wii(wii)) => wii.stereo(pan)[side],
    };
    match speakers {
        Speakers::Mono => [(left + right) * FRAC_1_SQRT_2; 8],
        _ => [left, right, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    }
}
