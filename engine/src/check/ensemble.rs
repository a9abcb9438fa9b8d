//! Listens to the tracks that play together: most often one, and for LittleBigPlanet all of them.

use std::f32::consts::FRAC_1_SQRT_2;

use super::inspection::{Facts, Inspection};
use super::levels::{self, Tap};
use super::seam::{Listener, SHORTEST_LOOP_SAMPLES};
use super::sync::{Fold, Take};
use super::{Checker, Finding, Rule, StemReport, TrackReport, timeline};
use crate::{Audio, Bank, LoopMode, Play, Result, Sound, TrackInfo};

/// A track shorter than this is a blip: its levels say nothing, and a bank may hold thousands.
const SHORTEST_TRACK_SAMPLES: u64 = 2048;
/// A blemish this near to a seam would be mistaken for the seam's own fault.
const BLEMISH_REACH_MS: u64 = 100;

/// What listening adds to a report.
#[derive(Default)]
pub(super) struct Heard {
    pub tracks: Vec<TrackReport>,
    pub findings: Vec<Finding>,
    pub takes: Vec<Take>,
    /// The loop that all the tracks follow, and whether they are meant to.
    pub lead: Option<(usize, Audio, bool)>,
}

pub(super) struct Ensemble<'a> {
    pub checker: &'a Checker,
    pub bank: &'a Bank,
    pub inspection: &'a Inspection,
    /// The first gives the loop.
    pub tracks: &'a [usize],
}

/// A track that can be played.
struct Member<'a> {
    facts: &'a Facts,
    audio: Audio,
    sound: Sound,
    /// Its stems are speakers: they are not summed, and may well be silent.
    is_surround: bool,
    /// Its place in [`Heard::tracks`].
    place: usize,
}

impl<'a> Ensemble<'a> {
    pub(super) fn listen(&self) -> Result<Heard> {
        let mut heard = Heard { tracks: Vec::with_capacity(self.tracks.len()), ..Heard::default() };
        let mut members = Vec::new();
        for &track in self.tracks {
            members.extend(self.open(&self.inspection.tracks[track], &mut heard)?);
        }
        let lead = members.first().filter(|first| first.place == 0);
        let seam_skipped = match lead {
            Some(lead) => self.judge_loop(lead, &mut heard),
            None => Some(format!("it follows track {}, which was not played", self.tracks[0])),
        };
        for member in &members {
            heard.tracks[member.place].loops = heard.lead.is_some_and(|(_, _, loops)| loops);
            match lead.filter(|_| seam_skipped.is_none()) {
                Some(lead) => self.judge_seam(lead, member, &mut heard)?,
                None => skip_seam(&mut heard.tracks[member.place], seam_skipped.clone()),
            }
        }
        self.judge_levels(&members, &mut heard)?;
        Ok(heard)
    }

