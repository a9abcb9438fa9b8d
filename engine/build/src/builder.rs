//! The three kinds of build, and the stages that they share.

use std::ops::ControlFlow;
use std::path::Path;

use fsbplay_engine::check::{Checker, Finding, Level, Profile, Rule};
use fsbplay_engine::pack::{self, NewTrack};
use fsbplay_engine::{Bank, Codec, LoopMode, MAX_GAIN};
use rayon::prelude::*;

use crate::built::{Built, BuiltSound};
use crate::encode::{Encoding, Wish};
use crate::error::{Error, Result};
use crate::options::{Gain, Options, Startpoints};
use crate::plan::{Plan, count_stems};
use crate::progress::{Callback, Progress};
use crate::remark::Remark;
use crate::replace;
use crate::source::Source;
use crate::verify::Measure;

pub(crate) const DEFAULT_KBPS: u32 = 160;
const LBP_RATE_HZ: u32 = 44_100;
const STEMS_PER_TRACK: usize = 3;
const MAX_STEMS: usize = 2 * STEMS_PER_TRACK;
/// The peak that [`Gain::Auto`] aims at in each further attempt. A codec's overshoot changes a
/// little with the gain, so the first may fail.
const AUTO_PEAKS: [f32; 5] = [0.99, 0.98, 0.96, 0.93, 0.85];

/// Builds banks. The same sources and options always give the same bytes.
#[must_use]
pub struct Builder<'a> {
    options: Options,
    on_progress: Box<Callback<'a>>,
}

impl<'a> Builder<'a> {
    /// A builder that reports no progress.
    pub fn new(options: Options) -> Self {
        Self { options, on_progress: Box::new(|_| ControlFlow::Continue(())) }
    }

    /// Calls `callback` from any thread with the share of the work that is done, which starts
    /// again from 0 if [`Gain::Auto`] has to lower the gain. A `Break` cancels the build.
    pub fn on_progress(self, callback: impl Fn(f64) -> ControlFlow<()> + Sync + 'a) -> Self {
        Self { on_progress: Box::new(callback), ..self }
    }

    /// Builds one song. A mono or stereo file is one stem, and a wider one gives its pairs. One
    /// stem makes a stereo track, up to three a track of six channels, and up to six two of those.
    /// The tracks get as much of `default_name` as fits, unless the options name them.
    ///
    /// # Errors
    /// If a source cannot be read whole, the options do not fit the sources, or the bank would
    /// fail its check.
    pub fn song(&self, stems: &[impl AsRef<Path>], default_name: &str) -> Result<Built> {
        let (options, sources) = (&self.options, Source::open_all(stems)?);
        let stems = count_stems(&sources, MAX_STEMS)?;
        let is_lbp = self.profile() == Profile::LittleBigPlanet;
        let highest_rate = sources.iter().map(Source::rate).fold(0, u32::max);
        let encoding = self.encoding(if is_lbp { LBP_RATE_HZ } else { highest_rate })?;
        let (channels, loops) = (if stems == 1 { 2 } else { 6 }, options.loops_or(true));

        let mut plan = Plan::new(options, &sources, encoding, channels, loops)?;
        (plan.tracks, plan.is_stems) = (stems.div_ceil(STEMS_PER_TRACK), true);
        plan.name_by_default(default_name);
        plan.place(options.startpoints.as_ref().unwrap_or(&Startpoints::Markers), is_lbp)?;
        plan.require_startpoint();
        match is_lbp {
            true => plan.remark_on_lbp_looping(),
            false => plan.loop_mode = loop_bit(loops),
        }
        finish(self.build(vec![plan], pack::bank, Some(self.profile()))?)
    }

    /// Builds a bank of effects, with one track for each file. A track has its file's name and
    /// channels, and its rate if the codec allows.
    ///
    /// # Errors
    /// As [`song`](Self::song).
    pub fn each(&self, files: &[impl AsRef<Path>]) -> Result<Built> {
        let sources = Source::open_all(files)?;
        let plans = sources.chunks(1).enumerate().map(|(track, source)| self.effect(track, source));
        let plans = plans.collect::<Result<_>>()?;
        let mut built = self.build(plans, pack::bank, Some(self.profile()))?;
        // That is a rule for music.
        built.report.findings.retain(|finding| finding.rule != Rule::LbpFormat);
        finish(built)
    }

    /// Builds a copy of `bank` in which `track` is made of `sources`. The track keeps its other
    /// settings, and the other tracks their entries and audio. They are read from `bank` as
    /// [`Built::bytes`] is read, so its file must not change until then.
    ///
    /// # Errors
    /// As [`song`](Self::song). Also if the bank is not a whole FSB4 or FSB3, or the track's codec
    /// cannot be encoded and the options name no other.
    pub fn replace(
        &self,
        bank: &Bank,
        track: usize,
        sources: &[impl AsRef<Path>],
    ) -> Result<Built> {
        let old = replace::OldTrack::of(bank, track)?;
        let encoding = old.encoding(&self.options)?;
        let sources = Source::open_all(sources)?;
        let plan = old.plan(&self.options, &sources, encoding)?;
        let pack = |mut tracks: Vec<_>| pack::replace(bank, track, tracks.remove(0));
        let mut built = self.build(vec![plan], pack, self.options.profile)?;
        replace::drop_old_findings(&mut built.report, bank, track)?;
        finish(built)
    }

