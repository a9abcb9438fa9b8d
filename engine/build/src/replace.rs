//! What a replacement takes from the track that it replaces.

use fsbplay_engine::check::{Checker, Finding, Level, Profile, Report, Rule};
use fsbplay_engine::{Audio, Bank, Layout, LoopMode, TrackInfo, pack};

use crate::builder::DEFAULT_KBPS;
use crate::encode::mp3::FRAME_SAMPLES;
use crate::encode::{Encoding, Wish};
use crate::error::Result;
use crate::options::{Options, Startpoints};
use crate::plan::{Plan, count_stems, is_lbp_name};
use crate::remark::Remark;
use crate::source::Source;

pub(crate) struct OldTrack {
    info: TrackInfo,
    audio: Audio,
    /// The mean kbit/s of each pair of channels, if it is MPEG.
    bitrate: Option<u32>,
    loops: bool,
    is_stems: bool,
    /// Whether it is one of several tracks that play together.
    is_layer: bool,
    /// Whether it is, or belongs to, a LittleBigPlanet song.
    is_lbp: bool,
}

impl OldTrack {
    pub(crate) fn of(bank: &Bank, track: usize) -> Result<Self> {
        let (audio, data_bytes) = pack::replaceable(bank, track)?;
        let (info, together) = (bank.info(track)?, bank.game_tracks());
        let is_layer = together.len() > 1 && together.contains(&track);
        let lead = bank.info(if is_layer { together[0] } else { track })?;
        // A track that will not play can still be replaced, by what its entry states.
        let choices = |track| bank.sound(track).map(|sound| sound.game_choices());
        let has_loop_bit = matches!(lead.loop_mode, LoopMode::Forward | LoopMode::PingPong);
        let pair_samples = audio.samples * audio.channels.div_ceil(2) as u64;
        let bits_per_second = (data_bytes * 8 * u64::from(audio.rate)).checked_div(pair_samples);
        Ok(Self {
            bitrate: bits_per_second.filter(|_| audio.codec.is_mpeg()).map(|it| (it / 1000) as u32),
            loops: choices(lead.index).map_or(has_loop_bit, |choices| choices.loops),
            is_stems: choices(track).map_or(info.layout, |it| it.layout) == Layout::Stems,
            is_layer,
            is_lbp: lead.loop_mode == LoopMode::Unstated
                && !lead.startpoints.is_empty()
                && lead.startpoints.iter().all(|point| is_lbp_name(&point.name)),
            info,
            audio,
        })
    }

    pub(crate) fn encoding(&self, options: &Options) -> Result<Encoding> {
        let rate = Wish::new(options.rate, self.audio.rate);
        let bitrate = Wish::new(options.bitrate, self.bitrate.unwrap_or(DEFAULT_KBPS));
        Encoding::new(options.codec.unwrap_or(self.audio.codec), rate, bitrate)
    }

    pub(crate) fn plan<'a>(
        &self,
        options: &Options,
        sources: &'a [Source],
        encoding: Encoding,
    ) -> Result<Plan<'a>> {
        let channels = self.audio.channels;
        count_stems(sources, channels.div_ceil(2))?;
        let is_lbp = options.profile.map_or(self.is_lbp, |it| it == Profile::LittleBigPlanet);
        let mut plan =
            Plan::new(options, sources, encoding, channels, options.loops_or(self.loops))?;
        (plan.first_track, plan.is_stems) = (self.info.index, self.is_stems);
        match &options.startpoints {
            Some(startpoints) => plan.place(startpoints, is_lbp)?,
            None if self.info.startpoints.is_empty() => plan.remark_on_unused_markers(),
            None => {
                plan.place(&Startpoints::Markers, is_lbp)?;
                if plan.startpoints.is_empty() {
                    self.keep_startpoints(&mut plan);
                }
            }
        }
        plan.loop_mode = self.loop_mode(&plan, options.profile, is_lbp);
        if is_lbp && self.is_lbp {
            plan.remark_on_lbp_looping();
        }
        if self.is_layer {
            plan.remarks.push(Remark::Layer { first_sample: plan.timeline.first_sample });
        }
        Ok(plan)
    }

    /// Gives the plan the old startpoints that it has room for, since a game asks for them by number.
    fn keep_startpoints(&self, plan: &mut Plan) {
        let timeline = plan.timeline;
        let lead_in = if self.audio.codec.is_mpeg() { FRAME_SAMPLES } else { 0 };
        for point in &self.info.startpoints {
            let sample = match point.sample {
                // It marks the start of the music, wherever the new music starts.
                sample if sample <= lead_in => timeline.sample_at(0.0),
                sample => sample * u64::from(timeline.rate) / u64::from(self.audio.rate.max(1)),
            };
            if sample < timeline.samples {
                plan.startpoints.push((sample, point.name.clone()));
            }
        }
        if let count @ 1.. = self.info.startpoints.len() - plan.startpoints.len() {
            plan.remarks.push(Remark::StartpointsDropped { count });
        }
        plan.require_startpoint();
    }

    /// The old loop bits, unless they would say the wrong thing of the new sound.
    fn loop_mode(&self, plan: &Plan, profile: Option<Profile>, is_lbp: bool) -> LoopMode {
        let loop_points = plan.timeline.loop_points;
        let loops_without_bit = self.is_layer
            || !plan.startpoints.is_empty()
            || loop_points.is_some_and(|points| points.start > 0);
        let wants_bit = profile == Some(Profile::Fmod);
        match (loop_points.is_some(), self.info.loop_mode) {
            (true, old @ (LoopMode::Forward | LoopMode::PingPong)) => old,
            (true, LoopMode::Unstated) if loops_without_bit && !wants_bit => LoopMode::Unstated,
            (true, _) => LoopMode::Forward,
            (false, LoopMode::Unstated) if !loops_without_bit || is_lbp => LoopMode::Unstated,
            (false, _) => LoopMode::Off,
        }
    }
}

/// Leaves out what was already wrong with `old`, so that it does not stop a replacement. Warnings
/// and notes on `track` itself stay.
pub(crate) fn drop_old_findings(report: &mut Report, old: &Bank, track: usize) -> Result<()> {
    let is_own = |it: &Finding| it.track == Some(track) && it.level < Level::Error;
    if report.findings.iter().all(is_own) {
        return Ok(());
    }
    let checker = report.profile.map_or(Checker::new(), |profile| Checker::new().profile(profile));
    let known = checker.check(old)?.findings;
    // Packed tracks are one fault, which is reported of whichever track it first affects.
    let cause = |it: &Finding| (it.rule, it.track.filter(|_| it.rule != Rule::TrackAlignment));
    let was_known = |new: &Finding| known.iter().any(|old| cause(old) == cause(new));
    report.findings.retain(|finding| is_own(finding) || !was_known(finding));
    Ok(())
}
