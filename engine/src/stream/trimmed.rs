//! A track without its first samples, which are an encoder's delay.

use std::any::Any;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::base::planes::Planes;
use crate::base::source::FileId;
use crate::base::warning::Warning;
use crate::stream::chunks::{ChunkPin, NotLoaded};
use crate::stream::length::Length;
use crate::stream::track::{ReadOptions, TrackData, TrackReader};
use crate::stream::transport::Run;

/// The number of samples that are left out.
#[derive(Clone, Copy)]
struct LeadIn(u64);

impl LeadIn {
    fn untrimmed(self, sample: u64) -> u64 {
        sample.saturating_add(self.0)
    }

    fn untrimmed_range(self, samples: Range<u64>) -> Range<u64> {
        self.untrimmed(samples.start)..self.untrimmed(samples.end)
    }

    fn trimmed(self, sample: u64) -> u64 {
        sample.saturating_sub(self.0)
    }
}

pub(super) struct Trimmed {
    track: Arc<dyn TrackData>,
    lead_in: LeadIn,
}

impl Trimmed {
    pub(super) fn new(track: Arc<dyn TrackData>, lead_in: u64) -> Arc<Self> {
        Arc::new(Self { track, lead_in: LeadIn(lead_in) })
    }
}

impl TrackData for Trimmed {
    fn channels(&self) -> usize {
        self.track.channels()
    }

    fn length(&self) -> Length {
        match self.track.length() {
            Length::Known(samples) => Length::Known(self.lead_in.trimmed(samples)),
            Length::Unknown => Length::Unknown,
        }
    }

    fn reader(self: Arc<Self>, options: &ReadOptions) -> Box<dyn TrackReader> {
        let reader = Arc::clone(&self.track).reader(options);
        Box::new(TrimmedReader { reader, lead_in: self.lead_in })
    }

    fn streamed_file(&self) -> Option<FileId> {
        self.track.streamed_file()
    }

    fn needs_pre_roll(&self) -> bool {
        self.track.needs_pre_roll()
    }

    fn is_slow_to_cue(&self, sample: u64) -> bool {
        self.track.is_slow_to_cue(self.lead_in.untrimmed(sample))
    }

    fn index_towards(&self, sample: u64) -> io::Result<bool> {
        self.track.index_towards(self.lead_in.untrimmed(sample))
    }

    fn pin(&self, samples: Range<u64>, pins: &mut Vec<ChunkPin>) -> io::Result<()> {
        self.track.pin(self.lead_in.untrimmed_range(samples), pins)
    }

    fn scan(&self) -> io::Result<()> {
        self.track.scan()
    }

    fn warnings(&self) -> Vec<Warning> {
        let mut warnings = self.track.warnings();
        for warning in &mut warnings {
            if let Warning::DamagedFrames { sample, .. } = warning {
                *sample = self.lead_in.trimmed(*sample);
            }
        }
        warnings
    }
}

struct TrimmedReader {
    reader: Box<dyn TrackReader>,
    lead_in: LeadIn,
}

impl TrackReader for TrimmedReader {
    fn read(&mut self, run: Run, out: Planes) -> Result<usize, NotLoaded> {
        let Range { start, end: until } = self.lead_in.untrimmed_range(run.start..run.until);
        // Only a bank's loop is encoded as a circle, so the decoder does not run across a wrap.
        self.reader.read(Run { start, until, wrapped_from: None, ..run }, out)
    }

    fn mute(&mut self, channels: &[bool]) {
        self.reader.mute(channels);
    }

    fn cue(&mut self, sample: u64) {
        self.reader.cue(self.lead_in.untrimmed(sample));
    }

    fn needs_cue(&self) -> bool {
        self.reader.needs_cue()
    }

    fn shrink_for_restore(&mut self, sample: u64) {
        self.reader.shrink_for_restore(self.lead_in.untrimmed(sample));
    }

    fn restore(&mut self, cued: &dyn TrackReader) {
        if let Some(cued) = (cued as &dyn Any).downcast_ref::<Self>() {
            self.reader.restore(&*cued.reader);
        }
    }

    fn decode_ahead(&mut self, samples: Range<u64>) -> io::Result<()> {
        self.reader.decode_ahead(self.lead_in.untrimmed_range(samples))
    }
}
