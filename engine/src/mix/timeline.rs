//! Which sample a voice played on each recent output frame, so that the game can ask what is heard.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize, fence};

/// Wraps, jumps, pauses and pitch steps that are remembered. A pitch that changes with every
/// picture takes 300 a second.
const LEGS: usize = 256;

/// How far a voice has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The place in its track.
    pub sample: u64,
    /// The pass through the loop, from 0: the number of wraps so far.
    pub pass: u32,
}

/// From `frame` on, play moves in a straight line.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Leg {
    pub frame: u64,
    pub position: f64,
    /// Negative going backwards, and 0 at rest.
    pub samples_per_frame: f64,
    pub pass: u32,
}

impl Leg {
    pub(super) fn position_at(&self, frame: u64) -> f64 {
        self.position + frame.saturating_sub(self.frame) as f64 * self.samples_per_frame
    }
}

/// A ring that the audio thread overwrites without waiting. A reader checks that it was not overtaken.
pub(crate) struct Timeline {
    legs: [[AtomicU64; 4]; LEGS],
    written: AtomicUsize,
    first_frame: AtomicU64,
}

impl Timeline {
    pub(super) fn new() -> Self {
        Self {
            legs: std::array::from_fn(|_| Default::default()),
            written: 0.into(),
            first_frame: 0.into(),
        }
    }

    pub(super) fn push(&self, leg: Leg) {
        let written = self.written.load(Relaxed);
        if written == 0 {
            self.first_frame.store(leg.frame, Relaxed);
        }
        let words =
            [leg.frame, leg.position.to_bits(), leg.samples_per_frame.to_bits(), leg.pass.into()];
        fence(Release);
        self.legs[written % LEGS]
            .iter()
            .zip(words)
            .for_each(|(slot, word)| slot.store(word, Relaxed));
        self.written.store(written + 1, Release);
    }

    pub(crate) fn first_frame(&self) -> Option<u64> {
        (self.written.load(Acquire) > 0).then(|| self.first_frame.load(Relaxed))
    }

    fn leg(&self, number: usize) -> Leg {
        let [frame, position, speed, pass] =
            self.legs[number % LEGS].each_ref().map(|word| word.load(Relaxed));
        Leg {
            frame,
            position: f64::from_bits(position),
            samples_per_frame: f64::from_bits(speed),
            pass: pass as u32,
        }
    }

    /// What was played on `frame`; `None` if the voice had not begun. Of a frame that has been
    /// forgotten, it tells the oldest that is remembered.
    pub(crate) fn progress_at(&self, frame: u64) -> Option<Progress> {
        loop {
            let written = self.written.load(Acquire);
            // Part of the ring is left to the writer, so that a reader seldom has to try again.
            let oldest = written.saturating_sub(LEGS * 3 / 4);
            let is_it =
                |&number: &usize| self.leg(number).frame <= frame || number == oldest && oldest > 0;
            let leg = (oldest..written).rev().find(is_it).map(|number| self.leg(number));
            fence(Acquire);
            if self.written.load(Relaxed) < oldest + LEGS {
                // A whole position may have been rounded to just below itself.
                return leg.map(|leg| Progress {
                    sample: (leg.position_at(frame) + 1e-6) as u64,
                    pass: leg.pass,
                });
            }
        }
    }
}
