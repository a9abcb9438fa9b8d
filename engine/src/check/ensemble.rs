//! Listens to the tracks that play together: most often one, and for LittleBigPlanet all of them.

use crate::base::error::{Error, Result};
use crate::check::checker::Checker;
use crate::check::finding::{Finding, Rule};
use crate::check::fmod::{FmodOutcome, GamePlay};
use crate::check::inspection::{Facts, Inspection};
use crate::check::levels::Waveforms;
use crate::check::report::{StemReport, TrackReport};
use crate::check::seam::excerpt::Excerpt;
use crate::check::seam::{Listener, SHORTEST_LOOP_SAMPLES};
use crate::check::sync::Take;
use crate::check::{levels, timeline};
use crate::control::play::Play;
use crate::format::info::{Audio, Layout, LoopMode, LoopPoints};
use crate::sound::bank::Bank;
use crate::sound::handle::Sound;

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
    pub has_followed_fmod: bool,
}

pub(super) struct Ensemble<'a> {
    pub checker: &'a Checker,
    pub bank: &'a Bank,
    pub inspection: &'a Inspection,
    /// The first gives the loop.
    pub tracks: &'a [usize],
    /// How many tracks come before these, in the order in which they take the sources.
    pub rank: usize,
    pub choices: Choices,
}

/// What the caller says of how the game plays some tracks.
#[derive(Clone, Copy, Default)]
pub(super) struct Choices {
    /// Whether the caller chose the tracks, so that they play together whatever their lengths.
    pub is_picked: bool,
    pub layout: Option<Layout>,
    pub loop_points: Option<LoopPoints>,
}

