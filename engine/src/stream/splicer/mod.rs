//! One voice's samples as a single stream, with loops, jumps and crossfades spliced in.
//!
//! The resampler needs samples from beyond the one that is heard, so there are two copies of the
//! play state: one playing, one reading ahead. Commands change the first, and the second then
//! starts again from there.

pub(crate) mod events;
mod skipping;

use std::io;
use std::sync::Arc;

use self::skipping::Trail;
use crate::base::error::Error;
use crate::base::planes::Planes;
use crate::stream::chunks::NotLoaded;
use crate::stream::conceal::Concealer;
use crate::stream::cursor::Cursor;
use crate::stream::play_state::{
    Arrival, CURSORS, PlayState, PlayheadRun, Segment, Trigger, WaitingJump,
};
use crate::stream::read_ahead::ReadAheadHints;
use crate::stream::sequence::SequenceReader;
use crate::stream::transport::{LoopRegion, Transport};

/// A crossfade is mixed this many samples at a time.
const SCRATCH_SAMPLES: usize = 64;

pub(crate) struct ReadOutcome {
    /// Fewer than were asked for at the end of the sound.
    pub samples: usize,
    /// Some of their bytes were not loaded.
    pub is_starved: bool,
}

pub(crate) struct Splicer {
    region: LoopRegion,
    /// In playing order.
    startpoints: Arc<[u64]>,
    playing: PlayState,
    reading: PlayState,
    trail: Option<Trail>,
    /// A cursor stays here until another takes its place, since the audio thread may not free it.
    cursors: [Option<Cursor>; CURSORS],
    /// The index of the latest jump's cursor, whether or not that jump has been made.
    jump_cursor: usize,
    /// Cued at the loop's start, and copied on each wrap to save a pre-roll.
    loop_cursor: Option<Cursor>,
    /// For each channel, whether it need not be read.
    muted: Box<[bool]>,
    scratch: Box<[f32]>,
    concealer: Concealer,
}

impl Splicer {
    pub(crate) fn new(
        region: LoopRegion,
        startpoints: Arc<[u64]>,
        transport: Transport,
        cursor: Cursor,
        channels: usize,
    ) -> Self {
        let mut cursors = [const { None }; CURSORS];
        cursors[0] = Some(cursor);
        let state = PlayState::new(transport);
        Self {
            region,
            startpoints,
            playing: state,
            reading: state,
            trail: None,
            cursors,
            jump_cursor: 0,
            loop_cursor: None,
            muted: vec![false; channels].into(),
            scratch: vec![0.0; channels * SCRATCH_SAMPLES].into(),
            concealer: Concealer::new(channels),
        }
    }

    pub(crate) fn region(&self) -> LoopRegion {
        self.region
    }

    pub(crate) fn set_region(&mut self, region: LoopRegion) {
        self.region = region;
    }

    /// Where the next sample to be played comes from.
    pub(crate) fn transport(&self) -> Transport {
        self.playing.main.transport
    }

    /// Discards the look-ahead. Call it after any change to what will be played.
    pub(crate) fn read_again(&mut self) {
        self.reading = self.playing;
    }

    /// Before play begins, moves to the position of `other`, or to the target of its pending seek.
    /// `scale` is the ratio of this track's rate to the other's.
    pub(crate) fn take_over(&mut self, other: &Self, scale: f64) {
        let seek = other.playing.jump.filter(|jump| jump.trigger == Some(Trigger::TrackEnd));
        let theirs = seek.map_or(other.transport(), |seek| other.transport().moved_to(seek.target));
        let position = (theirs.position as f64 * scale) as u64;
        let was_looping = theirs.will_wrap(&other.region);
        self.playing.main.transport =
            self.transport().taking_over(position, was_looping, &self.region);
    }

    /// Sets how many more times the loop's end is reached; `None` for ever.
    pub(crate) fn set_passes(&mut self, passes: Option<u32>) {
        self.playing.main.transport.wraps_left = passes.map(|passes| passes.saturating_sub(1));
        let from_start = passes.map(|passes| passes.saturating_add(self.transport().wraps_done));
        self.sequences().for_each(|sequence| sequence.set_passes(from_start));
    }

