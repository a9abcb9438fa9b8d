//! Where a voice will begin, and how long it will play.

use std::sync::Arc;

use super::sound::PLACE_ASKED_FOR;
use super::{Looping, Play, Position, Sound, valid};
use crate::format::limits;
use crate::mix::{PITCH, Resampler, Tuning};
use crate::sequence::{Outcome, SequenceSettings};
use crate::stream::{Course, Transport, song_samples};
use crate::{LoopMode, Result};

/// A voice's way through its sound, as it is when it begins.
pub(super) struct Route {
    pub course: Course,
    pub transport: Transport,
    pub settings: SequenceSettings,
    pub tuning: Tuning,
    pub pitch: f32,
    /// The output frames after which it is cut off, if it has not ended.
    pub limit_frames: Option<u64>,
}

impl Play {
    /// The output frames that `sound` will give at `rate` Hz if it is left alone; `None` if it has no
    /// end. To tell, a sequence is run through in silence.
    pub fn output_frames(&self, sound: &Sound, rate: u32) -> Result<Option<u64>> {
        limits::require("the output's sample rate", rate.into(), limits::RATE_HZ)?;
        Ok(self.route(sound, rate, Resampler::Linear)?.frames_to_end(sound))
    }

    pub(super) fn route(
        &self,
        sound: &Sound,
        output_rate: u32,
        resampler: Resampler,
    ) -> Result<Route> {
        let looping = self.looping.unwrap_or(match sound.info().loop_mode {
            LoopMode::Forward | LoopMode::PingPong => Looping::Forever,
            LoopMode::Unstated | LoopMode::Off => Looping::Off,
        });
        let passes = looping.passes()?;
        self.variables.iter().try_for_each(|&(index, _)| sound.require_variable(index))?;
        let own_pitch = Some(sound.info().pitch).filter(|pitch| !self.is_raw && *pitch > 0.0);
        let own_pitch = own_pitch.map_or(1.0, |pitch| pitch.clamp(*PITCH.start(), *PITCH.end()));
        let usual = SequenceSettings::default();
        let mut route = Route {
            course: sound.course(self.loop_points)?,
            transport: Transport::new(
                sound.sample_at(self.from.unwrap_or(Position::Sample(0)))?,
                passes.map(|passes| passes - 1),
            ),
            settings: SequenceSettings {
                seed: self.seed.unwrap_or(usual.seed),
                variables: self.variables.clone(),
                passes,
                is_timed: self.duration_frames.is_some(),
            },
            tuning: Tuning { track_rate: sound.rate(), output_rate, resampler },
            pitch: valid::pitch(self.pitch.unwrap_or(own_pitch))?,
            limit_frames: self.duration_frames,
        };
        if self.end_fade_frames > 0 {
            let fades_in_loop =
                matches!(looping, Looping::Passes(_)) && self.duration_frames.is_none();
            match fades_in_loop.then(|| route.samples_to_last_loop_end(sound)).flatten() {
                Some(samples) => {
                    route.limit_frames =
                        Some(route.frames_for(samples).saturating_add(self.end_fade_frames));
                    (route.transport.wraps_left, route.settings.passes) = (None, None);
                }
                None => route.limit_frames = route.frames_to_end(sound),
            }
        }
        route.require_start(sound).map(|()| route)
    }
}

impl Route {
    fn frames_for(&self, samples: u64) -> u64 {
        self.tuning.frames_for(samples, self.pitch)
    }

    /// Refuses a start past the end of a sequence, which only running it can tell.
    fn require_start(&self, sound: &Sound) -> Result<()> {
        let start = self.transport.position;
        let Some(song) = sound.sequence().filter(|_| start > 0) else { return Ok(()) };
        match song_samples(Arc::clone(song), &self.settings, None, start + 1) {
            (samples, Outcome::Ended) => Err(sound.past_the_end(PLACE_ASKED_FOR, start, samples)),
            _ => Ok(()),
        }
    }

    /// `None` if play does not come to a loop's end.
    fn samples_to_last_loop_end(&self, sound: &Sound) -> Option<u64> {
        let Some(song) = sound.sequence() else {
            return self.transport.samples_to_last_loop_end(&self.course);
        };
        let settings = SequenceSettings { passes: Some(u32::MAX), ..self.settings.clone() };
        let (samples, outcome) =
            song_samples(Arc::clone(song), &settings, self.settings.passes, u64::MAX);
        samples.checked_sub(self.transport.position).filter(|_| outcome == Outcome::Looped)
    }

    pub(super) fn frames_to_end(&self, sound: &Sound) -> Option<u64> {
        let samples = match sound.sequence() {
            None => self.transport.samples_to_end(&self.course),
            Some(song) => {
                let start = self.transport.position;
                let limit = self
                    .limit_frames
                    .map(|frames| (frames as f64 * self.tuning.ratio(self.pitch)) as u64);
                // With no limit at all, a song that wraps once is taken to wrap for ever.
                let wraps = (limit.is_none() && self.settings.passes.is_none()).then_some(1);
                let max_samples = limit.map_or(u64::MAX, |limit| limit.saturating_add(start + 1));
                let (samples, outcome) =
                    song_samples(Arc::clone(song), &self.settings, wraps, max_samples);
                (outcome != Outcome::Looped).then_some(samples.saturating_sub(start))
            }
        };
        samples.map(|samples| self.frames_for(samples)).into_iter().chain(self.limit_frames).min()
    }
}
