//! One voice's samples as a single stream, with loops, jumps and crossfades spliced in.
//!
//! The resampler needs samples from beyond the one that is heard, so there are two copies of the
//! plan. Changes are made to the playing one, and the reading one then starts again from there.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::conceal::Concealer;
use super::plan::{Arrival, CURSORS, Jump, Part, Plan, Segment, Trigger};
use super::{Course, Cursor, NotYet, Planes, SongReader, Transport, Wants};
use crate::Error;

/// A crossfade is mixed this many samples at a time.
const SCRATCH_SAMPLES: usize = 64;

/// Something that a played sample is the occasion of.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Mark {
    /// Play goes on from `sample` in a straight line, which it did not before.
    Leg {
        sample: u64,
        is_backwards: bool,
        wraps: u32,
    },
    Jump {
        sample: u64,
    },
    Loop {
        sample: u64,
    },
    Startpoints {
        indices: Range<usize>,
        sample: u64,
    },
}

/// The outcome of a read.
pub(crate) struct Reading {
    /// Fewer than were asked for at the end of the sound.
    pub samples: usize,
    /// Some of their bytes were not there.
    pub is_starved: bool,
}

pub(crate) struct Splicer {
    course: Course,
    /// In playing order.
    startpoints: Arc<[u64]>,
    playing: Plan,
    reading: Plan,
    /// A cursor stays in its place until another takes it, since the audio thread may not free it.
    cursors: [Option<Cursor>; CURSORS],
    /// Cued at the loop's start, and copied on each wrap.
    head: Option<(u64, Cursor)>,
    scratch: Box<[f32]>,
    concealer: Concealer,
}

impl Splicer {
    pub(crate) fn new(
        course: Course,
        startpoints: Arc<[u64]>,
        transport: Transport,
        cursor: Cursor,
        channels: usize,
    ) -> Self {
        let mut cursors = [const { None }; CURSORS];
        cursors[0] = Some(cursor);
        let plan = Plan::new(transport);
        let scratch = vec![0.0; channels * SCRATCH_SAMPLES].into();
        Self {
            course,
            startpoints,
            playing: plan,
            reading: plan,
            cursors,
            head: None,
            scratch,
            concealer: Concealer::new(channels),
        }
    }

    pub(crate) fn course(&self) -> Course {
        self.course
    }

    /// Where the next sample to be played comes from.
    pub(crate) fn transport(&self) -> Transport {
        self.playing.main.transport
    }

    /// Forgets what was read ahead. Whoever changes the plan calls this before the next read.
    pub(crate) fn read_again(&mut self) {
        self.reading = self.playing;
    }

    pub(crate) fn set_course(&mut self, course: Course) {
        self.course = course;
    }

    /// Before play begins, moves to where `other` is or is about to seek to. Its samples are each
    /// `scale` of these.
    pub(crate) fn take_over(&mut self, other: &Self, scale: f64) {
        let seek = other.playing.jump.filter(|jump| jump.trigger == Some(Trigger::TrackEnd));
        let place = seek.map_or(other.transport(), |seek| other.transport().moved_to(seek.target));
        let position = (place.position as f64 * scale) as u64;
        let was_looping = place.will_wrap(&other.course);
        self.playing.main.transport =
            self.transport().taking_over(position, was_looping, &self.course);
    }

    /// Sets how many more times the loop's end is reached; `None` for ever.
    pub(crate) fn set_passes(&mut self, passes: Option<u32>) {
        self.playing.main.transport.wraps_left = passes.map(|passes| passes.saturating_sub(1));
        let from_start = passes.map(|passes| passes.saturating_add(self.transport().wraps_done));
        self.songs().for_each(|song| song.sequencer.set_passes(from_start));
    }

    /// Every sequencer that is or will be heard.
    pub(crate) fn songs(&mut self) -> impl Iterator<Item = &mut SongReader> {
        self.cursors.iter_mut().flatten().filter_map(Cursor::song)
    }

