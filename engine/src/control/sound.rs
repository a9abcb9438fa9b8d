//! One track, or several in lockstep, ready to be played any number of times at once.

use std::fmt;
use std::sync::Arc;

use super::{Position, valid};
use crate::format::{Content, Description, Voicing, limits};
use crate::mix::MAX_CHANNELS;
use crate::sequence::{self, Song};
use crate::stream::{Course, Material, Track};
use crate::{Error, LoopMode, LoopPoints, Result, Timestamp, TrackInfo, Warning};

/// A sequence is run from its beginning to reach a place in it, so the place has a limit.
const MAX_SEQUENCE_SEEK_HOURS: u64 = 2;
/// What errors call a [`Position::Sample`].
pub(super) const PLACE_ASKED_FOR: &str = "the place asked for";

/// One opened track.
pub(super) struct Layer {
    pub bank_id: u64,
    pub info: TrackInfo,
    pub voicing: Voicing,
    warnings: Vec<Warning>,
    material: Material,
}

impl Layer {
    pub(super) fn open(description: Description, bank_id: u64, in_memory: bool) -> Result<Self> {
        let Description { info, content, voicing, warnings } = description;
        let material = match content {
            Content::Samples(storage) => {
                Material::Tracks([Track::open(&storage, info.index, in_memory)?].into())
            }
            Content::Sequence(data) => Material::Song(Song::load(&data)?.into()),
        };
        Ok(Self { bank_id, info, voicing, warnings, material })
    }

    pub(super) fn channels(&self) -> usize {
        self.material.tracks().first().map_or(2, |track| track.audio.channels)
    }

    fn rate(&self) -> u32 {
        self.material.tracks().first().map_or(sequence::RATE_HZ, |track| track.audio.rate)
    }
}

/// Something to play. Clones share it, and all its voices share its bytes.
#[derive(Clone)]
pub struct Sound {
    pub(super) layers: Arc<[Arc<Layer>]>,
    pub(super) material: Material,
    pub(super) startpoints: Arc<[u64]>,
}

impl Sound {
    pub(super) fn single(layer: Arc<Layer>) -> Self {
        let startpoints = layer.info.startpoints.iter().map(|point| point.sample).collect();
        Self { material: layer.material.clone(), layers: [layer].into(), startpoints }
    }

    /// A track that belongs to no bank.
    pub(crate) fn described(description: Description) -> Result<Self> {
        Ok(Self::single(Layer::open(description, 0, false)?.into()))
    }

    /// Sounds that play in lockstep as one voice, their stems counted through in this order. The
    /// first gives the length, the loop and the startpoints. All must have the same rate.
    pub fn layered(sounds: &[Sound]) -> Result<Self> {
        let first = match sounds {
            [] => return Err(Error::invalid("there is no sound to layer")),
            [only] => return Ok(only.clone()),
            [first, ..] => first,
        };
        let layers: Arc<[Arc<Layer>]> =
            sounds.iter().flat_map(|sound| sound.layers.iter().cloned()).collect();
        for layer in layers.iter() {
            let (index, rate) = (layer.info.index, layer.rate());
            if let Material::Song(_) = layer.material {
                return Err(Error::invalid(format!(
                    "track {index} is a sequence, which cannot be layered"
                )));
            }
            if rate != first.rate() {
                return Err(Error::invalid(format!(
                    "track {index} is at {rate} Hz and track {} at {} Hz, so they cannot play in lockstep",
                    first.info().index,
                    first.rate()
                )));
            }
        }
        let tracks =
            layers.iter().flat_map(|layer| layer.material.tracks().iter().cloned()).collect();
        let sound = Self {
            layers,
            material: Material::Tracks(tracks),
            startpoints: Arc::clone(&first.startpoints),
        };
        limits::require(
            "the number of layered channels",
            sound.channels() as u64,
            1..=MAX_CHANNELS as u64,
        )?;
        Ok(sound)
    }

    /// What the bank says of its first track.
    pub fn info(&self) -> &TrackInfo {
        &self.layers[0].info
    }

    /// What the bank says of each of its tracks.
    pub fn tracks(&self) -> impl Iterator<Item = &TrackInfo> {
        self.layers.iter().map(|layer| &layer.info)
    }

    /// Samples per second.
    pub fn rate(&self) -> u32 {
        self.layers[0].rate()
    }

    /// The channels of all its tracks.
    pub fn channels(&self) -> usize {
        self.layers.iter().map(|layer| layer.channels()).sum()
    }

