//! How often an export repeats a track's loop, and how that moves its markers.

use std::sync::Arc;

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::text::Timestamp;
use crate::base::warning::Warning;
use crate::control::play::Play;
use crate::export::markers::Markers;
use crate::format::info::{LoopMode, LoopPoints};
use crate::sound::handle::Sound;
use crate::sound::looping::Looping;

/// Gives a value in samples for a track's rate, since a bank's tracks differ in theirs.
type AtRate<T> = Arc<dyn Fn(u32) -> T + Send + Sync>;

/// The loop settings for every track that loops.
#[derive(Clone, Default)]
pub(super) struct LoopOptions {
    pub passes: Option<u32>,
    pub fade: Option<AtRate<u64>>,
    pub points: Option<AtRate<LoopPoints>>,
}

/// The loop settings resolved for one track. The default plays it once.
#[derive(Clone, Copy, Default)]
pub(super) struct LoopPlan {
    passes: Option<u32>,
    fade_frames: u64,
    points: Option<LoopPoints>,
}

impl LoopOptions {
    pub(super) fn are_given(&self) -> bool {
        self.passes.is_some() || self.fade.is_some() || self.points.is_some()
    }

    /// `None` for a sound that would not loop by itself.
    pub(super) fn plan(&self, sound: &Sound) -> Option<LoopPlan> {
        let points = self.points.as_ref().map(|points| points(sound.rate()));
        // A loop start from the caller makes the track loop, as one in the bank would.
        let has_intro = sound.info().loop_mode == LoopMode::Unstated
            && points.is_some_and(|points| points.start > 0);
        let fade_frames = self.fade.as_ref().map_or(0, |fade| fade(sound.rate()));
        let plan = LoopPlan { passes: self.passes, fade_frames, points };
        (sound.game_choices().loops || has_intro).then_some(plan)
    }
}

impl LoopPlan {
    /// Refuses a given loop that is not in the track, and warns of one that ends past it.
    pub(super) fn check(&self, sound: &Sound) -> Result<Option<Warning>> {
        let (Some(LoopPoints { start, end }), Some(samples)) = (self.points, sound.samples())
        else {
            return Ok(None);
        };
        let last = samples.saturating_sub(1);
        if start >= end.min(last) {
            return Err(Error::invalid(
                InvalidKind::PastTheEnd,
                format!(
                    "there is no loop from sample {start} to {end} in a track of {} ({samples} samples)",
                    Timestamp::new(samples, sound.rate())
                ),
            ));
        }
        Ok((end > last).then_some(Warning::LoopPastEnd { end: last }))
    }

    pub(super) fn play(&self) -> Play {
        let looping = self.passes.map_or(Looping::Off, Looping::Passes);
        let play = Play::new().looping(looping).end_fade(self.fade_frames);
        self.points.into_iter().fold(play, Play::loop_points)
    }

    /// The markers for a file of `frames`. A repeated or faded file already has an ending, so it
    /// gets no loop marker.
    pub(super) fn markers(&self, sound: &Sound, frames: Option<u64>) -> Markers {
        let mut markers = Markers::for_sound(sound);
        let (Some(samples), Some(frames)) = (sound.samples(), frames) else { return markers };
        markers.loop_points = self.points.map(|it| it.clamped(samples)).or(markers.loop_points);
        if self.passes.unwrap_or(1) == 1 && self.fade_frames == 0 {
            return markers;
        }
        let Some(LoopPoints { end, .. }) = markers.loop_points.take() else { return markers };
        if self.passes.is_some() && self.fade_frames > 0 {
            // The file fades out inside the loop, and never reaches the startpoints after it.
            markers.startpoints.retain(|point| point.sample <= end);
        }
        for point in markers.startpoints.iter_mut().filter(|point| point.sample > end) {
            point.sample += frames.saturating_sub(samples);
        }
        markers
    }
}