    pub(crate) fn is_stuck(&mut self) -> bool {
        self.main_cursor().and_then(Cursor::song).is_some_and(|song| song.is_stuck())
    }

    /// Why the sequence could not go on. This allocates.
    pub(crate) fn fault(&mut self) -> Option<Error> {
        self.main_cursor()?.fault()
    }

    fn main_cursor(&mut self) -> Option<&mut Cursor> {
        self.cursors[self.playing.main.cursor].as_mut()
    }

    pub(crate) fn has_waiting_jump(&self) -> bool {
        self.playing.jump.is_some()
    }

    /// Sets the one waiting jump. Like the other setters of cursors, it gives back the one replaced.
    pub(crate) fn set_jump(
        &mut self,
        target: u64,
        crossfade_samples: u64,
        trigger: Option<Trigger>,
        cursor: Cursor,
    ) -> Option<Cursor> {
        let place = self.playing.spare_cursor();
        self.playing.jump = Some(Jump { target, crossfade_samples, cursor: place, trigger });
        self.cursors[place].replace(cursor)
    }

    pub(crate) fn cancel_jump(&mut self) {
        self.playing.jump = None;
    }

    pub(crate) fn set_jump_cursor(&mut self, cursor: Cursor) -> Option<Cursor> {
        match self.playing.jump {
            Some(jump) => self.cursors[jump.cursor].replace(cursor),
            None => Some(cursor),
        }
    }

    pub(crate) fn set_start_cursor(&mut self, cursor: Cursor) -> Option<Cursor> {
        self.cursors[self.playing.main.cursor].replace(cursor)
    }

    pub(crate) fn set_head(&mut self, sample: u64, cursor: Cursor) -> Option<Cursor> {
        self.head.replace((sample, cursor)).map(|(_, old)| old)
    }

    /// Makes the waiting jump, and says whether it was a plain cut.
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

    pub(crate) fn publish(&self, wants: &Wants) {
        let plan = &self.playing;
        let loops = plan.strands().any(|strand| strand.transport.wraps_left != Some(0));
        let mut cursors = [None; CURSORS];
        plan.strands().for_each(|strand| cursors[strand.cursor] = Some(strand.transport.position));
        plan.jump.inspect(|jump| cursors[jump.cursor] = Some(jump.target));
        let the_loop = loops.then(|| self.course.loop_range());
        wants.set(plan.main.transport.position, cursors, the_loop, self.course.is_ping_pong);
    }

    /// Decodes the next `samples`, and more, on every core.
    pub(crate) fn decode_ahead(&mut self, samples: u64) -> io::Result<()> {
        let position = self.transport().position;
        self.main_cursor().map_or(Ok(()), |cursor| {
            cursor.decode_ahead(position..position.saturating_add(samples))
        })
    }

    /// Reads on from the last read, to fill `out`.
    pub(crate) fn read(&mut self, mut out: Planes) -> Reading {
        let mut reading = Reading { samples: 0, is_starved: false };
        while reading.samples < out.len()
            && let Some(segment) =
                self.reading.next(out.len() - reading.samples, &self.course, &self.startpoints)
        {
            let range = reading.samples..reading.samples + segment.samples;
            let mut part = out.span(range.clone());
            let main = self.read_main(&segment, &mut part);
            if segment.arrival == Arrival::Jumped && segment.main.fade.is_moving() {
                self.concealer.forget();
            }
            match main {
                Ok(_) => self.concealer.pass(&mut part),
                Err(NotYet) => self.concealer.fill(&mut part),
            }
            reading.is_starved |= main.is_err();
            // A place that is late does not silence the one that is fading out, nor the reverse.
            for &outgoing in segment.outgoing.iter().flatten() {
                _ = self.add_outgoing(outgoing, &mut part);
            }
            reading.samples += main.unwrap_or(segment.samples);
            if reading.samples < range.end {
                break;
            }
        }
        reading
    }