    /// The length that will play, which is less than the bank says if the data ends early. That may
    /// come to light only on the way: see [`scan`](Self::scan). A sequence has none.
    pub fn samples(&self) -> Option<u64> {
        self.material.samples()
    }

    /// The loop as it will play, after clamping. A sequence has none.
    pub fn loop_points(&self) -> Option<LoopPoints> {
        Some(self.info().audio?.loop_points.clamped(self.samples()?))
    }

    /// The builder's mistakes that have been met so far, each with the index of its track.
    pub fn warnings(&self) -> Vec<(usize, Warning)> {
        let of_layer = |layer: &Layer| {
            let found = layer.material.tracks().iter().flat_map(Track::warnings);
            layer
                .warnings
                .iter()
                .cloned()
                .chain(found)
                .map(|warning| (layer.info.index, warning))
                .collect::<Vec<_>>()
        };
        self.layers.iter().flat_map(|layer| of_layer(layer)).collect()
    }

    /// Walks every MPEG frame, which waits for the disk. After it the length is final, and so are
    /// the warnings, but for damage that only decoding shows.
    pub fn scan(&self) -> Result<()> {
        Ok(self.material.tracks().iter().try_for_each(Track::scan)?)
    }

    pub(crate) fn sequence(&self) -> Option<&Arc<Song>> {
        match &self.material {
            Material::Song(song) => Some(song),
            Material::Tracks(_) => None,
        }
    }

    /// What errors call it.
    pub(super) fn title(&self) -> String {
        format!("track {}", self.info().index)
    }

    /// Its course with its own loop, or with the caller's.
    pub(super) fn course(&self, loop_points: Option<LoopPoints>) -> Result<Course> {
        let (Some(audio), Some(samples)) = (self.info().audio, self.samples()) else {
            let endless = Course {
                samples: u64::MAX,
                loop_points: LoopPoints::new(0, 0),
                is_ping_pong: false,
            };
            return loop_points.map_or(Ok(endless), |_| Err(self.has_own_loop()));
        };
        // FMOD ignores the bit in MPEG, which cannot be decoded backwards.
        let is_ping_pong = self.info().loop_mode == LoopMode::PingPong && !self.has_mpeg();
        Ok(Course { samples, loop_points: loop_points.unwrap_or(audio.loop_points), is_ping_pong })
    }

    pub(super) fn has_own_loop(&self) -> Error {
        Error::invalid(format!(
            "{} is a sequence, whose own commands say where it loops",
            self.title()
        ))
    }

    pub(super) fn has_mpeg(&self) -> bool {
        self.material.tracks().iter().any(|track| track.audio.codec.is_mpeg())
    }

    /// The sample that `position` names, if it is there.
    pub(super) fn sample_at(&self, position: Position) -> Result<u64> {
        let (sample, what) = match position {
            Position::Sample(sample) => (sample, PLACE_ASKED_FOR.into()),
            Position::Startpoint(index) => {
                valid::index(&self.title(), "startpoint", index, self.startpoints.len())?;
                (self.startpoints[index], format!("startpoint {index}"))
            }
        };
        match self.samples() {
            Some(samples) if sample >= samples && sample > 0 => {
                Err(self.past_the_end(&what, sample, samples))
            }
            None if sample > MAX_SEQUENCE_SEEK_HOURS * 3600 * u64::from(self.rate()) => {
                Err(Error::invalid(format!(
                    "{what} is at {}, but a seek in a sequence reaches only {MAX_SEQUENCE_SEEK_HOURS} hours",
                    Timestamp::new(sample, self.rate())
                )))
            }
            _ => Ok(sample),
        }
    }

    /// Says that `what`, which is at `sample`, lies beyond the `samples` that there are.
    pub(super) fn past_the_end(&self, what: &str, sample: u64, samples: u64) -> Error {
        let time = |sample| Timestamp::new(sample, self.rate());
        let is_cut_off = self.warnings().iter().any(|(track, warning)| {
            *track == self.info().index && matches!(warning, Warning::Truncated { .. })
        });
        Error::invalid(format!(
            "{what} is at {} (sample {sample}), past the end of {}, which is {} long ({samples} samples){}",
            time(sample),
            self.title(),
            time(samples),
            if is_cut_off { " because the file is cut off" } else { "" }
        ))
    }

    pub(super) fn require_variable(&self, index: u8) -> Result<()> {
        valid::index(
            &self.title(),
            "variable",
            index.into(),
            self.sequence().map_or(0, |_| sequence::VARIABLES),
        )
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sound")
            .field(&self.tracks().map(|track| &track.name).collect::<Vec<_>>())
            .finish()
    }
}
