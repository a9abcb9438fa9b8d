//! Choosing a sound from a bank, describing it and drawing it.

use fsbplay_engine::check::picture::{self, Timeline};
use fsbplay_engine::check::{CloseUp, StemReport, measure_stems};
use fsbplay_engine::{Bank, Layout, LoopMode, Looping, Play, Printable, Sound, TrackKind};
use serde::{Deserialize, Serialize};

use crate::bank::TrackJson;
use crate::failure::Outcome;
use crate::host;

/// The tracks to play together, and what their channels mean.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SoundChoice {
    tracks: Option<Vec<TrackChoice>>,
    layout: Option<LayoutName>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "a track is an index or a name")]
pub enum TrackChoice {
    Index(usize),
    Name(String),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum LayoutName {
    Surround,
    Protools,
    Stems,
    MonoStems,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SoundJson {
    tracks: Vec<TrackJson>,
    rate: u32,
    samples: Option<u64>,
    loop_points: Option<LoopJson>,
    loops: bool,
    can_loop: bool,
    startpoints: Vec<StartpointJson>,
    stems: Vec<StemJson>,
    fmod_refusal: Option<&'static str>,
}

#[derive(Serialize)]
struct LoopJson {
    start: u64,
    end: u64,
}

#[derive(Serialize)]
struct StartpointJson {
    name: String,
    sample: u64,
}

#[derive(Serialize)]
struct StemJson {
    track: usize,
    channels: usize,
    label: String,
}

#[derive(Serialize)]
pub struct PicturesJson {
    style: &'static str,
    stems: Vec<StemPicturesJson>,
}

#[derive(Serialize)]
struct StemPicturesJson {
    peak: Option<f32>,
    waveform: Option<String>,
    seam: Vec<CloseUpJson>,
}

#[derive(Serialize)]
struct CloseUpJson {
    /// The samples on each side of the wrap.
    side: usize,
    svg: String,
}

impl TrackChoice {
    pub fn index(&self, bank: &Bank) -> Outcome<usize> {
        match self {
            Self::Index(index) => Ok(*index),
            Self::Name(name) => Ok(bank.find(name)?),
        }
    }
}

impl SoundChoice {
    pub fn open(&self, bank: &Bank) -> Outcome<Sound> {
        let Some(tracks) = &self.tracks else { return Ok(bank.game_sound()?) };
        let layers = tracks.iter().map(|track| Ok(bank.sound(track.index(bank)?)?));
        Ok(Sound::layered(&layers.collect::<Outcome<Vec<_>>>()?)?)
    }

    /// The game's settings for `sound`, with the chosen layout.
    pub fn play(&self, sound: &Sound) -> Play {
        self.layout.map(Layout::from).into_iter().fold(Play::as_game(sound), Play::layout)
    }

    pub fn describe(&self, bank: &Bank) -> Outcome<SoundJson> {
        let sound = self.open(bank)?;
        let (stems, info) = (self.play(&sound).stems(&sound)?, sound.info());
        // A `.mus` file that cannot be read is a finding of the check.
        let settings = bank.music_settings().and_then(|(_, settings)| settings.ok());
        let mut labels = settings.into_iter().flat_map(|it| it.stem_labels(bank, &stems));
        let stems = stems.iter().map(|stem| StemJson {
            track: stem.track,
            channels: stem.channels.len(),
            label: Printable(&labels.next().unwrap_or_default()).to_string(),
        });
        let startpoints = info.startpoints.iter().map(|point| StartpointJson {
            name: Printable(&point.name).to_string(),
            sample: point.sample,
        });
        Ok(SoundJson {
            samples: samples_in_one_pass(&sound)?,
            tracks: sound.tracks().map(TrackJson::from).collect(),
            rate: sound.rate(),
            loop_points: sound.loop_points().map(|it| LoopJson { start: it.start, end: it.end }),
            loops: sound.game_choices().loops,
            can_loop: info.kind != TrackKind::Sequence || info.loop_mode != LoopMode::Off,
            startpoints: startpoints.collect(),
            stems: stems.collect(),
            fmod_refusal: sound.fmod_refusal(),
        })
    }

    pub fn draw(&self, bank: &Bank) -> Outcome<PicturesJson> {
        let sound = self.open(bank)?;
        let stems =
            measure_stems(&sound, &self.play(&sound).stems(&sound)?, host::report_progress)?;
        let timeline = samples_in_one_pass(&sound)?.map(|samples| Timeline {
            samples,
            rate: sound.rate(),
            loop_points: sound.loop_points(),
            startpoints: &sound.info().startpoints,
        });
        let close_ups = |it: &CloseUp| {
            [it.wrap, picture::zoom_side(it, sound.rate())]
                .map(|side| CloseUpJson { side, svg: picture::close_up(it, side) })
        };
        let pictures = |stem: &StemReport| StemPicturesJson {
            peak: stem.peak,
            waveform: timeline.map(|timeline| picture::waveform(&stem.waveform, timeline)),
            seam: stem.close_up.iter().flat_map(close_ups).collect(),
        };
        Ok(PicturesJson { style: picture::STYLE, stems: stems.iter().map(pictures).collect() })
    }
}

/// `None` for a sequence that never ends.
fn samples_in_one_pass(sound: &Sound) -> Outcome<Option<u64>> {
    sound.scan()?;
    Ok(Play::new().raw().looping(Looping::Off).output_frames(sound, sound.rate())?)
}

impl From<LayoutName> for Layout {
    fn from(name: LayoutName) -> Self {
        match name {
            LayoutName::Surround => Self::Surround,
            LayoutName::Protools => Self::ProTools,
            LayoutName::Stems => Self::Stems,
            LayoutName::MonoStems => Self::MonoStems,
        }
    }
}