    pub(crate) fn set_variable(&mut self, index: u8, value: i16) {
        self.sequences().for_each(|sequence| sequence.set_variable(index, value));
    }

    fn sequences(&mut self) -> impl Iterator<Item = &mut SequenceReader> {
        self.cursors.iter_mut().flatten().filter_map(Cursor::as_sequence)
    }

    fn main_cursor(&mut self) -> Option<&mut Cursor> {
        self.cursors[self.playing.main.cursor].as_mut()
    }

    /// The sample that is really being read, minus the transport's position.
    pub(crate) fn drift(&self) -> i64 {
        self.cursors[self.playing.main.cursor]
            .as_ref()
            .map_or(0, |cursor| cursor.first_layer().drift())
    }

    /// The transport's position, but no further than the track's end.
    pub(crate) fn position(&self) -> u64 {
        self.region.length.limit(0, self.transport().position)
    }

    /// Whether a fault in a sequence has ended the stream.
    pub(crate) fn has_failed(&mut self) -> bool {
        self.main_cursor().and_then(Cursor::as_sequence).is_some_and(|it| it.has_failed())
    }

    /// The sequence's fault, if it has one. This allocates.
    pub(crate) fn failure(&mut self) -> Option<Error> {
        self.main_cursor()?.as_sequence()?.failure()
    }

    pub(crate) fn has_waiting_jump(&self) -> bool {
        self.playing.jump.is_some()
    }

    /// Sets the one waiting jump. Like every method that takes a cursor, it returns the cursor that
    /// is no longer needed.
    pub(crate) fn set_jump(
        &mut self,
        target: u64,
        crossfade_samples: u64,
        trigger: Option<Trigger>,
        cursor: Cursor,
    ) -> Option<Cursor> {
        self.jump_cursor = self.playing.spare_cursor();
        self.playing.jump =
            Some(WaitingJump { target, crossfade_samples, cursor: self.jump_cursor, trigger });
        self.cursors[self.jump_cursor].replace(cursor)
    }

    pub(crate) fn cancel_jump(&mut self) {
        self.playing.jump = None;
    }

    pub(crate) fn set_jump_cursor(&mut self, cursor: Cursor) -> Option<Cursor> {
        self.set_cued(self.jump_cursor, cursor, self.has_waiting_jump())
    }

    pub(crate) fn set_main_cursor(&mut self, cursor: Cursor, is_in_time: bool) -> Option<Cursor> {
        self.set_cued(self.playing.main.cursor, cursor, is_in_time)
    }

    /// Installs a cued cursor. One that comes late is used only if the current cursor cannot read
    /// at all.
    fn set_cued(&mut self, index: usize, cursor: Cursor, is_in_time: bool) -> Option<Cursor> {
        match &mut self.cursors[index] {
            // The voice has jumped elsewhere since this cursor was requested.
            Some(old) if old.start() != cursor.start() => Some(cursor),
            Some(old) if is_in_time || old.needs_cue() => Some(cursor.replace(old)),
            _ => Some(cursor),
        }
    }

    pub(crate) fn set_loop_cursor(&mut self, cursor: Cursor) -> Option<Cursor> {
        self.loop_cursor.replace(cursor)
    }

    /// Makes the waiting jump, and returns whether it was a plain cut.
    pub(crate) fn jump_now(&mut self, may_crossfade: bool) -> bool {
        let Some(jump) = &mut self.playing.jump else { return false };
        if !may_crossfade {
            jump.crossfade_samples = 0;
            self.playing.outgoing = Default::default();
        }
        let is_cut = jump.crossfade_samples == 0;
        self.playing.jump_now();
        is_cut
    }

    /// Tells the loader where the voice may read next.
    pub(crate) fn publish(&self, hints: &ReadAheadHints) {
        let state = self.trail.as_ref().map_or(&self.playing, |trail| &trail.state);
        let loops = state.playheads().any(|it| it.transport.wraps_left != Some(0));
        let mut cursors = [None; CURSORS];
        state.playheads().for_each(|it| cursors[it.cursor] = Some(it.transport.position));
        state.jump.inspect(|jump| cursors[jump.cursor] = Some(jump.target));
        let loop_range = self.region.range().filter(|_| loops);
        hints.set(state.main.transport.position, cursors, loop_range, self.region.is_ping_pong);
    }

