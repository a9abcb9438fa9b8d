//! How a sound is to be played.

use fsbplay_engine::{Looping, Play, Position, Resampler, Sound, Speakers, Streaming};
use serde::Deserialize;

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PlayOptions {
    pub from: Option<Place>,
    pub loops: Option<Loops>,
    #[serde(default)]
    pub streaming: StreamingName,
    pub resampler: Option<ResamplerName>,
    pub volume: Option<f32>,
    pub pan: Option<f32>,
    pub pitch: Option<f32>,
    #[serde(default)]
    pub stem_gains: Vec<f32>,
    pub frames: Option<u64>,
    /// Whether a voice begins by repeating its loop's seam.
    #[serde(default)]
    pub seam: bool,
    #[serde(default)]
    pub raw: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    Sample(u64),
    Startpoint(usize),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "`loops` is true, false or a number of passes")]
pub enum Loops {
    Forever(bool),
    Passes(u32),
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StreamingName {
    #[default]
    Exact,
    Fmod,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ResamplerName {
    Sinc,
    Linear,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SpeakersName {
    Mono,
    Stereo,
    Quad,
    #[serde(rename = "5.1")]
    Surround51,
    #[serde(rename = "7.1")]
    Surround71,
}

impl PlayOptions {
    /// `play` with these options. Streaming as FMOD does also resamples as FMOD does.
    pub fn apply(&self, sound: &Sound, play: Play) -> Play {
        let (streaming, usual) = match (self.streaming, sound.fmod_refusal()) {
            (StreamingName::Fmod, None) => (Streaming::Fmod, Resampler::Linear),
            _ => (Streaming::Exact, Resampler::Sinc),
        };
        let resampler = self.resampler.map_or(usual, Resampler::from);
        let mut play = play.streaming(streaming).resampler(resampler).stem_gains(&self.stem_gains);
        play = match self.from {
            Some(Place::Sample(sample)) => play.seek(sample),
            Some(Place::Startpoint(index)) => play.startpoint(index),
            None => play,
        };
        play = self.loops.map(Looping::from).into_iter().fold(play, Play::looping);
        play = self.volume.into_iter().fold(play, Play::volume);
        play = self.pan.into_iter().fold(play, Play::pan);
        play = self.pitch.into_iter().fold(play, Play::pitch);
        play = self.frames.into_iter().fold(play, Play::duration);
        if self.raw { play.raw() } else { play }
    }

    /// As [`apply`](Self::apply), but the sound loops only if the options say so.
    pub fn for_file(&self, sound: &Sound, play: Play) -> Play {
        self.apply(sound, play.looping(Looping::Off))
    }
}

impl From<Place> for Position {
    fn from(place: Place) -> Self {
        match place {
            Place::Sample(sample) => Self::Sample(sample),
            Place::Startpoint(index) => Self::Startpoint(index),
        }
    }
}

impl From<Loops> for Looping {
    fn from(loops: Loops) -> Self {
        match loops {
            Loops::Forever(true) => Self::Forever,
            Loops::Forever(false) => Self::Off,
            Loops::Passes(passes) => Self::Passes(passes),
        }
    }
}

impl From<ResamplerName> for Resampler {
    fn from(name: ResamplerName) -> Self {
        match name {
            ResamplerName::Sinc => Self::Sinc,
            ResamplerName::Linear => Self::Linear,
        }
    }
}

impl From<SpeakersName> for Speakers {
    fn from(name: SpeakersName) -> Self {
        match name {
            SpeakersName::Mono => Self::Mono,
            SpeakersName::Stereo => Self::Stereo,
            SpeakersName::Quad => Self::Quad,
            SpeakersName::Surround51 => Self::Surround51,
            SpeakersName::Surround71 => Self::Surround71,
        }
    }
}