/// A track that can be played.
struct Member<'a> {
    facts: &'a Facts,
    audio: Audio,
    sound: Sound,
    /// Its stems are speakers: they are not summed, and may well be silent.
    is_surround: bool,
    /// False for more channels than there are speakers, where nothing says what they mean.
    can_be_mixed: bool,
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
            if let Some(lead) = lead {
                self.judge_as_fmod(lead, member, &mut heard)?;
            }
        }
        for member in members.iter().filter(|member| self.has_source(member)) {
            let stems = heard.tracks[member.place].stems.iter().enumerate();
            heard.takes.extend(stems.map(|(stem, it)| member.take(stem, &it.channels)));
        }
        self.judge_levels(&members, &mut heard)?;
        Ok(heard)
    }

    /// Begins the track's report, and opens it if there is anything to hear.
    fn open(&self, facts: &'a Facts, heard: &mut Heard) -> Result<Option<Member<'a>>> {
        let (info, place) = (facts.info.clone(), heard.tracks.len());
        let audio = facts.audio.map(|audio| match self.choices.loop_points {
            Some(points) => Audio { loop_points: points.clamped(audio.samples), ..audio },
            None => audio,
        });
        let mut report = TrackReport {
            info,
            audio,
            loops: false,
            seam_skipped: facts.unheard.clone(),
            fmod_drift: None,
            stems: Vec::new(),
        };
        let mut member = None;
        match audio.filter(|_| facts.unheard.is_none()) {
            Some(audio) if audio.samples < SHORTEST_LOOP_SAMPLES => {
                report.seam_skipped = Some("it is too short to have one".into());
            }
            Some(audio) => match scanned(self.bank, facts.info.index) {
                Ok(sound) => {
                    let mixed = self.play(&sound).stems(&sound);
                    let can_be_mixed = mixed.is_ok();
                    let stems = match self.choices.layout {
                        Some(_) => mixed?,
                        None => mixed.or_else(|_| self.play(&sound).raw().stems(&sound))?,
                    };
                    let is_surround = stems.iter().any(|stem| stem.channels.len() > 2);
                    // Surround is encoded in pairs, so each pair has faults and a source of its own.
                    let pairs = stems.iter().flat_map(|stem| stem.channels.chunks(2));
                    let blank = |channels| StemReport { channels, ..StemReport::default() };
                    report.stems = pairs.map(|pair| blank(pair.to_vec())).collect();
                    member = Some(Member { facts, audio, sound, is_surround, can_be_mixed, place });
                }
                Err(cause @ Error::Io(_)) => return Err(cause),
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
        let loops = self.checker.loops_every_track
            || self.choices.loop_points.is_some()
            || lead.sound.game_choices().loops;
        if let Some(loop_points) = self.choices.loop_points {
            let past_end = timeline::loop_range(Audio { loop_points, ..audio });
            heard.findings.extend(past_end.map(|it| it.in_track(track)));
        }
        heard.lead = Some((track, audio, loops));
        if !loops {
            return Some("the bank does not mark it to loop".into());
        }
        if lead.facts.frame_samples.is_none() && lead.facts.info.loop_mode == LoopMode::PingPong {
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

    fn judge_as_fmod(&self, lead: &Member, member: &Member, heard: &mut Heard) -> Result<()> {
        let audio = Audio { loop_points: lead.audio.loop_points, ..member.audio };
        // A layer that does not fit the first track's loop has no wrap of its own to judge.
        if audio.rate != lead.audio.rate || audio.loop_points.end >= audio.samples {
            return Ok(());
        }
        let (report, Choices { is_picked, loop_points, .. }) =
            (&mut heard.tracks[member.place], self.choices);
        let play = GamePlay {
            bank: self.bank,
            facts: member.facts,
            sound: &member.sound,
            audio,
            loops: report.loops,
            layers: self.tracks,
            startpoints: &lead.facts.info.startpoints,
            loop_override: loop_points,
            is_default: lead.sound.game_choices().loops
                && loop_points.is_none()
                && (!is_picked || self.tracks == self.bank.game_tracks()),
        };
        let FmodOutcome { findings, wrap, is_examined } = play.judge()?;
        heard.findings.extend(findings);
        heard.has_followed_fmod |= is_examined;
        let Some(wrap) = wrap else { return Ok(()) };
        report.fmod_drift = wrap.drift();
        if let Some(side) = report.stems.iter().find_map(|it| Some(it.close_up.as_ref()?.wrap)) {
            let excerpt = Excerpt::render_as_fmod(&member.sound, audio, wrap.after_samples, side)?;
            for stem in &mut report.stems {
                stem.fmod_close_up = Some(excerpt.close_up(&stem.channels, side));
            }
        }
        Ok(())
    }

    fn judge_levels(&self, members: &[Member], heard: &mut Heard) -> Result<()> {
        let Choices { is_picked, layout, .. } = self.choices;
        let mut summed = Vec::new();
        for member in members {
            let is_summed = self.is_judged(member) || is_picked || layout.is_some();
            if is_summed && member.can_be_mixed {
                summed.push(member);
            } else if is_summed || self.draws(member.facts.info.index) || self.has_source(member) {
                self.decode(&member.sound, &[member], heard)?;
            }
        }
        let sounds = Vec::from_iter(summed.iter().map(|member| member.sound.clone()));
        let shape = |member: &Member| (member.audio.rate, member.audio.samples);
        let are_alike = summed.iter().all(|it| shape(it) == shape(summed[0]));
        match Sound::layered(&sounds) {
            Ok(layered) if are_alike => {
                let ceiling = self.decode(&layered, &summed, heard)?;
                self.judge_sum(&layered, &summed, ceiling, heard)
            }
            layered if is_picked && !summed.is_empty() => {
                // The first would cut the others short, so each is decoded alone.
                let (layered, each) = (layered?, summed.iter());
                let ceiling =
                    each.map(|&it| self.decode(&it.sound, &[it], heard)).sum::<Result<_>>()?;
                self.judge_sum(&layered, &summed, ceiling, heard)
            }
            // A game's layers that do not fit together have no one sum.
            _ => summed.iter().try_for_each(|&alone| {
                let ceiling = self.decode(&alone.sound, &[alone], heard)?;
                self.judge_sum(&alone.sound, &[alone], ceiling, heard)
            }),
        }
    }

    /// Measures the stems of the `members` that make up `sound`. Returns a level that their mix
    /// cannot exceed at FMOD's gains.
    fn decode(&self, sound: &Sound, members: &[&Member], heard: &mut Heard) -> Result<f32> {
        let is_centred_stereo = |member: &&Member| {
            let mut stems = heard.tracks[member.place].stems.iter();
            !member.is_surround
                && member.facts.info.pan == 0.0
                && stems.all(|it| it.channels.len() == 2)
        };
        let are_plain_pairs = members.iter().all(is_centred_stereo);
        let pairs = members.iter().filter(|_| are_plain_pairs);
        let volumes = pairs.flat_map(|it| vec![it.facts.info.volume; it.audio.channels / 2]);
        let waveforms =
            Waveforms::measure(sound, members[0].audio.samples, &Vec::from_iter(volumes))?;

        let (mut first_channel, mut sum_of_peaks) = (0, 0.0);
        for member in members {
            let track = member.facts.info.index;
            for (stem, report) in heard.tracks[member.place].stems.iter_mut().enumerate() {
                let channels = Vec::from_iter(report.channels.iter().map(|it| first_channel + it));
                let waveform = waveforms.of(&channels);
                let peak = levels::peak(&waveform);
                report.peak = Some(peak);
                sum_of_peaks += member.facts.info.volume * peak;
                let silent = levels::silent_stem(peak).filter(|_| {
                    self.is_judged(member) && member.is_undamaged() && !member.is_surround
                });
                heard.findings.extend(silent.map(|note| note.in_track(track).in_stem(stem)));
                if self.draws(track) {
                    report.waveform = waveform;
                }
            }
            first_channel += member.audio.channels;
        }
        Ok(if are_plain_pairs { waveforms.sum_ceiling } else { sum_of_peaks })
    }

    /// Mixing decodes the sound again, so it is done only where the `ceiling` leaves a doubt.
    fn judge_sum(
        &self,
        sound: &Sound,
        members: &[&Member],
        ceiling: f32,
        heard: &mut Heard,
    ) -> Result<()> {
        // The ceiling does not hold for the Wii, whose stems have gains of their own.
        let is_safe = self.inspection.judges_levels && ceiling <= 1.0;
        if !is_safe && members.iter().all(|member| member.is_undamaged()) {
            heard.findings.extend(levels::clipping(sound, self.play(sound))?);
        }
        Ok(())
    }

    fn is_judged(&self, member: &Member) -> bool {
        self.inspection.judges_levels && member.audio.samples >= SHORTEST_TRACK_SAMPLES
    }

    fn play(&self, sound: &Sound) -> Play {
        self.choices.layout.into_iter().fold(Play::as_game(sound), Play::layout)
    }

    fn draws(&self, track: usize) -> bool {
        track < self.checker.pictured_tracks
    }

    /// Every track has a stem, so no later one can be reached by the sources.
    fn has_source(&self, member: &Member) -> bool {
        self.rank + member.place < self.checker.sources.len()
    }
}

impl Member<'_> {
    /// Damage decodes to anything, and has its own finding.
    fn is_undamaged(&self) -> bool {
        self.facts.blemishes.iter().all(|blemish| blemish.delay_samples > 0)
    }

    fn take(&self, stem: usize, channels: &[usize]) -> Take {
        Take {
            track: self.facts.info.index,
            stem,
            sound: self.sound.clone(),
            channels: channels.to_vec(),
            audio: self.audio,
            unsettled_samples: self.facts.unsettled_samples(channels[0]),
            explained_samples: self.facts.delay_samples(channels[0]),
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
