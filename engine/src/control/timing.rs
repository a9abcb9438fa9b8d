//! Resolves a play's start, loop, pitch and duration against its sound.

use std::time::Duration;

use crate::base::error::Result;
use crate::base::{limits, valid};
use crate::control::play::Play;
use crate::control::playback::Playback;
use crate::control::voice::Voice;
use crate::dsp::resample::{RateConversion, Resampler};
use crate::format::info::{LoopMode, LoopPoints};
use crate::mix::timeline::Progress;
use crate::mix::voice::pitch::playable;
use crate::sequence::settings::SequenceSettings;
use crate::sound::handle::{Position, Sound};
use crate::sound::looping::Looping;
use crate::stream::track::ReadOptions;
use crate::stream::transport::Transport;

/// A stretch of play on both sides of a loop's wrap, for listening to the join.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seam {
    /// Where to begin.
    pub first_sample: u64,
    /// How many samples to play from there, looping.
    pub samples: u64,
}

impl Play {
    /// The output frames that `sound` will give at `rate` Hz with no later command, or `None` if it
    /// has no end. To find out, a sequence is run through in silence.
    ///
    /// # Errors
    /// As [`Engine::play`](crate::Engine::play), for the rate and the settings of time and pitch.
    pub fn output_frames(&self, sound: &Sound, rate: u32) -> Result<Option<u64>> {
        limits::require("the output's sample rate", rate.into(), limits::RATE_HZ)?;
        Ok(self
            .clone()
            .or_defaults(sound)
            .playback(sound, rate, Resampler::Linear)?
            .frames_to_end(sound))
    }

    /// The loop that `sound` has under these settings, after clamping. A sequence has none.
    pub fn loop_of(&self, sound: &Sound) -> Option<LoopPoints> {
        let points = self.loop_points.or(sound.defaults().loop_points).or(sound.loop_points())?;
        Some(points.clamped(sound.samples()?))
    }

    /// The stretch from `side` before the [loop's](Self::loop_of) end until `side` after the wrap.
    pub fn seam_of(&self, sound: &Sound, side: Duration) -> Option<Seam> {
        let after = sound.samples_in(side);
        let loop_end = self.loop_of(sound)?.end + 1;
        let before = after.min(loop_end);
        Some(Seam { first_sample: loop_end - before, samples: before.saturating_add(after) })
    }

    /// Continues `voice` in `sound`, which may be a new version of the same track. The position,
    /// the remaining passes and duration, and the pause all carry over. If `sound` is too short for
    /// that position, it begins at its start. This [replaces](Self::replacing) `voice`.
    pub fn continuing(self, voice: &Voice, sound: &Sound, crossfade: Duration) -> Self {
        let Progress { sample, pass } = voice.progress();
        let sample = sample * u64::from(sound.rate()) / u64::from(voice.sound().rate());
        let looping = match (self.looping, voice.looping()) {
            // A voice with an end fade reports an endless loop, because it loops during the fade.
            (Some(Looping::Passes(passes)), Looping::Forever) if self.end_fade_frames > 0 => {
                Looping::Passes(passes.saturating_sub(pass).max(1))
            }
            (_, left) => left,
        };
        let play = Self {
            first_pass: pass,
            is_paused: voice.is_paused(),
            duration_frames: self.duration_frames.map(|own| voice.frames_left().unwrap_or(own)),
            ..self
        };
        let has_place = !sound.data.length().ends_by(sample);
        let play = play.seek(if has_place { sample } else { 0 }).looping(looping);
        play.replacing(voice, crossfade)
    }

    /// Whether `sound` will begin at 0 although these settings ask for a later place. Under
    /// [`Streaming::Fmod`](crate::Streaming::Fmod) a looping sound cannot begin past its loop's
    /// end.
    pub fn ignores_start(&self, sound: &Sound) -> bool {
        let (play, sound) = (self.clone().or_defaults(sound), sound.streamed(self.streaming));
        let loops = play.looping_of(&sound).passes().is_ok_and(|passes| passes != Some(1));
        match (play.from.map(|from| sound.sample_at(from)), sound.loop_region(play.loop_points)) {
            (Some(Ok(sample)), Ok(region)) => sound.ignores_seek(sample, &region, loops),
            _ => false,
        }
    }

    fn looping_of(&self, sound: &Sound) -> Looping {
        self.looping.unwrap_or(match sound.info().loop_mode {
            LoopMode::Forward | LoopMode::PingPong => Looping::Forever,
            LoopMode::Unstated | LoopMode::Off => Looping::Off,
        })
    }

    pub(super) fn playback(
        &self,
        sound: &Sound,
        output_rate: u32,
        resampler: Resampler,
    ) -> Result<Playback> {
        let (looping, sound) = (self.looping_of(sound), &sound.streamed(self.streaming));
        let passes = looping.passes()?;
        self.variables.iter().try_for_each(|&(index, _)| sound.require_variable(index))?;
        let region = sound.loop_region(self.loop_points)?;
        let asked = sound.sample_at(self.from.unwrap_or(Position::Sample(0)))?;
        let start = if sound.ignores_seek(asked, &region, passes != Some(1)) { 0 } else { asked };
        let mut transport = Transport::new(start, passes.map(|passes| passes - 1));
        transport.wraps_done = self.first_pass;

        let track_pitch = Some(sound.info().pitch).filter(|pitch| !self.is_raw && *pitch > 0.0);
        let own_pitch = valid::pitch(self.pitch.unwrap_or(track_pitch.map_or(1.0, playable)))?;
        let pitch = playable(own_pitch);
        let resampler = self.resampler.unwrap_or(resampler);
        let conversion = RateConversion { track_rate: sound.rate(), output_rate, resampler };
        let frames_of_samples = self.duration_samples.map(|it| conversion.frames_for(it, pitch));
        let limit_frames = self.duration_frames.into_iter().chain(frames_of_samples).min();

        let sequence = SequenceSettings {
            seed: self.seed.unwrap_or(SequenceSettings::default().seed),
            variables: self.variables.clone(),
            passes,
            is_timed: limit_frames.is_some(),
        };
        let options = ReadOptions { sequence };
        let mut playback =
            Playback { region, transport, options, conversion, own_pitch, pitch, limit_frames };
        if self.end_fade_frames > 0 {
            let fades_in_loop = matches!(looping, Looping::Passes(_)) && limit_frames.is_none();
            playback.place_end_fade(sound, self.end_fade_frames, fades_in_loop);
        }
        playback.require_start(sound).map(|()| playback)
    }
}
