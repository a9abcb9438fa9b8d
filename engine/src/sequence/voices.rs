//! The notes that a sequence has sounding, and which gives way when there are too many.

use std::sync::Arc;

use crate::sequence::Frame;
use crate::sequence::controls::Controls;
use crate::sequence::song::Song;
use crate::sequence::stage::{Fault, Note, Stage, Stop};
use crate::sequence::voice::Voice;

/// The console's. A stereo wave takes two.
const CONSOLE_VOICES: usize = 96;
const RELEASED_PRIORITY: u16 = 1;

pub(super) struct Voices {
    pub song: Arc<Song>,
    /// Oldest first. It never outgrows its capacity, which leaves room for as many again that were
    /// cut in this frame.
    voices: Vec<Voice>,
    /// The number of the tick that is being run.
    pub now: u64,
}

impl Voices {
    pub(super) fn new(song: Arc<Song>) -> Self {
        Self { song, voices: Vec::with_capacity(2 * CONSOLE_VOICES), now: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.voices.is_empty()
    }

    pub(super) fn of_track(&self, track: usize) -> impl Iterator<Item = &Voice> {
        self.voices.iter().filter(move |voice| voice.track == Some(track))
    }

    fn of_track_mut(&mut self, track: usize) -> impl DoubleEndedIterator<Item = &mut Voice> {
        self.voices.iter_mut().filter(move |voice| voice.track == Some(track))
    }

    pub(super) fn frame<'a>(
        &mut self,
        controls_of: impl Fn(usize) -> &'a Controls,
        mut out: Option<&mut Frame>,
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
        self.voices.iter_mut().for_each(Voice::begin_pass);
    }

    /// Ends the last pass. What this tick has started, or set, belongs to one that will not be played.
    pub(super) fn finish(&mut self) {
        self.voices.retain(|voice| voice.has_sounded() || voice.birth < self.now);
        for voice in &mut self.voices {
            voice.release();
            voice.track = None;
        }
    }

    fn forget_cut_unheard(&mut self) {
        self.voices.retain(|voice| voice.width() > 0 || voice.has_sounded());
    }

    /// Gives the note to the track's newest voice, if the track plays only one.
    fn take_over(&mut self, note: Note, controls: &Controls) -> bool {
        if !controls.is_tied && !controls.is_monophonic {
            return false;
        }
        let Some(newest) = self.of_track_mut(note.track).next_back() else { return false };
        if newest.is_released() && controls.is_monophonic {
            newest.cut();
            self.forget_cut_unheard();
            return false;
        }
        newest.take_over(note, controls);
        true
    }

    /// Steals voices until `voice` fits, unless those that it would take outrank it.
    fn make_room_for(&mut self, voice: &Voice) -> bool {
        let keeps_priority = self.song.data.priority.outlasts_release;
        let rank = |other: &Voice| match other.is_released() && !keeps_priority {
            true => RELEASED_PRIORITY,
            false => other.priority,
        };
        while self.voices.iter().map(Voice::width).sum::<usize>() + voice.width() > CONSOLE_VOICES {
            let playing = self.voices.iter_mut().filter(|other| other.width() > 0);
            match playing.min_by_key(|other| rank(other)) {
                Some(lowest) if rank(lowest) <= voice.priority => lowest.cut(),
                _ => return false,
            }
            self.forget_cut_unheard();
        }
        true
    }
}

impl Stage for Voices {
    const IS_TRANSCRIPT: bool = false;

    fn tick(&mut self, track: usize, controls: &Controls) {
        self.of_track_mut(track).for_each(|voice| voice.tick(controls));
    }

    fn is_sounding(&self, track: usize) -> bool {
        self.of_track(track).next().is_some()
    }

    fn play(&mut self, note: Note, controls: &Controls) -> Result<(), Fault> {
        if self.take_over(note, controls) {
            return Ok(());
        }
        let Some(instrument) = self.song.instrument(note.strike(controls))? else { return Ok(()) };
        let mut voice = Voice::new(note, controls, instrument, self.song.samples(instrument.wave)?);
        voice.priority = u16::from(self.song.data.priority.level) + u16::from(controls.priority);
        voice.birth = self.now;
        if instrument.exclusive_class != 0 {
            let rivals = self.of_track_mut(note.track);
            rivals
                .filter(|other| other.instrument.exclusive_class == instrument.exclusive_class)
                .for_each(Voice::release);
        }
        if self.make_room_for(&voice) {
            self.voices.push(voice);
        }
        Ok(())
    }

    fn stop(&mut self, track: usize, how: Stop, controls: &Controls) {
        for voice in self.of_track_mut(track) {
            voice.release();
            match how {
                Stop::Release => {}
                Stop::LetGo => (voice.track, voice.controls) = (None, *controls),
                Stop::Cut => voice.cut(),
            }
        }
        self.forget_cut_unheard();
    }
}