    /// For offline renders: cues, on this thread, each cursor that cannot read until it is cued.
    pub(crate) fn cue_uncued(&mut self) {
        self.cursors.iter_mut().flatten().filter(|it| it.needs_cue()).for_each(Cursor::cue);
    }

    /// For offline renders: decodes the next `samples`, and more, on every core.
    pub(crate) fn decode_ahead(&mut self, samples: u64) -> io::Result<()> {
        let position = self.transport().position;
        let samples = position..position.saturating_add(samples);
        let cursor = self.cursors[self.playing.main.cursor].as_mut();
        cursor.map_or(Ok(()), |cursor| cursor.decode_ahead(samples, &self.muted))
    }

    /// Fills `out` with the samples that follow the last read.
    pub(crate) fn read(&mut self, mut out: Planes) -> ReadOutcome {
        let (mut done, mut is_starved) = (0, false);
        while done < out.len()
            && let Some(segment) = self.next_to_read(out.len() - done)
        {
            let mut part = out.span(done..done + segment.samples);
            let main = self.read_main(&segment, &mut part);
            if segment.arrival == Arrival::Jumped && segment.main.fade.is_moving() {
                self.concealer.clear();
            }
            match main {
                Ok(_) => self.concealer.process(&mut part),
                Err(NotLoaded) => self.concealer.fill(&mut part),
            }
            is_starved |= main.is_err();
            // A playhead that starves does not silence the others.
            for &outgoing in segment.outgoing.iter().flatten() {
                _ = self.add_outgoing(outgoing, &mut part);
            }
            let samples = main.unwrap_or(segment.samples);
            done += samples;
            if samples < segment.samples {
                break;
            }
        }
        ReadOutcome { samples: done, is_starved }
    }

    fn next_to_read(&mut self, max_samples: usize) -> Option<Segment> {
        loop {
            let mut state = self.reading;
            let segment = self.step(&mut state, max_samples);
            let finds_data_end =
                segment.as_ref().is_some_and(|Segment { main, samples, .. }| {
                    self.cursors[main.cursor]
                        .as_mut()
                        .is_some_and(|it| it.finds_data_end(main.run, *samples))
                });
            // If the data ends within the segment, plan the segment again, up to that end.
            if !finds_data_end {
                self.reading = state;
                return segment;
            }
        }
    }

    fn step(&self, state: &mut PlayState, max_samples: usize) -> Option<Segment> {
        let data_end =
            |cursor: usize, pass| self.cursors[cursor].as_ref()?.first_layer().data_end(pass);
        state.next(max_samples, &self.region, &self.startpoints, data_end)
    }

    fn read_main(&mut self, segment: &Segment, out: &mut Planes) -> Result<usize, NotLoaded> {
        let PlayheadRun { run, cursor, fade } = segment.main;
        let cursor = self.cursors[cursor].as_mut().ok_or(NotLoaded)?;
        if let Some(cued) =
            self.loop_cursor.as_ref().filter(|_| segment.arrival == Arrival::Wrapped)
        {
            cursor.restore(cued, run.start);
        }
        let samples = cursor.read(run, out.span(0..segment.samples), &self.muted)?;
        if fade.is_moving() {
            fade.apply(0, out);
        }
        Ok(samples)
    }

    fn add_outgoing(&mut self, outgoing: PlayheadRun, out: &mut Planes) -> Result<(), NotLoaded> {
        let cursor = self.cursors[outgoing.cursor].as_mut().ok_or(NotLoaded)?;
        let len = out.len();
        for start in (0..len).step_by(SCRATCH_SAMPLES) {
            let end = len.min(start + SCRATCH_SAMPLES);
            let run = outgoing
                .run
                .after(if outgoing.run.is_backwards { len - end } else { start } as u64);
            let mut scratch = Planes::new(&mut self.scratch, SCRATCH_SAMPLES);
            cursor.read(run, scratch.span(0..end - start), &self.muted)?;
            outgoing.fade.apply(start, &mut scratch.span(0..end - start));
            for (sums, samples) in out.span(start..end).each().zip(scratch.each()) {
                sums.iter_mut().zip(samples).for_each(|(sum, sample)| *sum += *sample);
            }
        }
        Ok(())
    }
}
