//! How a sound's channels make up its stems.

use crate::base::error::{Error, InvalidKind, Result};
use crate::control::play::{LayoutChoice, Play};
use crate::format::description::StemSpec;
use crate::format::info::Layout;
use crate::mix::routing::{ChannelRole, RoleKind};
use crate::mix::speakers::Speaker;
use crate::sound::handle::Sound;
use crate::sound::open_track::OpenTrack;

/// A part of a sound that has a gain of its own.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stem {
    /// The index of the track that it is in.
    pub track: usize,
    /// Its channels, counted through the sound's tracks.
    pub channels: Vec<usize>,
}

impl Play {
    /// The stems that `sound` has under these settings. A mono, stereo or surround track is one.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a track has too many channels for surround, or not the 6 of Pro Tools
    /// order.
    pub fn stems(&self, sound: &Sound) -> Result<Vec<Stem>> {
        let mut stems = Vec::new();
        for (layer, first_channel) in with_first_channels(sound) {
            stems.extend(self.parts(layer)?.into_iter().map(|part| Stem {
                track: layer.info.index,
                channels: part.channels.iter().map(|channel| first_channel + channel).collect(),
            }));
        }
        Ok(stems)
    }

    /// The role of each audible channel. `voice_volume` is applied to the voice as a whole, so each
    /// track's own volume is divided by it.
    pub(super) fn roles(&self, sound: &Sound, voice_volume: f32) -> Result<Vec<ChannelRole>> {
        let (mut roles, mut first_stem) = (Vec::new(), 0);
        for (layer, first_channel) in with_first_channels(sound) {
            let parts = self.parts(layer)?;
            let has_own_volume = self.volume.is_none() && voice_volume > 0.0;
            let volume = if has_own_volume { layer.info.volume / voice_volume } else { 1.0 };
            let role = |channel, stem, kind, part: &StemSpec| ChannelRole {
                channel: first_channel + channel,
                stem: first_stem + stem,
                kind,
                volume: volume * part.volume,
                track_pan: layer.info.pan,
                stem_pan: part.pan,
                pan_law: layer.voicing.pan_law,
            };
            if self.is_raw {
                let stem_of = |channel| {
                    parts.iter().position(|part| part.channels.contains(&channel)).unwrap_or(0)
                };
                roles.extend(
                    (0..layer.data.channels())
                        .map(|channel| role(channel, stem_of(channel), RoleKind::Raw, &parts[0])),
                );
            } else {
                for (stem, part) in parts.iter().enumerate() {
                    let kind = |place| kind_of(place, part.channels.len(), self.layout_of(layer));
                    roles.extend(
                        part.channels
                            .iter()
                            .enumerate()
                            .map(|(place, &channel)| role(channel, stem, kind(place), part)),
                    );
                }
            }
            first_stem += parts.len();
        }
        Ok(roles)
    }

    fn layout_of(&self, layer: &OpenTrack) -> Layout {
        match self.layout {
            LayoutChoice::Bank => layer.info.layout,
            LayoutChoice::Game => layer.game.layout,
            LayoutChoice::Given(layout) => layout,
        }
    }

    /// One track's stems. There is always at least one.
    fn parts(&self, layer: &OpenTrack) -> Result<Vec<StemSpec>> {
        let (channels, layout) = (layer.data.channels(), self.layout_of(layer));
        if !layer.voicing.stems.is_empty() && (channels <= 2 || layout == Layout::Stems) {
            return Ok(layer.voicing.stems.clone());
        }
        let refusal = |limit| {
            let track = layer.info.index;
            Error::invalid(
                InvalidKind::Channels,
                format!(
                    "track {track} has {channels} channels and {limit}, so play it as stems or raw"
                ),
            )
        };
        let width = match layout {
            _ if channels <= 2 => channels,
            Layout::Stems => 2,
            Layout::MonoStems => 1,
            Layout::ProTools if channels != 6 && !self.is_raw => {
                return Err(refusal("Pro Tools order is for 6"));
            }
            _ if channels > 8 && !self.is_raw => return Err(refusal("surround has at most 8")),
            _ => channels,
        };
        let part = |first: usize| StemSpec {
            channels: (first..channels.min(first + width)).collect(),
            volume: 1.0,
            pan: 0.0,
        };
        Ok((0..channels).step_by(width).map(part).collect())
    }
}

fn with_first_channels(sound: &Sound) -> impl Iterator<Item = (&OpenTrack, usize)> {
    sound.tracks.iter().scan(0, |next, layer| {
        Some((&**layer, std::mem::replace(next, *next + layer.data.channels())))
    })
}

/// The role of the channel at index `place` in a stem of `width` channels.
fn kind_of(place: usize, width: usize, layout: Layout) -> RoleKind {
    match width {
        1 => RoleKind::Mono,
        2 => RoleKind::Stereo(place),
        _ if layout == Layout::ProTools => RoleKind::Surround(Speaker::PRO_TOOLS[place]),
        _ => RoleKind::Surround(Speaker::stored_order(width)[place]),
    }
}
