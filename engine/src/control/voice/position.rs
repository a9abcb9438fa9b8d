//! A voice's position in its track: reading it, seeking, jumping and looping.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::base::error::{Error, InvalidKind, Result};
use crate::control::playback::Playback;
use crate::control::voice::Voice;
use crate::control::voice_state::VoiceSettings;
use crate::control::voice_table::Lifespan;
use crate::format::info::LoopPoints;
use crate::mix::DECLICK_FRAMES;
use crate::mix::command::{JumpCommand, VoiceCommand, When};
use crate::mix::cue::Cue;
use crate::mix::timeline::Progress;
use crate::sound::handle::Position;
use crate::sound::looping::Looping;
use crate::sound::streaming::Streaming;
use crate::stream::cursor::Cursor;
use crate::stream::read_ahead::PinnedChunks;
use crate::stream::transport::Transport;

impl Voice {
    /// The sample that is coming out of the speakers, or `None` before the first is heard. It never
    /// runs backwards, except at a wrap or a jump.
    pub fn audible(&self) -> Option<Progress> {
        let heard =
            self.state.status.timeline.progress_at(self.engine.audible_frame().checked_sub(1)?)?;
        // Under FMOD streaming, the silence that makes up for short passes lies past the track's
        // end.
        Some(Progress { sample: self.state.sound.data.length().limit(0, heard.sample), ..heard })
    }

    /// The place to show to a user and to seek from. It is the [audible](Self::audible) one, except
    /// that a start or a seek counts at once, before it is heard.
    pub fn progress(&self) -> Progress {
        let mut settings = self.state.settings.lock();
        let heard_until = self.engine.audible_frame();
        let Playback { transport, conversion, pitch, .. } = settings.playback;
        let start = Progress { sample: transport.position, pass: transport.wraps_done };
        let (progress, is_paused) = (self.audible().unwrap_or(start), self.is_paused());
        settings.unheard_seek.take_if(|&mut (target, sent)| {
            // A pause ramps down, so play runs a little past a seek that is sent along with it.
            let frames_past = conversion.frames_for(progress.sample.abs_diff(target), pitch);
            let rests_at_target = is_paused && frames_past <= DECLICK_FRAMES;
            self.state.status.has_jumped_in(sent..heard_until) && !rests_at_target
        });
        settings.unheard_seek.map_or(progress, |(sample, _)| Progress { sample, ..progress })
    }

    /// The [`progress`](Self::progress) as a time from the track's start.
    pub fn time(&self) -> Duration {
        self.sound().time_of(self.progress().sample)
    }

    /// The sample that is `seconds` after the voice's [`progress`](Self::progress), or before it if
    /// `seconds` is negative. Going forwards it wraps as play would. The result is always within
    /// the track.
    pub fn sample_after(&self, seconds: f64) -> u64 {
        let (from, sound) = (self.progress().sample, &self.state.sound);
        let samples = (seconds.abs() * f64::from(sound.rate())) as u64;
        let settings = self.state.settings.lock();
        let transport = Transport::new(from, self.wraps_left(&settings));
        let to = match seconds < 0.0 {
            true => from.saturating_sub(samples),
            false => transport.position_after(samples, &settings.playback.region),
        };
        sound.samples().map_or(to, |length| to.min(length.saturating_sub(1)))
    }

    /// How the voice streams MPEG.
    pub fn streaming(&self) -> Streaming {
        self.state.sound.streaming
    }

    /// The sample of the first track that is really being played, minus the voice's position. It is
    /// negative where FMOD has landed early, and always 0 under [`Streaming::Exact`].
    pub fn drift(&self) -> i64 {
        self.state.status.drift.load(Relaxed)
    }

    /// Whether a seek or a jump to `sample` would do nothing. Under [`Streaming::Fmod`] that is so
    /// past the loop's end, while the voice loops.
    pub fn ignores_seek(&self, sample: u64) -> bool {
        let settings = self.state.settings.lock();
        let loops = self.wraps_left(&settings) != Some(0);
        self.state.sound.ignores_seek(sample, &settings.playback.region, loops)
    }

    /// Goes to this sample as soon as it is ready. The old audio plays until then.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a sample past the end.
    pub fn seek(&self, sample: u64) -> Result<()> {
        self.jump(Position::Sample(sample), When::Now)
    }

    /// A [`seek`](Self::seek) to a time from the track's start.
    ///
    /// # Errors
    /// The same.
    pub fn seek_time(&self, time: Duration) -> Result<()> {
        self.jump(Position::Time(time), When::Now)
    }

    /// Jumps to another position, with all stems together. This replaces a jump that is still
    /// waiting. A jump made [now](When::Now) has a crossfade of 128 frames; any other is spliced
    /// exactly, like a loop.
    ///
    /// # Errors
    /// [`Error::NoSuchIndex`] for a startpoint that the track lacks. [`Error::Invalid`] for a place
    /// past the end, or for a `when` that cannot come in this sound.
    pub fn jump(&self, to: Position, when: When) -> Result<()> {
        self.send_jump(to, when, None)
    }

    /// A [`jump`](Self::jump) after which the old place plays on and fades out, at equal power.
    ///
    /// # Errors
    /// As [`jump`](Self::jump).
    pub fn crossfade(&self, to: Position, when: When, time: Duration) -> Result<()> {
        self.send_jump(to, when, Some(self.engine.frames(time)))
    }

