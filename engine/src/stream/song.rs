//! A Wii sequence as one more source of samples.

use std::ops::Range;
use std::sync::Arc;

use super::{MAX_LOOK_AHEAD, Planes};
use crate::Error;
use crate::sequence::{FRAME_SAMPLES, Outcome, SequenceSettings, Sequencer, Song};

/// A sequencer cannot step back, so the frames that may be read again are kept.
const KEPT_FRAMES: usize = 2 * MAX_LOOK_AHEAD / FRAME_SAMPLES;

#[derive(Clone, Copy)]
struct Kept {
    samples: [[f32; FRAME_SAMPLES]; 2],
    begins_pass: bool,
}

pub(crate) struct SongReader {
    pub sequencer: Sequencer,
    kept: [Kept; KEPT_FRAMES],
    /// Sequencer frames made so far.
    frames: u64,
    /// `Ended` or `Stuck`, once no more will come.
    ending: Option<Outcome>,
}

impl SongReader {
    /// Runs the sequence in silence up to `sample`, which takes time.
    pub(crate) fn new(song: Arc<Song>, settings: &SequenceSettings, sample: u64) -> Self {
        let kept = [Kept { samples: [[0.0; FRAME_SAMPLES]; 2], begins_pass: false }; KEPT_FRAMES];
        let mut reader =
            Self { sequencer: Sequencer::new(song, settings), kept, frames: 0, ending: None };
        let target = sample / FRAME_SAMPLES as u64;
        while reader.frames < target && reader.make_frame(false) {}
        reader
    }

    fn slot(frame: u64) -> usize {
        (frame % KEPT_FRAMES as u64) as usize
    }

    fn make_frame(&mut self, is_heard: bool) -> bool {
        if self.ending.is_some() {
            return false;
        }
        let mut samples = [[0.0; FRAME_SAMPLES]; 2];
        match self.sequencer.frame(is_heard.then_some(&mut samples)) {
            ending @ (Outcome::Ended | Outcome::Stuck) => self.ending = Some(ending),
            outcome => {
                self.kept[Self::slot(self.frames)] =
                    Kept { samples, begins_pass: outcome == Outcome::Looped };
                self.frames += 1;
            }
        }
        self.ending.is_none()
    }

    /// Fills `out` from sample `start`, and says how many samples there were before the end.
    pub(super) fn read(&mut self, start: u64, mut out: Planes) -> usize {
        let (len, mut done) = (out.len(), 0);
        while done < len {
            let sample = start + done as u64;
            let frame = sample / FRAME_SAMPLES as u64;
            while self.frames <= frame {
                if !self.make_frame(true) {
                    out.span(done..len).silence();
                    return done;
                }
            }
            let within = (sample % FRAME_SAMPLES as u64) as usize;
            let count = (FRAME_SAMPLES - within).min(len - done);
            let kept = &self.kept[Self::slot(frame)].samples;
            for (channel, kept) in out.span(done..done + count).each().zip(kept) {
                channel.copy_from_slice(&kept[within..within + count]);
            }
            done += count;
        }
        len
    }

    /// The first sample of each pass that begins among `samples`, which have just been read.
    pub(super) fn passes_in(&self, samples: Range<u64>) -> impl Iterator<Item = u64> {
        let [first, end] =
            [samples.start, samples.end].map(|sample| sample.div_ceil(FRAME_SAMPLES as u64));
        let begins_pass = |&frame: &u64| self.kept[Self::slot(frame)].begins_pass;
        (first..end.min(self.frames)).filter(begins_pass).map(|frame| frame * FRAME_SAMPLES as u64)
    }

    pub(super) fn is_stuck(&self) -> bool {
        self.ending == Some(Outcome::Stuck)
    }

    pub(super) fn fault(&self) -> Option<Error> {
        self.is_stuck().then(|| self.sequencer.fault())
    }
}

/// Runs a song in silence until it ends, has wrapped `wraps` times or has made `max_samples`. Gives
/// the samples made, and the outcome that stopped it, which is `Playing` for the last of those.
pub(crate) fn song_samples(
    song: Arc<Song>,
    settings: &SequenceSettings,
    wraps: Option<u32>,
    max_samples: u64,
) -> (u64, Outcome) {
    let mut sequencer = Sequencer::new(song, settings);
    let (mut samples, mut wrapped) = (0, 0);
    while samples < max_samples {
        match sequencer.frame(None) {
            Outcome::Ended => return (samples, Outcome::Ended),
            // The frame that fails counts, or a fade that ends here would hide the failure.
            Outcome::Stuck => return (samples + FRAME_SAMPLES as u64, Outcome::Stuck),
            Outcome::Looped => wrapped += 1,
            Outcome::Playing => {}
        }
        if wraps == Some(wrapped) {
            return (samples, Outcome::Looped);
        }
        samples += FRAME_SAMPLES as u64;
    }
    (samples, Outcome::Playing)
}
