//! Moves the playing state on, and says what happens on the way.

use std::ops::Range;

use crate::stream::cursor::Cursor;
use crate::stream::play_state::{Arrival, Segment};
use crate::stream::splicer::Splicer;
use crate::stream::transport::Run;

/// Something that happens when a sample is played.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum StreamEvent {
    /// Play has started, jumped, wrapped or reversed, and goes on from `sample`.
    Moved {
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

impl Splicer {
    /// Counts `samples` as played, and passes each event and its offset to `report`.
    pub(crate) fn play(&mut self, samples: usize, mut report: impl FnMut(usize, StreamEvent)) {
        let mut done = 0;
        while done < samples {
            let mut state = self.playing;
            let segment = self.step(&mut state, samples - done);
            self.playing = state;
            let Some(segment) = segment else { break };
            self.report_events(&segment, |offset, event| report(done + offset, event));
            done += segment.samples;
        }
        self.trail.iter_mut().for_each(|trail| trail.samples += done);
    }

    /// How many samples, up to `max`, can be played before the next event or the end.
    pub(crate) fn samples_to_event(&self, max: usize) -> usize {
        let segment = self.step(&mut { self.playing }, max);
        let Some(Segment { samples, main, arrival: Arrival::Straight, .. }) = segment else {
            return 0;
        };
        let range = main.run.start..main.run.start + samples as u64;
        let below = |sample: u64| self.startpoints.partition_point(|&point| point < sample);
        match (&self.startpoints[below(range.start)..below(range.end)], main.run.is_backwards) {
            ([first, ..], false) => (first - range.start) as usize,
            ([.., last], true) => (range.end - 1 - last) as usize,
            ([], _) => samples,
        }
    }

    fn report_events(&mut self, segment: &Segment, mut report: impl FnMut(usize, StreamEvent)) {
        let Run { start, is_backwards, .. } = segment.main.run;
        let range = start..start + segment.samples as u64;
        let first = if is_backwards { range.end - 1 } else { range.start };
        let transport = &mut self.playing.main.transport;
        let moved = |sample, wraps| StreamEvent::Moved { sample, is_backwards, wraps };
        match segment.arrival {
            Arrival::Wrapped => report(0, StreamEvent::Loop { sample: first }),
            Arrival::Jumped => report(0, StreamEvent::Jump { sample: first }),
            Arrival::Straight | Arrival::Started | Arrival::Reversed => {}
        }
        if segment.arrival != Arrival::Straight {
            report(0, moved(first, transport.wraps_done));
        }

        let sequence = self.cursors[segment.main.cursor].as_mut().and_then(Cursor::as_sequence);
        for sample in sequence.iter().flat_map(|sequence| sequence.passes_in(range.clone())) {
            transport.wraps_done = transport.wraps_done.saturating_add(1);
            report((sample - first) as usize, StreamEvent::Loop { sample });
            report((sample - first) as usize, moved(sample, transport.wraps_done));
        }

        let below = |sample: u64| self.startpoints.partition_point(|&point| point < sample);
        let within = self.region.length.limit(start, segment.samples as u64);
        let mut left = below(start)..below(start + within);
        while !left.is_empty() {
            let sample = self.startpoints[if is_backwards { left.end - 1 } else { left.start }];
            let indices = below(sample)..below(sample + 1);
            left = if is_backwards { left.start..indices.start } else { indices.end..left.end };
            report(sample.abs_diff(first) as usize, StreamEvent::Startpoints { indices, sample });
        }
    }
}
