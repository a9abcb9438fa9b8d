//! State that the audio thread shares with the control side and the loaders, through atomics.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU32, AtomicU64, AtomicUsize};

use parking_lot::Mutex;

use crate::base::error::Error;
use crate::mix::controls::{EngineControls, VoiceControls};
use crate::mix::cue::Cue;
use crate::mix::latest::Stamps;
use crate::mix::packed::PackedCells;
use crate::mix::timeline::Timeline;
use crate::stream::read_ahead::ReadAheadHints;

#[derive(Default)]
pub(crate) struct EngineStatus {
    /// The frames rendered, whose events have all been sent.
    pub frames: AtomicU64,
    pub starved_frames: AtomicU64,
    pub lost_events: AtomicU64,
    pub peak_bits: AtomicU32,
    /// The voices that were mixed in the last block.
    pub real_voices: AtomicUsize,
    pub stamps: Stamps,
    pub controls: EngineControls,
    /// The renderer has been dropped.
    pub is_closed: AtomicBool,
}

impl EngineStatus {
    pub(crate) fn now(&self) -> u64 {
        self.frames.load(Acquire)
    }

    /// Whether a voice has ended and its `End` event has been sent, or the renderer is gone.
    pub(crate) fn is_finished(&self, voice: &PackedCells) -> bool {
        voice.has_ended_by(self.now()) || self.is_closed.load(Relaxed)
    }
}

pub(crate) struct VoiceStatus {
    pub controls: VoiceControls,
    end_frame: AtomicU64,
    /// The output frame of its latest seek or jump.
    last_jump_frame: AtomicU64,
    /// The last read-ahead failed. The voice plays what is loaded, and ends if it starves.
    is_unreadable: AtomicBool,
    /// The number of the last start or jump that could not be read.
    failed_cue: AtomicU64,
    /// Never locked by the audio thread.
    last_failure: Mutex<Option<Error>>,
    pub hints: ReadAheadHints,
    /// The pitch as `f32` bits, so that a loader reads further ahead of a faster voice.
    pub pitch_bits: AtomicU32,
    pub timeline: Timeline,
    /// The sample that is really played, minus the one that the timeline gives.
    pub drift: AtomicI64,
    /// Fades that have been sent with a frame, and have not begun.
    pub scheduled: AtomicUsize,
    /// The frames for which it was silent because its bytes were late.
    pub starved_frames: AtomicU64,
    /// Its time is passing, but it is not being mixed.
    pub is_virtual: AtomicBool,
    pub stem_peak_bits: Box<[AtomicU32]>,
}

impl VoiceStatus {
    pub(crate) fn new(controls: VoiceControls) -> Self {
        Self {
            end_frame: u64::MAX.into(),
            last_jump_frame: u64::MAX.into(),
            pitch_bits: controls.pitch.get().to_bits().into(),
            is_unreadable: false.into(),
            failed_cue: u64::MAX.into(),
            last_failure: None.into(),
            hints: ReadAheadHints::new(),
            timeline: Timeline::new(),
            drift: 0.into(),
            scheduled: 0.into(),
            starved_frames: 0.into(),
            is_virtual: false.into(),
            stem_peak_bits: controls.stem_gains.iter().map(|_| 0.into()).collect(),
            controls,
        }
    }

    /// Records the result of the latest read-ahead. A success clears an earlier failure.
    pub(crate) fn note_reads(&self, failure: Option<Error>) {
        let is_unreadable = failure.map(|cause| *self.last_failure.lock() = Some(cause)).is_some();
        self.is_unreadable.store(is_unreadable, Relaxed);
    }

    pub(crate) fn note_failed_cue(&self, cue: Cue, cause: Error) {
        *self.last_failure.lock() = Some(cause);
        cue.number().inspect(|&number| self.failed_cue.store(number, Relaxed));
    }

    pub(super) fn has_failed_to_cue(&self, cue: Cue) -> bool {
        cue.number() == Some(self.failed_cue.load(Relaxed))
    }

    pub(super) fn is_unreadable(&self) -> bool {
        self.is_unreadable.load(Relaxed)
    }

    pub(super) fn last_failure(&self) -> Option<Error> {
        self.last_failure.lock().clone()
    }

    pub(super) fn note_jump(&self, frame: u64) {
        self.last_jump_frame.store(frame, Relaxed);
    }

    /// Whether its latest seek or jump was made on one of these output frames.
    pub(crate) fn has_jumped_in(&self, frames: Range<u64>) -> bool {
        frames.contains(&self.last_jump_frame.load(Relaxed))
    }

    pub(super) fn set_end(&self, frame: u64, block_end: u64) {
        self.end_frame.store(frame, Relaxed);
        self.controls.packed.last_block_end.store(block_end, Relaxed);
    }

    /// One past its last frame, once that has been rendered.
    pub(crate) fn end_frame(&self) -> Option<u64> {
        Some(self.end_frame.load(Relaxed)).filter(|&frame| frame != u64::MAX)
    }
}
