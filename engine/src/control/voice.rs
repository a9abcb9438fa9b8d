//! The handle of a playing sound.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::Mutex;

use super::length::Route;
use super::loader::Job;
use super::roster::{Lifespan, Member};
use super::{Engine, Looping, Position, Sound, launch, valid};
use crate::mix::{
    Change, Command, Cue, DECLICK_FRAMES, Fade, Jump, Level, MAX_SCHEDULED, Progress, VoiceId,
    VoiceStatus, When,
};
use crate::stream::Cursor;
use crate::{Error, LoopPoints, Result};

/// A sound that is playing. Clones share it, any thread may use it, and dropping it does not stop it.
///
/// Commands take effect at the next render, in the order sent. Each change is spread over 128 frames
/// or more, so that none clicks. Once the voice has ended, they fail with [`Error::Finished`].
#[derive(Clone)]
pub struct Voice(Arc<Shared>);

struct Shared {
    engine: Engine,
    id: VoiceId,
    status: Arc<VoiceStatus>,
    sound: Sound,
    /// With the changes since, which later cursors must be made by.
    route: Mutex<Route>,
    jumps: Mutex<u64>,
}

impl Voice {
    pub(super) fn new(
        engine: Engine,
        id: VoiceId,
        status: Arc<VoiceStatus>,
        sound: Sound,
        route: Route,
    ) -> Self {
        Self(Arc::new(Shared { engine, id, status, sound, route: route.into(), jumps: 0.into() }))
    }

    /// What its events name it by.
    pub fn id(&self) -> VoiceId {
        self.0.id
    }

    /// Whether its last frame has been rendered. Its end is then among the events.
    pub fn is_finished(&self) -> bool {
        self.0.status.is_finished(&self.engine().0.status)
    }

    /// The sample that is coming out of the speakers; `None` until its first one does. Between
    /// wraps and jumps it never runs backwards.
    pub fn audible(&self) -> Option<Progress> {
        self.0.status.timeline.progress_at(self.engine().audible_frame().checked_sub(1)?)
    }

    /// The output frame that it began on, once that has been rendered.
    pub fn first_frame(&self) -> Option<u64> {
        self.0.status.timeline.first_frame()
    }

    /// One past its last output frame, once that has been rendered.
    pub fn end_frame(&self) -> Option<u64> {
        self.0.status.end_frame()
    }

    /// The number of its stems.
    pub fn stems(&self) -> usize {
        self.0.status.stem_peak_bits.len()
    }

    /// Each stem's largest sample since the last call, after that stem's gain. Metering costs
    /// nothing until the first call, which gives zeros.
    pub fn take_stem_peaks(&self) -> Vec<f32> {
        self.0.status.is_metered.store(true, Relaxed);
        self.0
            .status
            .stem_peak_bits
            .iter()
            .map(|bits| f32::from_bits(bits.swap(0, Relaxed)))
            .collect()
    }

    /// Stops it as quickly as makes no click, or with its release if it is a Wii wave.
    pub fn stop(&self) -> Result<()> {
        self.send_then(Change::Stop, |member| member.is_leaving = true)
    }

    /// Ends it on this output frame, fading over the 128 before. A frame already past means now, and
    /// of several the earliest holds.
    pub fn stop_at(&self, frame: u64) -> Result<()> {
        self.schedule(frame.saturating_sub(DECLICK_FRAMES), Fade::Stop { frame })
    }

    /// Fades to silence in a line, and ends. No later command saves it.
    pub fn fade_out(&self, time: Duration) -> Result<()> {
        let fade = Fade::Out { frames: self.engine().fade_frames(time) };
        self.send_then(Change::Fade(None, fade), |member| member.lifespan = Lifespan::Fading)
    }

    /// Holds it where it is.
    pub fn pause(&self) -> Result<()> {
        self.send(Change::Pause(true))
    }

    /// Goes on from where it was held.
    pub fn resume(&self) -> Result<()> {
        self.send(Change::Pause(false))
    }

