//! Listens to the tracks that play together: most often one, and for LittleBigPlanet all of them.

mod looping;
mod peaks;

use crate::base::error::{Error, Result};
use crate::check::checker::Checker;
use crate::check::finding::Finding;
use crate::check::inspection::{Inspection, MeasuredTrack};
use crate::check::progress::GroupProgress;
use crate::check::report::{StemReport, TrackReport};
use crate::check::seam::SHORTEST_LOOP_SAMPLES;
use crate::check::sync::ComparedStem;
use crate::control::play::Play;
use crate::format::info::{Audio, Layout, LoopPoints};
use crate::sound::bank::Bank;
use crate::sound::handle::Sound;

/// What listening adds to a report.
#[derive(Default)]
pub(super) struct GroupReport {
    pub tracks: Vec<TrackReport>,
    pub findings: Vec<Finding>,
    pub compared: Vec<ComparedStem>,
    /// The track that gives the loop, its audio, and whether it loops.
    pub lead: Option<(usize, Audio, bool)>,
    pub has_followed_fmod: bool,
}

pub(super) struct LayerGroup<'a> {
    pub checker: &'a Checker,
    pub bank: &'a Bank,
    pub inspection: &'a Inspection,
    /// The first gives the loop.
    pub tracks: &'a [usize],
    /// The number of tracks that are given sources before these.
    pub rank: usize,
    pub choices: Choices,
    pub progress: GroupProgress<'a>,
}

/// What the caller says of how the game plays some tracks.
#[derive(Clone, Copy, Default)]
pub(super) struct Choices {
    /// Whether the caller chose the tracks, so that they play together whatever their lengths.
    pub is_picked: bool,
    /// Whether the bank's `.mus` file says that they play once.
    pub is_stinger: bool,
    pub layout: Option<Layout>,
    pub loop_points: Option<LoopPoints>,
}

/// A track that can be played.
struct Layer<'a> {
    measured: &'a MeasuredTrack,
    audio: Audio,
    sound: Sound,
    /// Its channels feed speakers, so they are not summed and may be silent.
    is_surround: bool,
    /// False for more channels than there are speakers, where nothing says what they mean.
    can_be_mixed: bool,
    /// Its place in [`GroupReport::tracks`].
    place: usize,
}

impl<'a> LayerGroup<'a> {
    pub(super) fn listen(&self) -> Result<GroupReport> {
        let mut group =
            GroupReport { tracks: Vec::with_capacity(self.tracks.len()), ..GroupReport::default() };
        let mut layers = Vec::new();
        for &track in self.tracks {
            layers.extend(self.open(&self.inspection.tracks[track], &mut group)?);
        }
        let lead = layers.first().filter(|first| first.place == 0);
        let seam_skipped = match lead {
            Some(lead) => self.judge_loop(lead, &mut group),
            None => Some(format!("it follows track {}, which was not played", self.tracks[0])),
        };
        for layer in &layers {
            group.tracks[layer.place].loops = group.lead.is_some_and(|(_, _, loops)| loops);
            match lead.filter(|_| seam_skipped.is_none()) {
                Some(lead) => self.judge_seam(lead, layer, &mut group)?,
                None => skip_seam(&mut group.tracks[layer.place], seam_skipped.clone()),
            }
            if let Some(lead) = lead {
                self.judge_as_fmod(lead, layer, &mut group)?;
            }
        }
        for layer in layers.iter().filter(|layer| self.has_source(layer)) {
            let stems = group.tracks[layer.place].stems.iter().enumerate();
            group.compared.extend(stems.map(|(stem, it)| layer.compared_stem(stem, &it.channels)));
        }
        self.judge_levels(&layers, &mut group)?;
        self.progress.reach(1.0);
        Ok(group)
    }

    /// Adds the track's report, and opens the track if it can be played.
    fn open(
        &self,
        measured: &'a MeasuredTrack,
        group: &mut GroupReport,
    ) -> Result<Option<Layer<'a>>> {
        let (info, place) = (measured.info.clone(), group.tracks.len());
        let audio = measured.audio.map(|audio| match self.choices.loop_points {
            Some(points) => Audio { loop_points: points.clamped(audio.samples), ..audio },
            None => audio,
        });
        let mut report = TrackReport {
            info,
            audio,
            loops: false,
            seam_skipped: measured.skip_reason.clone(),
            fmod_drift: None,
            stems: Vec::new(),
        };
        let mut layer = None;
        match audio.filter(|_| measured.skip_reason.is_none()) {
            Some(audio) if audio.samples < SHORTEST_LOOP_SAMPLES => {
                report.seam_skipped = Some("it is too short to have one".into());
            }
            Some(audio) => match scanned(self.bank, measured.info.index) {
                Ok(sound) => {
                    let mixed = self.play(&sound).stems(&sound);
                    let can_be_mixed = mixed.is_ok();
                    let stems = match self.choices.layout {
                        Some(_) => mixed?,
                        None => mixed.or_else(|_| self.play(&sound).raw().stems(&sound))?,
                    };
                    let is_surround = stems.iter().any(|stem| stem.channels.len() > 2);
                    // Surround is encoded in pairs, so each pair has faults and a source of its
                    // own.
                    let pairs = stems.iter().flat_map(|stem| stem.channels.chunks(2));
                    let blank = |channels| StemReport { channels, ..StemReport::default() };
                    report.stems = pairs.map(|pair| blank(pair.to_vec())).collect();
                    layer =
                        Some(Layer { measured, audio, sound, is_surround, can_be_mixed, place });
                }
                Err(cause @ Error::Io(_)) => return Err(cause),
                Err(cause) => {
                    group.findings.extend(
                        Finding::of_error(&cause).map(|it| it.in_track(measured.info.index)),
                    );
                    report.seam_skipped = Some(cause.to_string());
                }
            },
            None => {}
        }
        group.tracks.push(report);
        Ok(layer)
    }

    fn play(&self, sound: &Sound) -> Play {
        self.choices.layout.into_iter().fold(Play::as_game(sound), Play::layout)
    }

    fn draws(&self, track: usize) -> bool {
        track < self.checker.pictured_tracks
    }

    /// Each track uses at least one source, so tracks past the number of sources have none.
    fn has_source(&self, layer: &Layer) -> bool {
        self.rank + layer.place < self.checker.sources.len()
    }
}

impl Layer<'_> {
    fn compared_stem(&self, stem: usize, channels: &[usize]) -> ComparedStem {
        ComparedStem {
            track: self.measured.info.index,
            stem,
            sound: self.sound.clone(),
            channels: channels.to_vec(),
            audio: self.audio,
            unsettled_samples: self.measured.unsettled_samples(channels[0]),
            explained_samples: self.measured.delay_samples(channels[0]),
        }
    }
}

/// A track to be streamed, whose length is final.
fn scanned(bank: &Bank, track: usize) -> Result<Sound> {
    let sound = bank.sound(track)?;
    sound.scan().map(|()| sound)
}

fn skip_seam(report: &mut TrackReport, reason: Option<String>) {
    report.stems.iter_mut().for_each(|stem| stem.seam_skipped.clone_from(&reason));
    report.seam_skipped = reason;
}
