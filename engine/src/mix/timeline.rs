//! Which sample a voice played on each recent output frame, so that the game can ask what is heard.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize, fence};

/// How many wraps, jumps, pauses and pitch steps are remembered. A pitch that changes on every
/// video frame uses 300 a second.
const ANCHORS: usize = 128;

/// A voice's position in its track and its loop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The place in its track.
    pub sample: u64,
    /// The pass through the loop, from 0: the number of wraps so far.
    pub pass: u32,
}

/// A position from which play moves at a constant speed, starting on `frame`.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Anchor {
    pub frame: u64,
    pub position: f64,
    /// Negative going backwards, and 0 at rest.
    pub samples_per_frame: f64,
    pub pass: u32,
}

impl Anchor {
    pub(super) fn position_at(&self, frame: u64) -> f64 {
        self.position + frame.saturating_sub(self.frame) as f64 * self.samples_per_frame
    }
}

/// A ring of anchors that the audio thread overwrites without waiting. As with a seqlock, a reader
/// tries again if the entries that it read were overwritten.
pub(crate) struct Timeline {
    anchors: [[AtomicU64; 4]; ANCHORS],
    written: AtomicUsize,
    first_frame: AtomicU64,
}

impl Timeline {
    pub(super) fn new() -> Self {
        Self {
            anchors: std::array::from_fn(|_| Default::default()),
            written: 0.into(),
            first_frame: 0.into(),
        }
    }

    /// Adds an anchor after the `written` that have been pushed.
    pub(super) fn push(&self, written: usize, anchor: Anchor) {
        if written == 0 {
            self.first_frame.store(anchor.frame, Relaxed);
        }
        let words = [
            anchor.frame,
            anchor.position.to_bits(),
            anchor.samples_per_frame.to_bits(),
            anchor.pass.into(),
        ];
        fence(Release);
        self.anchors[written % ANCHORS]
            .iter()
            .zip(words)
            .for_each(|(slot, word)| slot.store(word, Relaxed));
        self.written.store(written + 1, Release);
    }

    pub(crate) fn first_frame(&self) -> Option<u64> {
        (self.written.load(Acquire) > 0).then(|| self.first_frame.load(Relaxed))
    }

    fn anchor(&self, number: usize) -> Anchor {
        let [frame, position, speed, pass] =
            self.anchors[number % ANCHORS].each_ref().map(|word| word.load(Relaxed));
        Anchor {
            frame,
            position: f64::from_bits(position),
            samples_per_frame: f64::from_bits(speed),
            pass: pass as u32,
        }
    }

    /// The position on `frame`, or `None` if the voice had not begun. For a frame older than the
    /// ring, it gives the oldest position in the ring.
    pub(crate) fn progress_at(&self, frame: u64) -> Option<Progress> {
        loop {
            let written = self.written.load(Acquire);
            // Part of the ring is left to the writer, so that a reader seldom has to try again.
            let oldest = written.saturating_sub(ANCHORS * 7 / 8);
            let covers_frame = |&number: &usize| {
                self.anchor(number).frame <= frame || number == oldest && oldest > 0
            };
            let anchor =
                (oldest..written).rev().find(covers_frame).map(|number| self.anchor(number));
            fence(Acquire);
            if self.written.load(Relaxed) < oldest + ANCHORS {
                // The small offset undoes rounding that leaves a whole position just below its
                // integer.
                return anchor.map(|anchor| Progress {
                    sample: (anchor.position_at(frame) + 1e-6) as u64,
                    pass: anchor.pass,
                });
            }
        }
    }
}