    /// Sets its volume, in place of the track's own. 1 is unity.
    pub fn set_volume(&self, volume: f32) -> Result<()> {
        self.send(Change::Fade(None, self.fade_to(Level::Volume, volume, None)?))
    }

    /// Moves its volume in a line.
    pub fn fade(&self, volume: f32, time: Duration) -> Result<()> {
        self.send(Change::Fade(None, self.fade_to(Level::Volume, volume, Some(time))?))
    }

    /// A [`fade`](Self::fade) that begins on this output frame. Up to 32 can wait on one voice.
    pub fn fade_at(&self, frame: u64, volume: f32, time: Duration) -> Result<()> {
        self.schedule(frame, self.fade_to(Level::Volume, volume, Some(time))?)
    }

    /// Sets one stem's gain.
    pub fn set_stem_gain(&self, stem: usize, gain: f32) -> Result<()> {
        self.send(Change::Fade(None, self.fade_to(Level::Stem(stem), gain, None)?))
    }

    /// Moves one stem's gain in a line.
    pub fn fade_stem(&self, stem: usize, gain: f32, time: Duration) -> Result<()> {
        self.send(Change::Fade(None, self.fade_to(Level::Stem(stem), gain, Some(time))?))
    }

    /// A [`fade_stem`](Self::fade_stem) that begins on this output frame.
    pub fn fade_stem_at(&self, frame: u64, stem: usize, gain: f32, time: Duration) -> Result<()> {
        self.schedule(frame, self.fade_to(Level::Stem(stem), gain, Some(time))?)
    }

    /// Sets its pan, from -1 (left) to 1. It does nothing to a surround track or one with a position.
    pub fn set_pan(&self, pan: f32) -> Result<()> {
        self.send(Change::Pan(valid::pan(pan)?))
    }

    /// Sets its speed, from 1/256 to 16. 2 is an octave up.
    pub fn set_pitch(&self, pitch: f32) -> Result<()> {
        let filter = self.0.route.lock().tuning.filter(valid::pitch(pitch)?);
        self.send_then(Change::Pitch(pitch, filter), |_| {
            self.0.status.pitch_bits.store(pitch.to_bits(), Relaxed);
        })
    }

    /// Moves it in space. To move it in its track, [`seek`](Self::seek).
    pub fn set_position(&self, position: [f32; 3]) -> Result<()> {
        self.send(Change::Position(valid::position(position)?))
    }

    /// Goes to this sample as soon as it is ready. The old audio plays until then.
    pub fn seek(&self, sample: u64) -> Result<()> {
        self.jump(Position::Sample(sample), When::Now)
    }

    /// Moves all its stems together, and replaces a jump that is still waiting. One made
    /// [now](When::Now) has a crossfade of 128 frames; any other is spliced exactly, like a loop.
    pub fn jump(&self, to: Position, when: When) -> Result<()> {
        self.send_jump(to, when, None)
    }

    /// A [`jump`](Self::jump) after which the old place plays on and fades out, at equal power.
    pub fn crossfade(&self, to: Position, when: When, time: Duration) -> Result<()> {
        self.send_jump(to, when, Some(self.engine().frames(time)))
    }

    /// Calls off the jump that is waiting for its frame or its place in the music, if there is one.
    pub fn cancel_jump(&self) -> Result<()> {
        self.send(Change::CancelJump)
    }

    /// Changes how often it loops, counting from now. Once past its loop's end it plays out.
    pub fn set_looping(&self, looping: Looping) -> Result<()> {
        let mut route = self.0.route.lock();
        let passes = looping.passes()?;
        self.send_then(Change::Passes(passes), |member| {
            if member.lifespan != Lifespan::Fading {
                member.lifespan = Lifespan::of(passes);
            }
        })?;
        route.settings.passes = passes;
        if passes != Some(1) {
            self.cue_head(&route);
        }
        Ok(())
    }

    /// Changes its loop, which is [clamped](LoopPoints::clamped) as the bank's is. If the new loop
    /// is behind it, it plays out: seek too.
    pub fn set_loop_points(&self, loop_points: LoopPoints) -> Result<()> {
        let mut route = self.0.route.lock();
        let course = self.0.sound.course(Some(loop_points))?;
        self.send(Change::LoopPoints(loop_points))?;
        route.course = course;
        self.cue_head(&route);
        Ok(())
    }

