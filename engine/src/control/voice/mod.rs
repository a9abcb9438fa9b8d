//! The handle of a playing sound.

mod position;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::Mutex;

use crate::base::error::{Error, Result};
use crate::base::valid;
use crate::control::engine::Engine;
use crate::control::playback::Playback;
use crate::control::voice_table::Lifespan;
use crate::load::loader::CueRequest;
use crate::mix::DECLICK_FRAMES;
use crate::mix::command::{FadeCommand, GainTarget, VoiceCommand};
use crate::mix::cue::Cue;
use crate::mix::event::VoiceId;
use crate::mix::renderer::Command;
use crate::mix::status::VoiceStatus;
use crate::mix::voice::gains::MAX_SCHEDULED;
use crate::sound::handle::Sound;
use crate::stream::track::ReadOptions;

/// A sound that is playing. Clones share it, and dropping it does not stop the sound.
///
/// Any thread but the audio thread may call it. Commands take effect at the next render, in the
/// order sent. Each change is spread over 128 frames or more, so that none clicks.
///
/// # Errors
/// Every command fails with [`Error::Finished`] once the voice has ended or its engine
/// [is closed](Engine::is_closed), and with [`Error::Full`] if 4,096 commands are waiting for a
/// render. A command that fails changes nothing.
#[derive(Clone)]
pub struct Voice(Arc<VoiceShared>);

struct VoiceShared {
    engine: Engine,
    id: VoiceId,
    status: Arc<VoiceStatus>,
    sound: Sound,
    /// Locked while a command that changes the settings is sent, so that the renderer gets the
    /// changes in the same order.
    settings: Mutex<VoiceSettings>,
}

/// What the voice has been told so far.
struct VoiceSettings {
    playback: Playback,
    is_paused: bool,
    /// The pass that `playback.transport.wraps_left` counts from.
    counted_from_pass: u32,
    /// The number of seeks and jumps sent.
    jumps: u64,
    /// The latest seek's target and the frame that it was sent on, until it has been heard.
    unheard_seek: Option<(u64, u64)>,
}

impl Voice {
    pub(super) fn new(
        engine: Engine,
        id: VoiceId,
        status: Arc<VoiceStatus>,
        sound: Sound,
        playback: Playback,
        is_paused: bool,
    ) -> Self {
        let counted_from_pass = playback.transport.wraps_done;
        let settings =
            VoiceSettings { playback, is_paused, counted_from_pass, jumps: 0, unheard_seek: None };
        Self(Arc::new(VoiceShared { engine, id, status, sound, settings: settings.into() }))
    }

    /// The id that its events carry.
    pub fn id(&self) -> VoiceId {
        self.0.id
    }

    /// The sound that it plays.
    pub fn sound(&self) -> &Sound {
        &self.0.sound
    }