    /// Cancels the jump that is waiting for its frame or its place in the music, if there is one.
    pub fn cancel_jump(&self) -> Result<()> {
        self.send(VoiceCommand::CancelJump)
    }

    /// How the voice will loop from here on. The passes are those that are left, including this
    /// one.
    pub fn looping(&self) -> Looping {
        match self.wraps_left(&self.state.settings.lock()) {
            None => Looping::Forever,
            Some(0) => Looping::Off,
            Some(wraps) => Looping::Passes(wraps + 1),
        }
    }

    /// Changes how often the voice loops, counting from now. If it is already past the loop's end,
    /// it plays on to the end of the track.
    ///
    /// # Errors
    /// [`Error::Invalid`] for 0 passes.
    pub fn set_looping(&self, looping: Looping) -> Result<()> {
        let (mut settings, passes) = (self.state.settings.lock(), looping.passes()?);
        self.set_locked(&settings, &self.controls().passes, passes)?;
        self.engine.0.queue.lock().voices.set_lifespan(self.id(), Lifespan::of(passes));
        settings.playback.options.sequence.passes = passes;
        settings.playback.transport.wraps_left = passes.map(|passes| passes - 1);
        settings.counted_from_pass = self.rendered_pass().unwrap_or(settings.counted_from_pass);
        self.cue_loop_start(&mut settings);
        Ok(())
    }

    /// Changes its loop, which is [clamped](LoopPoints::clamped) as the bank's is. If play is
    /// already past the new loop, it goes on to the end of the track unless you also seek.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a sequence, which loops by its own commands.
    pub fn set_loop_points(&self, loop_points: LoopPoints) -> Result<()> {
        let mut settings = self.state.settings.lock();
        let region = self.state.sound.loop_region(Some(loop_points))?;
        self.set_locked(&settings, &self.controls().loop_points, loop_points)?;
        settings.playback.region = region;
        self.cue_loop_start(&mut settings);
        Ok(())
    }

    /// Its loop, after clamping. A sequence has none.
    pub fn loop_points(&self) -> Option<LoopPoints> {
        Some(
            self.state.settings.lock().playback.region.loop_points.clamped(self.sound().samples()?),
        )
    }

    /// The output frames until its fixed end, if it has one.
    pub(in crate::control) fn frames_left(&self) -> Option<u64> {
        let played = self.first_frame().map_or(0, |first| self.engine.now().saturating_sub(first));
        Some(self.state.settings.lock().playback.limit_frames?.saturating_sub(played))
    }

    fn rendered_pass(&self) -> Option<u32> {
        Some(self.state.status.timeline.progress_at(self.engine.now())?.pass)
    }

    fn wraps_left(&self, settings: &VoiceSettings) -> Option<u32> {
        let wraps = self.rendered_pass().unwrap_or(0).saturating_sub(settings.counted_from_pass);
        settings.playback.transport.wraps_left.map(|left| left.saturating_sub(wraps))
    }

    fn send_jump(&self, to: Position, when: When, crossfade_frames: Option<u64>) -> Result<()> {
        let (sound, now) = (&self.state.sound, self.engine.now());
        if sound.callback().is_some() {
            return Err(sound.no_loop_error());
        }
        let target = sound.sample_at(to)?;
        if self.ignores_seek(target) {
            return self.require_unfinished();
        }
        let when = match when {
            When::At(frame) if frame < now => When::Now,
            When::NextStartpoint if sound.startpoints.is_empty() => {
                let problem = format!("{} has no startpoint to wait for", sound.title());
                return Err(Error::invalid(InvalidKind::NoStartpoint, problem));
            }
            When::LoopEnd if sound.loop_points().is_none() => {
                return Err(sound.no_loop_error());
            }
            when => when,
        };
        let options = self.state.settings.lock().playback.options.clone();
        let needs_loader = sound.data.is_slow_to_cue(target);
        let cursor = if needs_loader {
            self.engine.0.start_loading()?;
            Cursor::new(&sound.data, &options, target)
        } else {
            Cursor::cued(&sound.data, &options, target, PinnedChunks::default())
        };

        let mut settings = self.state.settings.lock();
        let number = settings.jumps + 1;
        let cue = if when == When::Now { Cue::Seek(number) } else { Cue::Jump(number) };
        let loading = needs_loader.then_some(cue);
        self.send(VoiceCommand::Jump(JumpCommand {
            target,
            when,
            crossfade_frames,
            cursor,
            loading,
        }))?;
        settings.jumps = number;
        if when == When::Now {
            settings.unheard_seek = Some((target, now));
        }
        loading.inspect(|&cue| self.request_cue(cue, target, &options));
        Ok(())
    }

    /// Prepares a cursor at the loop's start. Errors are ignored: without the cursor the loop is
    /// still exact, and only costs the audio thread a pre-roll.
    fn cue_loop_start(&self, settings: &mut VoiceSettings) {
        let (layers, options) = (&self.state.sound.data, &settings.playback.options);
        let sample = settings.playback.pre_rolled_loop_start(&self.state.sound);
        let Some(sample) = sample.filter(|&it| Some(it) != settings.cued_loop_start) else {
            return;
        };
        if layers.is_streamed() {
            self.request_cue(Cue::LoopStart, sample, options);
        } else {
            let cursor = Cursor::cued(layers, options, sample, PinnedChunks::default());
            let _ = self.send(VoiceCommand::Cued(Cue::LoopStart, cursor.for_loop_start()));
        }
        settings.cued_loop_start = Some(sample);
    }
}
