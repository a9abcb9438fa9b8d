//! The handle of a playing sound.

mod gain;
mod listing;
mod position;
mod spatial;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::base::valid;
use crate::control::engine::Engine;
use crate::control::group::Group;
use crate::control::voice_state::{VoiceSettings, VoiceState};
use crate::control::voice_table::Lifespan;
use crate::dsp::filter::Pass;
use crate::load::loader::CueRequest;
use crate::mix::DECLICK_FRAMES;
use crate::mix::command::{FadeCommand, VoiceCommand};
use crate::mix::controls::VoiceControls;
use crate::mix::cue::Cue;
use crate::mix::event::VoiceId;
use crate::mix::latest::{Latest, Words};
use crate::mix::message::Command;
use crate::mix::packed::Packed;
use crate::mix::voice::gains::MAX_SCHEDULED;
use crate::sound::handle::Sound;
use crate::stream::track::ReadOptions;

/// A sound that is playing. Clones share it and compare equal, and dropping it does not stop the
/// sound.
///
/// Any thread but the audio thread may call it. Commands take effect at the next render, in the
/// order sent. Each change is spread over 128 frames or more, so that none clicks. A getter gives
/// what was last set, at once.
///
/// # Errors
/// Every command fails with [`Error::Finished`] once the voice has ended or its engine
/// [is closed](Engine::is_closed). Fades, jumps and moves to a group are queued, and fail with
/// [`Error::Full`] if 4,096 commands are waiting for a render. A call that only sets a value
/// replaces the one that is waiting, and neither it nor [`stop`](Self::stop) is ever refused for
/// that. A command that fails changes nothing.
#[derive(Clone)]
pub struct Voice {
    state: Arc<VoiceState>,
    /// Held here too, so that a move need not touch `state`.
    packed: Packed,
    engine: Engine,
}

impl Voice {
    pub(super) fn new(engine: Engine, state: Arc<VoiceState>) -> Self {
        Self { packed: state.status.controls.packed.clone(), state, engine }
    }

    /// The id that its events carry.
    pub fn id(&self) -> VoiceId {
        self.state.id
    }

    /// The sound that it plays.
    pub fn sound(&self) -> &Sound {
        &self.state.sound
    }

    /// Whether its last frame has been rendered. Its `End` event is then in the queue.
    pub fn is_finished(&self) -> bool {
        self.engine.0.queue.status.is_finished(&self.packed)
    }

    /// Whether it is playing, paused or waiting. Unlike [`is_finished`](Self::is_finished), this
    /// changes as soon as the voice is stopped or stolen.
    pub fn is_alive(&self) -> bool {
        !self.is_finished() && !self.state.is_stopped.load(Relaxed)
    }

    /// Whether it was only keeping time in the last render, because it is silent or is not among the
    /// [real voices](Engine::set_real_voices).
    pub fn is_virtual(&self) -> bool {
        self.state.status.is_virtual.load(Relaxed)
    }

    /// The output frames for which it was silent because its bytes were late.
    pub fn starved_frames(&self) -> u64 {
        self.state.status.starved_frames.load(Relaxed)
    }

    /// The output frame that it began on, once that has been rendered.
    pub fn first_frame(&self) -> Option<u64> {
        self.state.status.timeline.first_frame()
    }

    /// One past its last output frame, once that has been rendered.
    pub fn end_frame(&self) -> Option<u64> {
        self.state.status.end_frame()
    }

    /// Stops the voice with the shortest fade that makes no click. A Wii wave plays its release
    /// instead.
    pub fn stop(&self) -> Result<()> {
        let mut state = self.engine.0.queue.reserve(0)?;
        state.voices.get(self.id())?;
        state.push_stop(&[self.id()], Command::Voice(self.id(), VoiceCommand::Stop));
        Ok(())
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
        let fade = FadeCommand::Out { frames: self.engine.fade_frames(time) };
        self.send_with(VoiceCommand::Fade(None, fade), Some(Lifespan::FadingOut))
    }

    /// Pauses the voice.
    pub fn pause(&self) -> Result<()> {
        self.set(&self.controls().is_paused, true)
    }

    /// Resumes the voice where it was paused.
    pub fn resume(&self) -> Result<()> {
        self.set(&self.controls().is_paused, false)
    }

    /// Whether the voice itself is paused. A pause of its group does not count.
    pub fn is_paused(&self) -> bool {
        self.controls().is_paused.get()
    }

    /// Sets its speed, up to 16. 2 is an octave up, and at 0 it stands still as if paused. Together
    /// with its groups' pitches and its Doppler shift, it is kept from 1/256 to 16.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a pitch outside 0 to 16.
    pub fn set_pitch(&self, pitch: f32) -> Result<()> {
        let pitch = valid::pitch(pitch)?;
        let group_pitch = self.engine.0.queue.lock().voices.get(self.id())?.group.total_pitch();
        self.state.build_filter(pitch, group_pitch);
        self.set(&self.controls().pitch, pitch)
    }

    /// Its own pitch.
    pub fn pitch(&self) -> f32 {
        self.controls().pitch.get()
    }

    /// Filters it as [`Group::set_lowpass`] does.
    ///
    /// # Errors
    /// The same.
    pub fn set_lowpass(&self, hz: f32) -> Result<()> {
        self.set(&self.controls().cutoffs[Pass::Low as usize], valid::cutoff(hz)?)
    }