    /// Begins the track's report, and opens it if there is anything to hear.
    fn open(&self, facts: &'a Facts, heard: &mut Heard) -> Result<Option<Member<'a>>> {
        let (info, audio, place) = (facts.info.clone(), facts.audio, heard.tracks.len());
        let mut report = TrackReport {
            info,
            audio,
            loops: false,
            seam_skipped: facts.unheard.clone(),
            stems: Vec::new(),
        };
        let mut member = None;
        match audio.filter(|_| facts.unheard.is_none()) {
            Some(audio) if audio.samples < SHORTEST_LOOP_SAMPLES => {
                report.seam_skipped = Some("it is too short to have one".into());
            }
            Some(audio) => match self.bank.load(facts.info.index) {
                Ok(sound) => {
                    let stems = Play::as_game(&sound).stems(&sound)?;
                    let is_surround = stems.iter().any(|stem| stem.channels.len() > 2);
                    // Surround is encoded in pairs, so each pair has faults and a source of its own.
                    let pairs = stems.iter().flat_map(|stem| stem.channels.chunks(2));
                    let blank = |channels| StemReport { channels, ..StemReport::default() };
                    report.stems = pairs.map(|pair| blank(pair.to_vec())).collect();
                    member = Some(Member { facts, audio, sound, is_surround, place });
                }
                Err(cause @ crate::Error::Io(_)) => return Err(cause),
                Err(cause) => {
                    heard
                        .findings
                        .extend(Finding::of_error(&cause).map(|it| it.in_track(facts.info.index)));
                    report.seam_skipped = Some(cause.to_string());
                }
            },
            None => {}
        }
        heard.tracks.push(report);
        Ok(member)
    }

    /// Judges where the loop is. Returns why its seam is not to be listened to.
    fn judge_loop(&self, lead: &Member, heard: &mut Heard) -> Option<String> {
        let (track, audio) = (lead.facts.info.index, lead.audio);
        let loops = self.checker.loops_every_track || lead.sound.game_choices().loops;
        heard.lead = Some((track, audio, loops));
        if !loops {
            return Some("the bank does not mark it to loop".into());
        }
        if let Some(frame_samples) = lead.facts.frame_samples {
            let findings =
                [timeline::loop_frame(audio, frame_samples), timeline::short_stream(audio)];
            heard.findings.extend(findings.into_iter().flatten().map(|it| it.in_track(track)));
        } else if lead.facts.info.loop_mode == LoopMode::PingPong {
            return Some("a ping-pong loop turns round, and has no seam".into());
        }
        let loop_samples = audio.loop_points.end + 1 - audio.loop_points.start;
        (loop_samples < SHORTEST_LOOP_SAMPLES).then(|| "its loop is too short to have one".into())
    }

    fn judge_seam(&self, lead: &Member, member: &Member, heard: &mut Heard) -> Result<()> {
        let (track, report) = (member.facts.info.index, &mut heard.tracks[member.place]);
        let mut audio = Audio { loop_points: lead.audio.loop_points, ..member.audio };
        let mut sound = member.sound.clone();
        // A repair moves the sound and not the loop's start, so only a start of 0 keeps its seam.
        let mended = self.inspection.mended.as_ref().filter(|_| audio.loop_points.start == 0);
        if let Some(mended) = mended {
            sound = mended.load(track)?;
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
            || points.end >= audio.samples && self.inspection.findings.iter().any(is_told)
        {
            skip_seam(
                report,
                Some(format!("it does not fit the loop of track {}", self.tracks[0])),
            );
            return Ok(());
        }

        let mut listener = Listener::new(&sound, audio)?;
        for (index, stem) in report.stems.iter_mut().enumerate() {
            if self.draws(track) {
                stem.close_up = Some(listener.close_up(&stem.channels));
            }
            stem.seam_skipped =
                blemish_at_seam(member.facts, &stem.channels, audio, mended.is_some());
            if stem.seam_skipped.is_none() {
                let finding = listener.judge(&stem.channels)?;
                heard.findings.extend(finding.map(|it| it.in_track(track).in_stem(index)));
            }
        }
        Ok(())
    }

    fn judge_levels(&self, members: &[Member], heard: &mut Heard) -> Result<()> {
        let is_wanted = |member: &&Member| {
            let track = member.facts.info.index;
            let is_judged =
                self.inspection.judges_levels && member.audio.samples >= SHORTEST_TRACK_SAMPLES;
            is_judged || self.draws(track) || self.has_source(track)
        };
        let members = Vec::from_iter(members.iter().filter(is_wanted));
        // Layers that do not fit together cannot be summed, but each is still heard.
        let shape = |member: &Member| (member.audio.rate, member.audio.samples);
        let fit = members.len() > 1 && members.iter().all(|it| shape(it) == shape(members[0]));
        let sounds = Vec::from_iter(members.iter().map(|member| member.sound.clone()));
        match fit.then(|| Sound::layered(&sounds).ok()).flatten() {
            Some(layered) => self.decode(&layered, &members, heard),
            None => {
                members.iter().try_for_each(|&alone| self.decode(&alone.sound, &[alone], heard))
            }
        }
    }

    fn decode(&self, sound: &Sound, members: &[&Member], heard: &mut Heard) -> Result<()> {
        let (mut taps, mut first_channel) = (Vec::new(), 0);
        for Member { facts, audio, place, is_surround, .. } in members {
            taps.extend(heard.tracks[*place].stems.iter().map(|stem| Tap {
                channels: stem.channels.iter().map(|channel| first_channel + channel).collect(),
                gains: if *is_surround {
                    Vec::new()
                } else {
                    stereo_gains(&facts.info, stem.channels.len())
                },
                folded: self.folds(facts.info.index).map(|fold| (fold, Vec::new())).collect(),
                waveform: Vec::new(),
            }));
            first_channel += audio.channels;
        }
        let overload = levels::measure(sound, members[0].audio.samples, &mut taps)?;
        // Damage decodes to anything, and has its own finding.
        let is_judged = self.inspection.judges_levels;
        let is_whole =
            members.iter().flat_map(|it| &it.facts.blemishes).all(|it| it.delay_samples > 0);
        if let Some(overload) = overload.filter(|_| is_judged && is_whole) {
            let tracks = Vec::from_iter(members.iter().map(|member| member.facts.info.index));
            heard.findings.push(levels::clipping(overload, &tracks, members[0].audio.rate));
        }

        let mut taps = taps.into_iter();
        for Member { facts, audio, place, is_surround, .. } in members {
            let track = facts.info.index;
            for ((stem, report), tap) in
                heard.tracks[*place].stems.iter_mut().enumerate().zip(&mut taps)
            {
                report.peak = Some(tap.peak());
                let silent = levels::silent_stem(tap.peak())
                    .filter(|_| is_judged && is_whole && !is_surround);
                heard.findings.extend(silent.map(|note| note.in_track(track).in_stem(stem)));
                heard.takes.extend(self.has_source(track).then_some(Take {
                    track,
                    stem,
                    rate: audio.rate,
                    folded: tap.folded,
                    unsettled_samples: facts.unsettled_samples(report.channels[0]),
                    explained_samples: facts.delay_samples(report.channels[0]),
                }));
                if self.draws(track) {
                    report.waveform = tap.waveform;
                }
            }
        }
        Ok(())
    }

    fn draws(&self, track: usize) -> bool {
        track < self.checker.pictured_tracks
    }

    /// Every track has a stem, so no later one can be reached by the sources.
    fn has_source(&self, track: usize) -> bool {
        track < self.checker.sources.len()
    }

    fn folds(&self, track: usize) -> impl Iterator<Item = Fold> {
        let is_used = |fold: &Fold| self.checker.sources.iter().any(|it| it.fold == *fold);
        Fold::ALL.into_iter().filter(move |fold| self.has_source(track) && is_used(fold))
    }
}

fn skip_seam(report: &mut TrackReport, reason: Option<String>) {
    report.stems.iter_mut().for_each(|stem| stem.seam_skipped.clone_from(&reason));
    report.seam_skipped = reason;
}

fn blemish_at_seam(
    facts: &Facts,
    channels: &[usize],
    audio: Audio,
    is_mended: bool,
) -> Option<String> {
    let (points, reach) = (audio.loop_points, BLEMISH_REACH_MS * u64::from(audio.rate) / 1000);
    let sides = [points.start..points.start + reach, points.end.saturating_sub(reach)..points.end];
    let blemish = facts.blemishes.iter().find(|it| {
        !(is_mended && it.is_mended)
            && channels.iter().any(|channel| it.channels.contains(channel))
            && sides.iter().any(|side| side.start < it.samples.end && it.samples.start < side.end)
    })?;
    Some(format!("{} lies on it", blemish.cause))
}

/// How FMOD sends a stem's channels to two speakers.
fn stereo_gains(track: &TrackInfo, channels: usize) -> Vec<[f32; 2]> {
    let (volume, [left, right]) = (track.volume, [1.0 - track.pan, 1.0 + track.pan]);
    match channels {
        1 => vec![[left, right].map(|side| volume * side.sqrt() * FRAC_1_SQRT_2)],
        _ => vec![[volume * left.min(1.0), 0.0], [0.0, volume * right.min(1.0)]],
    }
}
