//! Listens to the tracks that play together: most often one, and for LittleBigPlanet all of them.

use crate::base::error::{Error, Result};
use crate::check::checker::Checker;
use crate::check::finding::{Finding, Rule};
use crate::check::fmod::{FmodOutcome, GamePlay};
use crate::check::inspection::{Inspection, MeasuredTrack};
use crate::check::levels::Waveforms;
use crate::check::progress::GroupProgress;
use crate::check::report::{StemReport, TrackReport};
use crate::check::seam::excerpt::Excerpt;
use crate::check::seam::{SHORTEST_LOOP_SAMPLES, SeamCheck};
use crate::check::sync::ComparedStem;
use crate::check::{levels, timeline};
use crate::control::play::Play;
use crate::format::info::{Audio, Layout, LoopMode, LoopPoints};
use crate::sound::bank::Bank;
use crate::sound::handle::Sound;

/// Shorter tracks get no findings on their levels: they mean little, and a bank may hold thousands.
const SHORTEST_TRACK_SAMPLES: u64 = 2048;
/// A known fault this near to a seam would be mistaken for the seam's own fault.
const FAULT_REACH_MS: u64 = 100;
/// The share of the progress that goes to measuring the stems. The rest goes to mixing them.
const MEASURING_SHARE: f64 = 0.7;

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

    /// Judges the loop's points. Returns the reason to skip its seam, if there is one.
    fn judge_loop(&self, lead: &Layer, group: &mut GroupReport) -> Option<String> {
        let (track, audio) = (lead.measured.info.index, lead.audio);
        let loops = self.checker.loops_every_track
            || self.choices.loop_points.is_some()
            || (lead.sound.game_choices().loops && !self.choices.is_stinger);
        if let Some(loop_points) = self.choices.loop_points {
            let past_end = timeline::loop_range(Audio { loop_points, ..audio });
            group.findings.extend(past_end.map(|it| it.in_track(track)));
        }
        group.lead = Some((track, audio, loops));
        if !loops {
            return Some(match self.choices.is_stinger {
                true => "its .mus file says that it plays once".into(),
                false => "the file does not mark it to loop".into(),
            });
        }
        if lead.measured.frame_samples.is_none()
            && lead.measured.info.loop_mode == LoopMode::PingPong
        {
            return Some("a ping-pong loop turns round, and has no seam".into());
        }
        let loop_samples = audio.loop_points.end + 1 - audio.loop_points.start;
        (loop_samples < SHORTEST_LOOP_SAMPLES).then(|| "its loop is too short to have one".into())
    }

    fn judge_seam(&self, lead: &Layer, layer: &Layer, group: &mut GroupReport) -> Result<()> {
        let (track, report) = (layer.measured.info.index, &mut group.tracks[layer.place]);
        let mut audio = Audio { loop_points: lead.audio.loop_points, ..layer.audio };
        let mut sound = layer.sound.clone();
        // A repair moves the sound and not the loop's start, so only a start of 0 keeps its seam.
        let keeps_seam = audio.loop_points.start == 0 && self.choices.loop_points.is_none();
        let mended = self.inspection.mended.as_ref().filter(|_| keeps_seam);
        if let Some(mended) = mended {
            sound = scanned(mended, track)?;
            let points =
                mended.info(self.tracks[0])?.audio.map(|it| it.loop_points.clamped(it.samples));
            audio.loop_points = points.unwrap_or(audio.loop_points);
            audio.samples = sound.samples().unwrap_or(0);
        }
        let is_told = |it: &Finding| it.rule == Rule::LayerLength && it.track == Some(track);
        let points = audio.loop_points;
        if audio.rate != lead.audio.rate
            || points.end + 1 - points.start < SHORTEST_LOOP_SAMPLES
            || points.start >= audio.samples
            || points.end >= audio.samples
                && (self.choices.is_picked || self.inspection.findings.iter().any(is_told))
        {
            skip_seam(
                report,
                Some(format!("it does not fit the loop of track {}", self.tracks[0])),
            );
            return Ok(());
        }

        let mut seam = SeamCheck::new(&sound, audio)?;
        for (index, stem) in report.stems.iter_mut().enumerate() {
            if self.draws(track) {
                stem.close_up = Some(seam.close_up(&stem.channels));
            }
            stem.seam_skipped =
                fault_at_seam(layer.measured, &stem.channels, audio, mended.is_some());
            if stem.seam_skipped.is_none() {
                let finding = seam.judge(&stem.channels)?;
                group.findings.extend(finding.map(|it| it.in_track(track).in_stem(index)));
            }
        }
        Ok(())
    }

    fn judge_as_fmod(&self, lead: &Layer, layer: &Layer, group: &mut GroupReport) -> Result<()> {
        let audio = Audio { loop_points: lead.audio.loop_points, ..layer.audio };
        // A layer that does not fit the first track's loop has no wrap of its own to judge.
        if audio.rate != lead.audio.rate || audio.loop_points.end >= audio.samples {
            return Ok(());
        }
        let (report, Choices { is_picked, loop_points, .. }) =
            (&mut group.tracks[layer.place], self.choices);
        let play = GamePlay {
            bank: self.bank,
            measured: layer.measured,
            sound: &layer.sound,
            audio,
            loops: report.loops,
            layers: self.tracks,
            startpoints: &lead.measured.info.startpoints,
            loop_override: loop_points,
            is_default: lead.sound.game_choices().loops
                && loop_points.is_none()
                && (!is_picked || self.tracks == self.bank.game_tracks()),
        };
        let FmodOutcome { findings, wrap, is_examined } = play.judge()?;
        group.findings.extend(findings);
        group.has_followed_fmod |= is_examined;
        let Some(wrap) = wrap else { return Ok(()) };
        report.fmod_drift = wrap.drift();
        if let Some(side) = report.stems.iter().find_map(|it| Some(it.close_up.as_ref()?.wrap)) {
            let excerpt = Excerpt::render_as_fmod(&layer.sound, audio, wrap.after_samples, side)?;
            for stem in &mut report.stems {
                stem.fmod_close_up = Some(excerpt.close_up(&stem.channels, side));
            }
        }
        Ok(())
    }

    fn judge_levels(&self, layers: &[Layer], group: &mut GroupReport) -> Result<()> {
        let Choices { is_picked, layout, .. } = self.choices;
        let mut summed = Vec::new();
        for layer in layers {
            let is_summed = self.is_judged(layer) || is_picked || layout.is_some();
            if is_summed && layer.can_be_mixed {
                summed.push(layer);
            } else if is_summed || self.draws(layer.measured.info.index) || self.has_source(layer) {
                self.decode(&layer.sound, &[layer], group)?;
            }
        }
        let sounds = Vec::from_iter(summed.iter().map(|layer| layer.sound.clone()));
        let shape = |layer: &Layer| (layer.audio.rate, layer.audio.samples);
        let are_alike = summed.iter().all(|it| shape(it) == shape(summed[0]));
        match Sound::layered(&sounds) {
            Ok(layered) if are_alike => {
                let ceiling = self.decode(&layered, &summed, group)?;
                self.judge_sum(&layered, &summed, ceiling, group)
            }
            layered if is_picked && !summed.is_empty() => {
                // The first would cut the others short, so each is decoded alone.
                let (layered, each) = (layered?, summed.iter());
                let ceiling =
                    each.map(|&it| self.decode(&it.sound, &[it], group)).sum::<Result<_>>()?;
                self.judge_sum(&layered, &summed, ceiling, group)
            }
            // Layers of different lengths or rates cannot be summed, so each is judged alone.
            _ => summed.iter().try_for_each(|&alone| {
                let ceiling = self.decode(&alone.sound, &[alone], group)?;
                self.judge_sum(&alone.sound, &[alone], ceiling, group)
            }),
        }
    }

    /// Measures the stems of the `layers` that make up `sound`. Returns a level that their mix
    /// cannot exceed at FMOD's gains.
    fn decode(&self, sound: &Sound, layers: &[&Layer], group: &mut GroupReport) -> Result<f32> {
        let is_centred_stereo = |layer: &&Layer| {
            let mut stems = group.tracks[layer.place].stems.iter();
            !layer.is_surround
                && layer.measured.info.pan == 0.0
                && stems.all(|it| it.channels.len() == 2)
        };
        let are_plain_pairs = layers.iter().all(is_centred_stereo);
        let pairs = layers.iter().filter(|_| are_plain_pairs);
        let volumes = pairs.flat_map(|it| vec![it.measured.info.volume; it.audio.channels / 2]);
        let progress = &mut |share| self.progress.reach(MEASURING_SHARE * share);
        let waveforms =
            Waveforms::measure(sound, layers[0].audio.samples, &Vec::from_iter(volumes), progress)?;

        let (mut first_channel, mut sum_of_peaks) = (0, 0.0);
        for layer in layers {
            let track = layer.measured.info.index;
            for (stem, report) in group.tracks[layer.place].stems.iter_mut().enumerate() {
                let channels = Vec::from_iter(report.channels.iter().map(|it| first_channel + it));
                let waveform = waveforms.of(&channels);
                let peak = levels::peak(&waveform);
                report.peak = Some(peak);
                sum_of_peaks += layer.measured.info.volume * peak;
                let silent = levels::silent_stem(peak).filter(|_| {
                    self.is_judged(layer) && layer.is_undamaged() && !layer.is_surround
                });
                group.findings.extend(silent.map(|note| note.in_track(track).in_stem(stem)));
                if self.draws(track) {
                    report.waveform = waveform;
                }
            }
            first_channel += layer.audio.channels;
        }
        Ok(if are_plain_pairs { waveforms.sum_ceiling } else { sum_of_peaks })
    }

    /// Mixing decodes the sound again, so it is done only where the `ceiling` leaves a doubt.
    fn judge_sum(
        &self,
        sound: &Sound,
        layers: &[&Layer],
        ceiling: f32,
        group: &mut GroupReport,
    ) -> Result<()> {
        // The ceiling does not hold for the Wii, whose stems have gains of their own.
        let is_safe = self.inspection.judges_levels && ceiling <= 1.0;
        if !is_safe && layers.iter().all(|layer| layer.is_undamaged()) {
            let progress =
                &mut |share| self.progress.reach(MEASURING_SHARE + (1.0 - MEASURING_SHARE) * share);
            group.findings.extend(levels::clipping(sound, self.play(sound), progress)?);
        }
        Ok(())
    }

    fn is_judged(&self, layer: &Layer) -> bool {
        self.inspection.judges_levels && layer.audio.samples >= SHORTEST_TRACK_SAMPLES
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
    /// Damaged frames decode to noise, and have their own finding.
    fn is_undamaged(&self) -> bool {
        self.measured.known_faults.iter().all(|fault| fault.delay_samples > 0)
    }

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

fn fault_at_seam(
    measured: &MeasuredTrack,
    channels: &[usize],
    audio: Audio,
    is_mended: bool,
) -> Option<String> {
    let (points, reach) = (audio.loop_points, FAULT_REACH_MS * u64::from(audio.rate) / 1000);
    let sides = [points.start..points.start + reach, points.end.saturating_sub(reach)..points.end];
    let fault = measured.known_faults.iter().find(|it| {
        !(is_mended && it.is_mended)
            && channels.iter().any(|channel| it.channels.contains(channel))
            && sides.iter().any(|side| side.start < it.samples.end && it.samples.start < side.end)
    })?;
    Some(format!("{} lies on it", fault.cause))
}
