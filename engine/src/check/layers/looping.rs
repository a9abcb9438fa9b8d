//! Judges the layers' loop: its points, each stem's seam, and where FMOD wraps.

use crate::base::error::Result;
use crate::check::finding::{Finding, Rule};
use crate::check::fmod::{FmodOutcome, GamePlay};
use crate::check::inspection::MeasuredTrack;
use crate::check::layers::{Choices, GroupReport, Layer, LayerGroup, scanned, skip_seam};
use crate::check::seam::excerpt::Excerpt;
use crate::check::seam::{SHORTEST_LOOP_SAMPLES, SeamCheck};
use crate::check::timeline;
use crate::format::info::{Audio, LoopMode};

/// A known fault this near to a seam would be mistaken for the seam's own fault.
const FAULT_REACH_MS: u64 = 100;

impl LayerGroup<'_> {
    /// Judges the loop's points. Returns the reason to skip its seam, if there is one.
    pub(super) fn judge_loop(&self, lead: &Layer, group: &mut GroupReport) -> Option<String> {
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

    pub(super) fn judge_seam(
        &self,
        lead: &Layer,
        layer: &Layer,
        group: &mut GroupReport,
    ) -> Result<()> {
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

    pub(super) fn judge_as_fmod(
        &self,
        lead: &Layer,
        layer: &Layer,
        group: &mut GroupReport,
    ) -> Result<()> {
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
