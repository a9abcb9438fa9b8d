//! A voice and its bytes: waiting for them offline, and doing without them in real time.

use std::io;

use super::{Block, Starvation, Voice};
use crate::Result;
use crate::mix::event::Turn;
use crate::mix::ramp::Span;
use crate::mix::{Cue, EventKind, Start, When};
use crate::stream::{Course, Holdings};

impl Voice {
    /// Loads all that the next `frames` may need. It blocks, so it is for offline renders alone.
    pub(in crate::mix) fn prepare(
        &mut self,
        now: u64,
        frames: usize,
        decodes_ahead: bool,
    ) -> Result<()> {
        let fastest = self.tuning.ratio(self.pitch.at(now).max(self.pitch.to));
        let samples = (fastest * (frames + 2) as f64).ceil() as u64;
        let mut loaded = self.load_cued(samples, decodes_ahead);
        if let Some(jump) = self.next_jump.take_if(|_| loaded.is_ok()) {
            self.take_jump(jump, now, &mut drop);
            loaded = self.load_cued(samples, decodes_ahead);
        }
        if let (Some(cue), Err(cause)) = (self.blocking_cue(), &loaded) {
            self.journal.status.note_failed_cue(cue, cause.clone());
        }
        self.journal.status.note_reads(loaded.clone().err());
        loaded
    }

    /// Loads in place of a loader, whose cursors are then no longer waited for.
    fn load_cued(&mut self, samples: u64, decodes_ahead: bool) -> Result<()> {
        self.load(samples, decodes_ahead)?;
        self.awaited_start = None;
        self.jump.iter_mut().for_each(|jump| jump.awaited = None);
        Ok(())
    }

    fn load(&mut self, samples: u64, decodes_ahead: bool) -> io::Result<()> {
        while self.material.store_id().is_some() {
            self.deck.splicer.publish(&self.journal.status.wants);
            let ranges = self.journal.status.wants.ranges(samples);
            while !Holdings::index_towards(self.material.tracks(), &ranges)? {}
            // A shorter track may loop elsewhere, and so want other bytes.
            if !self.follow_length() {
                self.holdings.hold(self.material.tracks(), &ranges)?;
                break;
            }
        }
        if decodes_ahead { self.deck.splicer.decode_ahead(samples) } else { Ok(()) }
    }

    /// Takes note if indexing has found the track shorter than it claims, and says whether it has.
    pub(super) fn follow_length(&mut self) -> bool {
        let course = self.deck.splicer.course();
        let shorter = self.material.samples().filter(|&samples| samples != course.samples);
        shorter
            .map(|samples| {
                self.deck.splice(|splicer| splicer.set_course(Course { samples, ..course }))
            })
            .is_some()
    }

    /// The start or the seek that it is waiting for.
    fn blocking_cue(&self) -> Option<Cue> {
        let start = self.awaited_start.filter(|_| self.start == Some(Start::WhenReady));
        start.or_else(|| self.jump.as_ref().filter(|jump| jump.when == When::Now)?.awaited)
    }

    /// Whether it cannot go on without bytes that could not be read.
    pub(super) fn is_cut_off(&self) -> bool {
        let status = &self.journal.status;
        self.starvation.is_some() && status.is_unreadable()
            || self.blocking_cue().is_some_and(|cue| status.has_failed_to_cue(cue))
    }

    /// Counts a span whose bytes were not there.
    pub(super) fn starve(&mut self, block: &mut Block, span: Span) {
        block.starved_frames += span.frames as u64;
        if self.starvation.is_none() {
            let is_jump_late = self
                .jump
                .as_ref()
                .is_some_and(|jump| jump.when != When::Now && jump.awaited.is_some());
            let is_lateness = self.awaited_start.is_some() || is_jump_late;
            self.starvation = Some(Starvation { since_age: self.journal.age, is_lateness });
            if !is_lateness && !self.journal.status.is_unreadable() {
                self.journal.post(block.outbox, span.start, Turn::Playing, EventKind::Starved);
            }
        }
    }
}