    /// Sets one of a sequence's variables, 0 to 31.
    pub fn set_variable(&self, index: u8, value: i16) -> Result<()> {
        self.0.sound.require_variable(index)?;
        let variables = &mut self.0.route.lock().settings.variables;
        self.send(Change::Variable(index, value))?;
        variables.retain(|&(other, _)| other != index);
        variables.push((index, value));
        Ok(())
    }

    pub(super) fn engine(&self) -> &Engine {
        &self.0.engine
    }

    fn fade_to(&self, level: Level, gain: f32, time: Option<Duration>) -> Result<Fade> {
        if let Level::Stem(stem) = level {
            valid::index("the sound", "stem", stem, self.stems())?;
        }
        Ok(Fade::To {
            level,
            gain: valid::gain(gain)?,
            frames: time.map(|time| self.engine().fade_frames(time)),
        })
    }

    fn schedule(&self, frame: u64, fade: Fade) -> Result<()> {
        let waiting = &self.0.status.scheduled;
        let sent = match waiting.fetch_add(1, Relaxed) {
            MAX_SCHEDULED.. if !self.is_finished() => {
                Err(Error::Full { what: "scheduled fades on this voice" })
            }
            _ => self.send(Change::Fade(Some(frame), fade)),
        };
        sent.inspect_err(|_| _ = waiting.fetch_sub(1, Relaxed))
    }

    fn send_jump(&self, to: Position, when: When, crossfade_frames: Option<u64>) -> Result<()> {
        let Shared { id, ref sound, .. } = *self.0;
        let target = sound.sample_at(to)?;
        let when = match when {
            When::At(frame) if frame < self.engine().now() => When::Now,
            When::NextStartpoint if sound.startpoints.is_empty() => {
                return Err(Error::invalid(format!(
                    "{} has no startpoint to wait for",
                    sound.title()
                )));
            }
            When::LoopEnd if sound.sequence().is_some() => return Err(sound.has_own_loop()),
            when => when,
        };
        let cursor = launch::cursor_at(sound, target, &self.0.route.lock().settings);
        let mut jumps = self.0.jumps.lock();
        *jumps += 1;
        let cue = if when == When::Now { Cue::Seek(*jumps) } else { Cue::Jump(*jumps) };
        let awaited = sound.material.store_id().map(|_| cue);
        let jump = Jump { target, when, crossfade_frames, cursor, awaited };
        self.send_then(Change::Jump(jump), |member| {
            if let Some((loader, cue)) = member.loader.as_ref().zip(awaited) {
                loader.send(Job::Cue { id, cue, sample: target });
            }
        })
    }

    /// Without its head a loop is still exact, and only costs the audio thread a pre-roll. So a
    /// refusal here is not the caller's concern.
    fn cue_head(&self, route: &Route) {
        let Shared { id, ref sound, ref engine, .. } = *self.0;
        let Some(sample) = launch::head(sound, &route.course) else { return };
        if sound.material.store_id().is_none() {
            let _ = self.send(Change::Cued(
                Cue::Head(sample),
                Cursor::cued(sound.material.tracks(), sample),
            ));
        } else if let Ok(Member { loader: Some(loader), .. }) = engine.0.desk().roster.get(id) {
            loader.send(Job::Cue { id, cue: Cue::Head(sample), sample });
        }
    }

    fn send(&self, change: Change) -> Result<()> {
        self.send_then(change, |_| ())
    }

    /// `then` runs under the lock, so nothing comes between the command and it.
    fn send_then(&self, change: Change, then: impl FnOnce(&mut Member)) -> Result<()> {
        let mut desk = self.engine().0.desk_for(1)?;
        then(desk.roster.get(self.id())?);
        desk.push(Command::Voice(self.id(), change));
        Ok(())
    }
}

impl fmt::Debug for Voice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Voice").field("id", &self.id()).field("sound", &self.0.sound).finish()
    }
}