    fn read_main(&mut self, segment: &Segment, out: &mut Planes) -> Result<usize, NotYet> {
        let Part { run, cursor, fade } = segment.main;
        let cursor = self.cursors[cursor].as_mut().ok_or(NotYet)?;
        if let Some((sample, head)) = &mut self.head
            && segment.arrival == Arrival::Wrapped
            && *sample == run.start
        {
            cursor.restore(head);
        }
        let samples = cursor.read(run, out.span(0..segment.samples))?;
        if fade.is_moving() {
            for channel in out.each() {
                channel.iter_mut().zip(0..).for_each(|(sample, at)| *sample *= fade.gain(at));
            }
        }
        Ok(samples)
    }

    fn add_outgoing(&mut self, part: Part, out: &mut Planes) -> Result<(), NotYet> {
        let cursor = self.cursors[part.cursor].as_mut().ok_or(NotYet)?;
        let len = out.len();
        for start in (0..len).step_by(SCRATCH_SAMPLES) {
            let end = len.min(start + SCRATCH_SAMPLES);
            let mut run = part.run;
            run.start += if run.is_backwards { len - end } else { start } as u64;
            let mut scratch = Planes::new(&mut self.scratch, SCRATCH_SAMPLES);
            cursor.read(run, scratch.span(0..end - start))?;
            let gains: [f32; SCRATCH_SAMPLES] =
                std::array::from_fn(|offset| part.fade.gain(start + offset));
            for (sums, samples) in out.span(start..end).each().zip(scratch.each()) {
                sums.iter_mut()
                    .zip(samples)
                    .zip(gains)
                    .for_each(|((sum, sample), gain)| *sum += *sample * gain);
            }
        }
        Ok(())
    }

    /// Counts `samples` that were read as played, and tells `report` of each mark and its offset.
    pub(crate) fn play(&mut self, samples: usize, mut report: impl FnMut(usize, Mark)) {
        let mut done = 0;
        while done < samples
            && let Some(segment) =
                self.playing.next(samples - done, &self.course, &self.startpoints)
        {
            self.report_marks(&segment, |offset, mark| report(done + offset, mark));
            done += segment.samples;
        }
    }

    fn report_marks(&mut self, segment: &Segment, mut report: impl FnMut(usize, Mark)) {
        let run = segment.main.run;
        let range = run.start..run.start + segment.samples as u64;
        let first = if run.is_backwards { range.end - 1 } else { range.start };
        let transport = &mut self.playing.main.transport;
        let leg = |sample, wraps| Mark::Leg { sample, is_backwards: run.is_backwards, wraps };
        match segment.arrival {
            Arrival::Wrapped => report(0, Mark::Loop { sample: first }),
            Arrival::Jumped => report(0, Mark::Jump { sample: first }),
            Arrival::Straight | Arrival::Started | Arrival::Turned => {}
        }
        if segment.arrival != Arrival::Straight {
            report(0, leg(first, transport.wraps_done));
        }

        let song = self.cursors[segment.main.cursor].as_mut().and_then(Cursor::song);
        for sample in song.iter().flat_map(|song| song.passes_in(range.clone())) {
            transport.wraps_done = transport.wraps_done.saturating_add(1);
            report((sample - first) as usize, Mark::Loop { sample });
            report((sample - first) as usize, leg(sample, transport.wraps_done));
        }

        let below = |sample: u64| self.startpoints.partition_point(|&point| point < sample);
        let mut left = below(range.start)..below(range.end);
        while !left.is_empty() {
            let sample = self.startpoints[if run.is_backwards { left.end - 1 } else { left.start }];
            let indices = below(sample)..below(sample + 1);
            left = if run.is_backwards { left.start..indices.start } else { indices.end..left.end };
            report(sample.abs_diff(first) as usize, Mark::Startpoints { indices, sample });
        }
    }
}