    /// Whether its last frame has been rendered. Its `End` event is then in the queue.
    pub fn is_finished(&self) -> bool {
        self.0.status.is_finished(&self.engine().0.queue.status)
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

    /// Each stem's largest sample since the last call, after that stem's gain. Metering starts with
    /// the first call, which returns zeros.
    pub fn take_stem_peaks(&self) -> Vec<f32> {
        self.0.status.is_metered.store(true, Relaxed);
        let peaks = self.0.status.stem_peak_bits.iter();
        peaks.map(|bits| f32::from_bits(bits.swap(0, Relaxed))).collect()
    }

    /// Stops the voice with the shortest fade that makes no click. A Wii wave plays its release
    /// instead.
    pub fn stop(&self) -> Result<()> {
        self.send_with(VoiceCommand::Stop, Some(Lifespan::Stopping))
    }

    /// Ends the voice on this output frame, after a fade of 128 frames. A frame already past means
    /// now. Of several such calls, the earliest frame wins.
    ///
    /// # Errors
    /// [`Error::Full`] if 32 scheduled fades and stops are waiting on this voice.
    pub fn stop_at(&self, frame: u64) -> Result<()> {
        self.schedule(frame.saturating_sub(DECLICK_FRAMES), FadeCommand::Stop { frame })
    }

    /// Fades linearly to silence, and ends. No later command can undo that.
    pub fn fade_out(&self, time: Duration) -> Result<()> {
        let fade = FadeCommand::Out { frames: self.engine().fade_frames(time) };
        self.send_with(VoiceCommand::Fade(None, fade), Some(Lifespan::FadingOut))
    }

    /// Pauses the voice.
    pub fn pause(&self) -> Result<()> {
        self.set_paused(true)
    }

    /// Resumes the voice where it was paused.
    pub fn resume(&self) -> Result<()> {
        self.set_paused(false)
    }

    /// Whether the voice itself is paused. A pause of its group does not count.
    pub fn is_paused(&self) -> bool {
        self.0.settings.lock().is_paused
    }

    /// Sets its volume, which overrides the track's own. 1 is unity.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a volume outside 0 to [`MAX_GAIN`](crate::MAX_GAIN).
    pub fn set_volume(&self, volume: f32) -> Result<()> {
        self.send(VoiceCommand::Fade(None, self.fade_to(GainTarget::Volume, volume, None)?))
    }

    /// Ramps its volume linearly.
    ///
    /// # Errors
    /// As [`set_volume`](Self::set_volume).
    pub fn fade(&self, volume: f32, time: Duration) -> Result<()> {
        self.send(VoiceCommand::Fade(None, self.fade_to(GainTarget::Volume, volume, Some(time))?))
    }

    /// A [`fade`](Self::fade) that begins on this output frame.
    ///
    /// # Errors
    /// As [`set_volume`](Self::set_volume) and [`stop_at`](Self::stop_at).
    pub fn fade_at(&self, frame: u64, volume: f32, time: Duration) -> Result<()> {
        self.schedule(frame, self.fade_to(GainTarget::Volume, volume, Some(time))?)
    }

    /// Sets one stem's gain.
    ///
    /// # Errors
    /// [`Error::NoSuchIndex`] for a stem that the sound lacks, and [`Error::Invalid`] for a gain
    /// outside 0 to [`MAX_GAIN`](crate::MAX_GAIN).
    pub fn set_stem_gain(&self, stem: usize, gain: f32) -> Result<()> {
        self.send(VoiceCommand::Fade(None, self.fade_to(GainTarget::Stem(stem), gain, None)?))
    }

    /// Ramps one stem's gain linearly.
    ///
    /// # Errors
    /// As [`set_stem_gain`](Self::set_stem_gain).
    pub fn fade_stem(&self, stem: usize, gain: f32, time: Duration) -> Result<()> {
        self.send(VoiceCommand::Fade(None, self.fade_to(GainTarget::Stem(stem), gain, Some(time))?))
    }

    /// A [`fade_stem`](Self::fade_stem) that begins on this output frame.
    ///
    /// # Errors
    /// As [`set_stem_gain`](Self::set_stem_gain) and [`stop_at`](Self::stop_at).
    pub fn fade_stem_at(&self, frame: u64, stem: usize, gain: f32, time: Duration) -> Result<()> {
        self.schedule(frame, self.fade_to(GainTarget::Stem(stem), gain, Some(time))?)
    }

    /// Sets its pan, from -1 (left) to 1. It has no effect on a surround track, or on a voice with
    /// a position.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a pan outside that range.
    pub fn set_pan(&self, pan: f32) -> Result<()> {
        self.send(VoiceCommand::Pan(valid::pan(pan)?))
    }

    /// Sets its speed, from 1/256 to 16. 2 is an octave up.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a pitch outside that range.
    pub fn set_pitch(&self, pitch: f32) -> Result<()> {
        let settings = self.0.settings.lock();
        let filter = settings.playback.conversion.filter(valid::pitch(pitch)?);
        self.send(VoiceCommand::Pitch(pitch, filter))?;
        self.0.status.pitch_bits.store(pitch.to_bits(), Relaxed);
        Ok(())
    }

    /// Moves the voice in 3D space. To move it in its track, use [`seek`](Self::seek).
    ///
    /// # Errors
    /// [`Error::Invalid`] for a coordinate that is not finite.
    pub fn set_position(&self, position: [f32; 3]) -> Result<()> {
        self.send(VoiceCommand::Position(valid::position(position)?))
    }

    /// Sets one of a sequence's variables, 0 to 31.
    ///
    /// # Errors
    /// [`Error::NoSuchIndex`] for another index, or for a sound that is not a sequence.
    pub fn set_variable(&self, index: u8, value: i16) -> Result<()> {
        self.0.sound.require_variable(index)?;
        let variables = &mut self.0.settings.lock().playback.options.sequence.variables;
        self.send(VoiceCommand::Variable(index, value))?;
        variables.retain(|&(other, _)| other != index);
        variables.push((index, value));
        Ok(())
    }

    pub(super) fn engine(&self) -> &Engine {
        &self.0.engine
    }

    /// Asks a loader for a cursor that is ready at `sample`.
    pub(super) fn request_cue(&self, cue: Cue, sample: u64, options: &ReadOptions) {
        self.engine().0.request_cue(CueRequest {
            voice: self.id(),
            status: Arc::clone(&self.0.status),
            sound: self.0.sound.clone(),
            options: options.clone(),
            cue,
            sample,
        });
    }

    fn set_paused(&self, is_paused: bool) -> Result<()> {
        let mut settings = self.0.settings.lock();
        self.send(VoiceCommand::Pause(is_paused)).map(|()| settings.is_paused = is_paused)
    }

    fn fade_to(
        &self,
        target: GainTarget,
        gain: f32,
        time: Option<Duration>,
    ) -> Result<FadeCommand> {
        if let GainTarget::Stem(stem) = target {
            valid::index("the sound", "stem", stem, self.stems())?;
        }
        let frames = time.map(|time| self.engine().fade_frames(time));
        Ok(FadeCommand::To { target, gain: valid::gain(gain)?, frames })
    }

    fn schedule(&self, frame: u64, fade: FadeCommand) -> Result<()> {
        let waiting = &self.0.status.scheduled;
        let sent = match waiting.fetch_add(1, Relaxed) {
            MAX_SCHEDULED.. if !self.is_finished() => {
                Err(Error::Full { what: "scheduled fades on this voice" })
            }
            _ => self.send(VoiceCommand::Fade(Some(frame), fade)),
        };
        sent.inspect_err(|_| _ = waiting.fetch_sub(1, Relaxed))
    }

    fn send(&self, command: VoiceCommand) -> Result<()> {
        self.send_with(command, None)
    }

    /// Sends a command, and records the `lifespan` that it gives the voice.
    fn send_with(&self, command: VoiceCommand, lifespan: Option<Lifespan>) -> Result<()> {
        let mut state = self.engine().0.queue.reserve(1)?;
        if !state.voices.contains(self.id()) {
            return Err(Error::Finished);
        }
        lifespan.inspect(|&lifespan| state.voices.set_lifespan(self.id(), lifespan));
        state.push(Command::Voice(self.id(), command));
        Ok(())
    }
}

impl fmt::Debug for Voice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Voice").field("id", &self.id()).field("sound", &self.0.sound).finish()
    }
}