    /// Filters it as [`Group::set_highpass`] does.
    ///
    /// # Errors
    /// The same.
    pub fn set_highpass(&self, hz: f32) -> Result<()> {
        self.set(&self.controls().cutoffs[Pass::High as usize], valid::cutoff(hz)?)
    }

    /// Its low-pass's cutoff in Hz, or 0.
    pub fn lowpass(&self) -> f32 {
        self.controls().cutoffs[Pass::Low as usize].get()
    }

    /// Its high-pass's cutoff in Hz, or 0.
    pub fn highpass(&self) -> f32 {
        self.controls().cutoffs[Pass::High as usize].get()
    }

    /// Sets its priority: 0 is the most important, and 256 the least.
    ///
    /// # Errors
    /// [`Error::Limit`] for a higher number.
    pub fn set_priority(&self, priority: u16) -> Result<()> {
        let settings = self.state.settings.lock();
        self.set_locked(&settings, &self.controls().priority, valid::priority(priority)?)?;
        self.engine.0.queue.lock().voices.change(self.id(), |slot| slot.priority = priority);
        Ok(())
    }

    /// Its priority.
    pub fn priority(&self) -> u16 {
        self.controls().priority.get()
    }

    /// Moves it to `group`, with a crossfade between the two groups' volumes and effects. If it is
    /// waiting for a frame of its group's clock, it waits as long in the new group.
    ///
    /// # Errors
    /// [`Error::Invalid`] for a group of another engine.
    pub fn set_group(&self, group: &Group) -> Result<()> {
        self.engine.require_same(&group.engine, "group")?;
        if self.group().is_some_and(|own| own == *group) {
            return Ok(());
        }
        self.state.build_filter(self.pitch(), group.slot.total_pitch());
        let mut state = self.engine.0.queue.reserve(1)?;
        state.voices.get(self.id())?;
        state.voices.change(self.id(), |slot| slot.group = Arc::clone(&group.slot));
        state.push(Command::Voice(self.id(), VoiceCommand::Group(group.slot.index)));
        Ok(())
    }

    /// The group that it is in, or `None` once it has ended.
    pub fn group(&self) -> Option<Group> {
        let slot = Arc::clone(&self.engine.0.queue.lock().voices.get(self.id()).ok()?.group);
        Some(Group::new(self.engine.clone(), slot))
    }

    /// Keeps a number of the game's own with the voice. Its [events](crate::Event) carry it too.
    pub fn set_user_data(&self, data: u64) {
        self.controls().user_data.store(data, Relaxed);
    }

    /// The game's own number, at first 0.
    pub fn user_data(&self) -> u64 {
        self.controls().user_data.load(Relaxed)
    }

    /// Sets one of a sequence's variables, 0 to 31.
    ///
    /// # Errors
    /// [`Error::NoSuchIndex`] for another index, or for a sound that is not a sequence.
    pub fn set_variable(&self, index: u8, value: i16) -> Result<()> {
        self.state.sound.require_variable(index)?;
        let mut settings = self.state.settings.lock();
        self.set_locked(&settings, &self.controls().variables[usize::from(index)], value)?;
        let variables = &mut settings.playback.options.sequence.variables;
        variables.retain(|&(other, _)| other != index);
        variables.push((index, value));
        Ok(())
    }

    /// The value that the game last gave one of a sequence's variables, if it has given one.
    pub fn variable(&self, index: u8) -> Option<i16> {
        let variables = &self.state.settings.lock().playback.options.sequence.variables;
        variables.iter().rfind(|&&(other, _)| other == index).map(|&(_, value)| value)
    }

    pub(super) fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Asks a loader for a cursor that is ready at `sample`.
    pub(super) fn request_cue(&self, cue: Cue, sample: u64, options: &ReadOptions) {
        self.engine.0.request_cue(CueRequest {
            voice: self.id(),
            status: Arc::clone(&self.state.status),
            sound: self.state.sound.clone(),
            options: options.clone(),
            cue,
            sample,
        });
    }

    fn controls(&self) -> &VoiceControls {
        &self.state.status.controls
    }

    fn require_unfinished(&self) -> Result<()> {
        if self.is_finished() { Err(Error::Finished) } else { Ok(()) }
    }

    fn set<T: Words<N>, const N: usize>(&self, cell: &Latest<T, N>, value: T) -> Result<()> {
        self.set_locked(&self.state.settings.lock(), cell, value)
    }

    /// `_lock` shows that there is no other writer.
    fn set_locked<T: Words<N>, const N: usize>(
        &self,
        _lock: &VoiceSettings,
        cell: &Latest<T, N>,
        value: T,
    ) -> Result<()> {
        self.require_unfinished()?;
        self.engine.0.queue.status.stamps.set(cell, value, Some(&self.packed.changes));
        Ok(())
    }

    fn schedule(&self, frame: u64, fade: FadeCommand) -> Result<()> {
        let waiting = &self.state.status.scheduled;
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
        let mut state = self.engine.0.queue.reserve(1)?;
        state.voices.get(self.id())?;
        lifespan.inspect(|&lifespan| state.voices.set_lifespan(self.id(), lifespan));
        state.push(Command::Voice(self.id(), command));
        Ok(())
    }
}

impl PartialEq for Voice {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Voice {}

impl fmt::Debug for Voice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Voice").field("id", &self.id()).field("sound", &self.state.sound).finish()
    }
}
