//! A sequence's sounding notes, and voice stealing.

use std::sync::Arc;

use crate::sequence::StereoFrame;
use crate::sequence::controls::Controls;
use crate::sequence::sink::{Fault, Note, NoteSink, StopMode};
use crate::sequence::song::Song;
use crate::sequence::voice::NoteVoice;

/// The console's polyphony. A stereo wave uses two voices.
const CONSOLE_VOICES: usize = 96;
const RELEASED_PRIORITY: u16 = 1;

pub(super) struct VoicePool {
    pub song: Arc<Song>,
    /// Oldest first. Never reallocates: the capacity is twice the polyphony, to hold the voices
    /// that were cut in this frame too.
    voices: Vec<NoteVoice>,
    /// The number of the tick that is being run.
    pub now: u64,
}

impl VoicePool {
    pub(super) fn new(song: Arc<Song>) -> Self {
        Self { song, voices: Vec::with_capacity(2 * CONSOLE_VOICES), now: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.voices.is_empty()
    }

    pub(super) fn of_track(&self, track: usize) -> impl Iterator<Item = &NoteVoice> {
        self.voices.iter().filter(move |voice| voice.track == Some(track))
    }

    fn of_track_mut(&mut self, track: usize) -> impl DoubleEndedIterator<Item = &mut NoteVoice> {
        self.voices.iter_mut().filter(move |voice| voice.track == Some(track))
    }

    pub(super) fn frame<'a>(
        &mut self,
        controls_of: impl Fn(usize) -> &'a Controls,
        mut out: Option<&mut StereoFrame>,
    ) {
        for voice in &mut self.voices {
            if let Some(track) = voice.track {
                voice.controls = *controls_of(track);
            }
            voice.frame(&self.song.data, out.as_deref_mut());
        }
        self.voices.retain(|voice| !voice.has_ended());
    }

    pub(super) fn begin_pass(&mut self) {
        self.voices.iter_mut().for_each(NoteVoice::begin_pass);
    }

    /// Ends the last pass and releases every note. Notes and control changes from this tick are
    /// discarded, since they belong to the next pass.
    pub(super) fn finish(&mut self) {
        self.voices.retain(|voice| voice.has_sounded() || voice.start_tick < self.now);
        for voice in &mut self.voices {
            voice.release();
            voice.track = None;
        }
    }

    fn forget_cut_unheard(&mut self) {
        self.voices.retain(|voice| voice.voice_count() > 0 || voice.has_sounded());
    }

    /// On a tied or monophonic track, plays the note on the track's newest voice. Returns whether
    /// it did.
    fn play_legato(&mut self, note: Note, controls: &Controls) -> bool {
        if !controls.is_tied && !controls.is_monophonic {
            return false;
        }
        let Some(newest) = self.of_track_mut(note.track).next_back() else { return false };
        if newest.is_released() && controls.is_monophonic {
            newest.cut();
            self.forget_cut_unheard();
            return false;
        }
        newest.play_legato(note, controls);
        true
    }

    /// Steals voices until `voice` fits. Returns false if the remaining voices all have a higher
    /// priority.
    fn make_room_for(&mut self, voice: &NoteVoice) -> bool {
        let keeps_priority = self.song.data.priority.outlasts_release;
        let rank = |other: &NoteVoice| match other.is_released() && !keeps_priority {
            true => RELEASED_PRIORITY,
            false => other.priority,
        };
        while self.voices.iter().map(NoteVoice::voice_count).sum::<usize>() + voice.voice_count()
            > CONSOLE_VOICES
        {
            let playing = self.voices.iter_mut().filter(|other| other.voice_count() > 0);
            match playing.min_by_key(|other| rank(other)) {
                Some(lowest) if rank(lowest) <= voice.priority => lowest.cut(),
                _ => return false,
            }
            self.forget_cut_unheard();
        }
        true
    }
}

impl NoteSink for VoicePool {
    const IS_MIDI_EXPORT: bool = false;

    fn tick(&mut self, track: usize, controls: &Controls) {
        self.of_track_mut(track).for_each(|voice| voice.tick(controls));
    }

    fn is_sounding(&self, track: usize) -> bool {
        self.of_track(track).next().is_some()
    }

    fn play(&mut self, note: Note, controls: &Controls) -> Result<(), Fault> {
        if self.play_legato(note, controls) {
            return Ok(());
        }
        let Some(instrument) = self.song.instrument(note.selector(controls))? else {
            return Ok(());
        };
        let mut voice =
            NoteVoice::new(note, controls, instrument, self.song.samples(instrument.wave)?);
        voice.priority = u16::from(self.song.data.priority.level) + u16::from(controls.priority);
        voice.start_tick = self.now;
        if instrument.exclusive_class != 0 {
            let track_voices = self.of_track_mut(note.track);
            track_voices
                .filter(|other| other.instrument.exclusive_class == instrument.exclusive_class)
                .for_each(NoteVoice::release);
        }
        if self.make_room_for(&voice) {
            self.voices.push(voice);
        }
        Ok(())
    }

    fn stop(&mut self, track: usize, how: StopMode, controls: &Controls) {
        for voice in self.of_track_mut(track) {
            voice.release();
            match how {
                StopMode::Release => {}
                StopMode::Detach => (voice.track, voice.controls) = (None, *controls),
                StopMode::Cut => voice.cut(),
            }
        }
        self.forget_cut_unheard();
    }
}
