//! A Wii sequence as a track: stereo, and of unknown length.

use std::ops::Range;
use std::sync::Arc;

use crate::base::error::Error;
use crate::base::planes::Planes;
use crate::sequence::sequencer::{Outcome, Sequencer};
use crate::sequence::settings::SequenceSettings;
use crate::sequence::song::Song;
use crate::sequence::{FRAME_SAMPLES, RATE_HZ, VARIABLES};
use crate::stream::MAX_LOOK_AHEAD;
use crate::stream::chunks::NotLoaded;
use crate::stream::length::Length;
use crate::stream::track::{ReadOptions, TrackData, TrackReader};
use crate::stream::transport::Run;

/// A sequencer cannot step back, so the frames that may be read again are kept.
const KEPT_FRAMES: usize = 2 * MAX_LOOK_AHEAD / FRAME_SAMPLES;
/// A seek runs the sequence silently from its start. Up to here that takes a few milliseconds.
const QUICK_SEEK_SAMPLES: u64 = 10 * RATE_HZ as u64;

impl TrackData for Song {
    fn channels(&self) -> usize {
        2
    }

    fn length(&self) -> Length {
        Length::Unknown
    }

    fn reader(self: Arc<Self>, options: &ReadOptions) -> Box<dyn TrackReader> {
        Box::new(SequenceReader {
            song: self,
            settings: options.sequence.clone(),
            changes: GameChanges::default(),
            sequencer: None,
            kept: [KeptFrame { samples: [[0.0; FRAME_SAMPLES]; 2], begins_pass: false }; _],
            frames: 0,
            ending: None,
        })
    }

    fn can_skip(&self) -> bool {
        false
    }

    fn is_slow_to_cue(&self, sample: u64) -> bool {
        sample > QUICK_SEEK_SAMPLES
    }
}

#[derive(Clone, Copy)]
struct KeptFrame {
    samples: [[f32; FRAME_SAMPLES]; 2],
    begins_pass: bool,
}

/// What the game has changed while a reader was waiting to be cued.
#[derive(Clone, Copy, Default)]
struct GameChanges {
    variables: [Option<i16>; VARIABLES],
    passes: Option<Option<u32>>,
}

pub(crate) struct SequenceReader {
    song: Arc<Song>,
    settings: SequenceSettings,
    changes: GameChanges,
    /// `None` until the reader is cued.
    sequencer: Option<Sequencer>,
    kept: [KeptFrame; KEPT_FRAMES],
    /// Sequencer frames made so far.
    frames: u64,
    /// `Ended` or `Stuck`, once no more frames will come.
    ending: Option<Outcome>,
}

impl SequenceReader {
    pub(super) fn set_variable(&mut self, index: u8, value: i16) {
        match &mut self.sequencer {
            Some(sequencer) => sequencer.set_variable(index, value),
            None => self.changes.variables[usize::from(index)] = Some(value),
        }
    }

    /// Sets the number of passes, counted from the start of the sequence. `None` is endless.
    pub(super) fn set_passes(&mut self, passes: Option<u32>) {
        match &mut self.sequencer {
            Some(sequencer) => sequencer.set_passes(passes),
            None => self.changes.passes = Some(passes),
        }
    }

    pub(super) fn copy_changes(&mut self, other: &Self) {
        self.apply(other.changes);
    }

    fn apply(&mut self, changes: GameChanges) {
        for (index, value) in (0..).zip(changes.variables) {
            value.inspect(|&value| self.set_variable(index, value));
        }
        changes.passes.inspect(|&passes| self.set_passes(passes));
    }

    fn slot(frame: u64) -> usize {
        (frame % KEPT_FRAMES as u64) as usize
    }

    /// Runs the sequencer until it has made `frames` or has ended, and returns whether it has made
    /// them. Those before `first_heard` are run in silence, which is faster.
    fn run_until(&mut self, frames: u64, first_heard: u64) -> bool {
        while self.frames < frames
            && self.ending.is_none()
            && let Some(sequencer) = &mut self.sequencer
        {
            let mut samples = [[0.0; FRAME_SAMPLES]; 2];
            match sequencer.frame((self.frames >= first_heard).then_some(&mut samples)) {
                ending @ (Outcome::Ended | Outcome::Stuck) => self.ending = Some(ending),
                outcome => {
                    let begins_pass = outcome == Outcome::Looped;
                    self.kept[Self::slot(self.frames)] = KeptFrame { samples, begins_pass };
                    self.frames += 1;
                }
            }
        }
        self.frames >= frames
    }

    /// The first sample of each pass that begins among `samples`, which have just been read.
    pub(super) fn passes_in(&self, samples: Range<u64>) -> impl Iterator<Item = u64> {
        let [first, end] =
            [samples.start, samples.end].map(|sample| sample.div_ceil(FRAME_SAMPLES as u64));
        let begins_pass = |&frame: &u64| self.kept[Self::slot(frame)].begins_pass;
        (first..end.min(self.frames)).filter(begins_pass).map(|frame| frame * FRAME_SAMPLES as u64)
    }

    /// Whether a fault in the sequence has ended it.
    pub(super) fn has_failed(&self) -> bool {
        self.ending == Some(Outcome::Stuck)
    }

    /// The sequence's fault, if it has one. This allocates.
    pub(super) fn failure(&self) -> Option<Error> {
        self.sequencer.as_ref()?.fault()
    }
}

impl TrackReader for SequenceReader {
    fn read(&mut self, run: Run, mut out: Planes) -> Result<usize, NotLoaded> {
        if self.needs_cue() {
            return Err(NotLoaded);
        }
        let mut done = 0;
        while done < out.len() {
            let sample = run.start + done as u64;
            let frame = sample / FRAME_SAMPLES as u64;
            if !self.run_until(frame + 1, frame) {
                break;
            }
            let within = (sample % FRAME_SAMPLES as u64) as usize;
            let count = (FRAME_SAMPLES - within).min(out.len() - done);
            let kept = &self.kept[Self::slot(frame)].samples;
            for (channel, kept) in out.span(done..done + count).each().zip(kept) {
                channel.copy_from_slice(&kept[within..within + count]);
            }
            done += count;
        }
        Ok(done)
    }

    fn cue(&mut self, sample: u64) {
        self.sequencer = Some(Sequencer::new(Arc::clone(&self.song), &self.settings));
        self.run_until(sample / FRAME_SAMPLES as u64, u64::MAX);
        self.apply(self.changes);
    }

    fn needs_cue(&self) -> bool {
        self.sequencer.is_none()
    }
}