    fn effect<'s>(&self, track: usize, source: &'s [Source]) -> Result<Plan<'s>> {
        let (options, file) = (&self.options, &source[0]);
        let (encoding, channels) = (self.encoding(file.rate())?, file.sound.channels());
        // A bad loop is refused when it comes to be used.
        let loops = options.loops_or(!matches!(file.loop_points(), Ok(None)));
        let mut plan = Plan::new(options, source, encoding, channels, loops)?;
        (plan.first_track, plan.loop_mode) = (track, loop_bit(loops));
        plan.name_by_default(&file.path.file_name().unwrap_or_default().to_string_lossy());
        match &options.startpoints {
            Some(startpoints) => plan.place(startpoints, false)?,
            None => plan.remark_on_unused_markers(),
        }
        Ok(plan)
    }

    fn profile(&self) -> Profile {
        self.options.profile.unwrap_or(Profile::LittleBigPlanet)
    }

    fn encoding(&self, default_rate: u32) -> Result<Encoding> {
        let Options { codec, rate, bitrate, .. } = self.options;
        let (rate, bitrate) = (Wish::new(rate, default_rate), Wish::new(bitrate, DEFAULT_KBPS));
        Encoding::new(codec.unwrap_or(Codec::Mp3), rate, bitrate)
    }

    /// Encodes, packs, compares and checks.
    fn build(
        &self,
        plans: Vec<Plan>,
        pack: impl Fn(Vec<NewTrack>) -> fsbplay_engine::Result<Bank>,
        profile: Option<Profile>,
    ) -> Result<Built> {
        let (mut gain, mut auto_peaks) = match self.options.gain {
            Gain::Auto => (1.0, AUTO_PEAKS.iter()),
            Gain::Fixed(gain) if (0.0..=MAX_GAIN).contains(&gain) => (gain, [].iter()),
            Gain::Fixed(gain) => {
                return Err(Error::setting(format!("a gain is from 0 to {MAX_GAIN}, not {gain}")));
            }
        };
        let samples = plans.iter().map(|it| it.timeline.samples * it.pair_count() as u64).sum();
        let (bank, measures) = loop {
            let progress = Progress::new(&*self.on_progress, samples);
            let tracks = plans.par_iter().map(|plan| plan.encode(gain, &progress));
            let bank = pack(tracks.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())?;
            let measures = plans.par_iter().map(|plan| Measure::of(plan, gain, &bank, &progress));
            let measures = measures.collect::<Result<Vec<_>>>()?;
            let peak = measures.iter().map(|measure| measure.peak).fold(0.0, f32::max);
            match auto_peaks.next().filter(|_| peak > 1.0) {
                Some(aim) => gain *= aim / peak,
                None => break (bank, measures),
            }
        };

        let checker = profile.map_or(Checker::new(), |profile| Checker::new().profile(profile));
        let report = checker.check(&bank)?;
        let sounds = plans.into_iter().zip(measures).map(|(mut plan, measure)| {
            plan.remarks.extend(measure.losses(&plan));
            BuiltSound::of(plan, measure.peak)
        });
        Ok(Built { bank, sounds: sounds.collect(), gain, report })
    }
}

/// Sorts out the findings, and fails if an error is left.
fn finish(mut built: Built) -> Result<Built> {
    let Built { sounds, report, .. } = &mut built;
    report.findings.retain(|it| !sounds.iter().any(|sound| is_intended(it, sound)));
    // The check finds clipping only in a sum of stems.
    for sound in sounds.iter_mut().filter(|sound| sound.peak > 1.0) {
        let is_told = |it: &Finding| it.rule == Rule::Clipping && concerns(it, sound);
        if !report.findings.iter().any(is_told) {
            sound.remarks.insert(0, Remark::Clipping { peak: sound.peak });
        }
    }
    let errors = report.findings.iter().filter(|finding| finding.level == Level::Error);
    match Vec::from_iter(errors.cloned()) {
        findings if findings.is_empty() => Ok(built),
        findings => Err(Error::FailedCheck { findings }),
    }
}

fn loop_bit(loops: bool) -> LoopMode {
    if loops { LoopMode::Forward } else { LoopMode::Off }
}

fn concerns(finding: &Finding, sound: &BuiltSound) -> bool {
    finding.track.is_some_and(|track| sound.tracks.contains(&track))
}

/// Whether `finding` is about a stem that only fills a place, or the seam of a sound that plays once.
fn is_intended(finding: &Finding, sound: &BuiltSound) -> bool {
    let Some(track) = finding.track.filter(|_| concerns(finding, sound)) else { return false };
    match finding.rule {
        Rule::SilentStem => finding.stem.is_some_and(|stem| {
            (track - sound.tracks.start) * sound.channels.div_ceil(2) + stem >= sound.stems.len()
        }),
        Rule::LoopGap | Rule::LoopClick => sound.timeline.loop_points.is_none(),
        _ => false,
    }
}
