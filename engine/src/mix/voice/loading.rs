//! What a voice does when its bytes are not loaded: offline it waits, and in real time it starves.

use std::io;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::error::{Error, Result};
use crate::dsp::ramp::FrameSpan;
use crate::mix::command::{Start, When};
use crate::mix::cue::Cue;
use crate::mix::event::{EventKind, EventOrder};
use crate::mix::voice::{ActiveVoice, Environment, MixBlock};
use crate::stream::read_ahead::PinnedChunks;
use crate::stream::track::Layers;
use crate::stream::transport::LoopRegion;

/// A stretch of time in which the voice's bytes are not loaded.
struct Starvation {
    since_age: u64,
    /// The cause is a start or a jump that was not ready on its frame.
    is_late_start: bool,
}

pub(super) struct LoadState {
    pub layers: Layers,
    /// As [`Layers::can_skip`].
    pub can_skip: bool,
    /// The cue that a loader is still preparing the first cursor for.
    pub start: Option<Cue>,
    starvation: Option<Starvation>,
    /// Used only by offline renders, which do their own loading.
    pins: PinnedChunks,
}

impl LoadState {
    pub(super) fn new(layers: Layers) -> Self {
        let start = layers.is_streamed().then_some(Cue::Start);
        let can_skip = layers.can_skip();
        Self { layers, can_skip, start, starvation: None, pins: PinnedChunks::default() }
    }

    /// Whether the voice lacks its first cursor or its bytes.
    pub(super) fn is_waiting(&self) -> bool {
        self.start.is_some() || self.starvation.is_some()
    }
}

impl ActiveVoice {
    /// Loads all that the next `frames` may need. It blocks, so it is only for offline renders.
    pub(in crate::mix) fn prepare(
        &mut self,
        env: &Environment,
        frames: usize,
        in_parallel: bool,
    ) -> Result<()> {
        let now = env.now;
        let in_parallel = in_parallel && !self.is_silent(now, &env.groups);
        // A leader looks ahead into every channel of its follower.
        if in_parallel && self.leader().is_none() {
            self.mute_silent_stems(now);
        }
        let samples = (self.pitch.highest_ratio(now) * (frames + 2) as f64).ceil() as u64;
        let max = self.loading.layers.max_pinned_samples();
        if samples > max {
            let what = "the number of a callback's samples to prepare at once".into();
            return Err(Error::Limit { what, value: samples, min: 0, max });
        }
        let mut loaded = self.load(samples, in_parallel);
        if let Some(jump) = self.jumps.queued.take_if(|_| loaded.is_ok()) {
            self.take_jump(jump, now, &mut drop);
            loaded = self.load(samples, in_parallel);
        }
        let loaded = loaded.map_err(Error::from);
        if let (Some(cue), Err(cause)) = (self.blocking_cue(), &loaded) {
            self.reporter.status.note_failed_cue(cue, cause.clone());
        }
        self.reporter.status.note_reads(loaded.clone().err());
        loaded
    }

    /// Does a loader's work on this thread, so that the voice no longer waits for a loader's
    /// cursors.
    fn load(&mut self, samples: u64, in_parallel: bool) -> io::Result<()> {
        while self.loading.layers.is_streamed() {
            self.publish_hints();
            let ranges = Vec::from_iter(self.reporter.status.hints.ranges(samples));
            while !self.loading.layers.index_towards(&ranges)? {}
            // A shorter track may loop elsewhere, and so need other bytes.
            if !self.update_length() {
                self.loading.pins.set(&self.loading.layers, &ranges)?;
                break;
            }
        }
        self.input.splicer.cue_uncued();
        if in_parallel {
            self.input.splicer.decode_ahead(samples)?;
        }
        self.loading.start = None;
        self.jumps.set_ready();
        Ok(())
    }

    #[inline]
    pub(in crate::mix) fn is_streamed(&self) -> bool {
        self.loading.layers.is_streamed()
    }

    pub(super) fn publish_hints(&self) {
        if self.loading.layers.is_streamed() {
            self.input.splicer.publish(&self.reporter.status.hints);
        }
    }

    /// Shortens the track if indexing has found that its data ends early, and returns whether it
    /// has.
    pub(super) fn update_length(&mut self) -> bool {
        let (region, length) = (self.input.splicer.region(), self.loading.layers.length());
        if length != region.length {
            self.input.splice(|splicer| splicer.set_region(LoopRegion { length, ..region }));
        }
        length != region.length
    }

    /// The start or the seek that the voice is waiting for.
    fn blocking_cue(&self) -> Option<Cue> {
        let start = self.loading.start.filter(|_| self.life.start() == Some(Start::WhenReady));
        start.or(self.jumps.loading().filter(|_| self.jumps.when() == Some(When::Now)))
    }

    /// Whether the voice needs bytes that could not be read.
    pub(super) fn has_read_failed(&self) -> bool {
        let status = &self.reporter.status;
        self.loading.starvation.is_some() && status.is_unreadable()
            || self.blocking_cue().is_some_and(|cue| status.has_failed_to_cue(cue))
    }

    /// Counts a span whose bytes were not loaded, and reports the first such span.
    pub(super) fn starve(&mut self, block: &mut MixBlock, span: FrameSpan) {
        block.counts.starved_frames += span.frames as u64;
        self.reporter.status.starved_frames.fetch_add(span.frames as u64, Relaxed);
        if self.loading.starvation.is_none() {
            let is_jump_late =
                self.jumps.loading().is_some() && self.jumps.when() != Some(When::Now);
            let is_late_start = self.loading.start.is_some() || is_jump_late;
            self.loading.starvation =
                Some(Starvation { since_age: self.reporter.age, is_late_start });
            if !is_late_start && !self.reporter.status.is_unreadable() {
                self.reporter.post(block.events, span.start, EventOrder::Other, EventKind::Starved);
            }
        }
    }

    /// Ends any starvation on frame `now`. A late start or jump reports how many frames it skipped.
    pub(super) fn recover(&mut self, block: &mut MixBlock, now: u64) {
        if let Some(Starvation { since_age, is_late_start: true }) = self.loading.starvation.take()
        {
            let late = EventKind::Late { frames: self.reporter.age - since_age };
            self.reporter.post(block.events, now, EventOrder::Other, late);
        }
    }
}
