//! Which frames FMOD feeds to its decoders, and which of their samples it plays. Nothing here
//! decodes, so playing, reading ahead and `check` all follow this one model.

use crate::codec::mpeg::header::Header;
use crate::codec::mpeg::padding::Padding;
use crate::stream::mpeg::fmod::bytes::ReadBytes;

/// FMOD takes every frame to be this long, even one of 576 samples.
const ASSUMED_FRAME_SAMPLES: u64 = 1152;
/// FMOD seeks to this many rows before the sample, and decodes from there.
const PRE_ROLL_ROWS: u64 = 3;
/// The most samples that a seek or a wrap decodes and discards.
pub(super) const MAX_PRE_ROLL_SAMPLES: u64 = (PRE_ROLL_ROWS + 1) * ASSUMED_FRAME_SAMPLES;
/// A search runs on the audio thread, so a longer stretch with no frame counts as the bank's end.
const MAX_SEARCH_BYTES: u64 = 256 << 10;
const SEARCH_STEP_BYTES: usize = 256;

/// What FMOD knows of a track.
#[derive(Clone)]
pub(super) struct FmodRules {
    /// A frame of the track. Headers of another layer or rate are passed over.
    pub model: Header,
    /// Whether the track has mono frames, and whether it has stereo ones.
    pub has_channels: [bool; 2],
    pub streams: usize,
    /// The paddings that FMOD plays in this bank, the likeliest first.
    pub paddings: &'static [Padding],
    pub stated_bytes: u64,
    pub stated_samples: u64,
}

/// One frame that FMOD decodes.
#[derive(Clone, Copy)]
pub(super) struct FedFrame {
    /// The decoder that gets the frame. After a bad landing it is not that of the frame's own
    /// stream.
    pub decoder: usize,
    pub offset: u64,
    pub header: Header,
}

/// The state of one FMOD stream, apart from its decoders.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct FmodStream {
    /// Where the next frame is looked for.
    pub byte: u64,
    /// Samples of the last row that are not played yet.
    pub remainder: usize,
    /// Samples still to be decoded and discarded.
    pub to_skip: u64,
    /// The sample that FMOD believes it is at.
    pub count: u64,
    /// No frame is left between the byte position and the bank's end.
    has_run_out: bool,
}

impl FmodRules {
    pub(super) fn row_samples(&self) -> usize {
        self.model.samples()
    }

    /// FMOD's guess at where the row with this number begins.
    pub(super) fn guess_byte(&self, row: u64) -> u64 {
        row * (self.stated_bytes / (self.stated_samples / ASSUMED_FRAME_SAMPLES).max(1))
    }

    /// The rows that a seek may aim at, each with the samples from there to the track's end.
    pub(super) fn aimed_rows(&self) -> impl Iterator<Item = (u64, u64)> {
        let last = (self.stated_samples / ASSUMED_FRAME_SAMPLES).saturating_sub(PRE_ROLL_ROWS);
        (0..=last).map(|row| (row, self.stated_samples - row * ASSUMED_FRAME_SAMPLES))
    }

    fn header_at<B: ReadBytes>(
        &self,
        bytes: &mut B,
        offset: u64,
    ) -> Result<Option<Header>, B::Error> {
        let mut field = [0; 4];
        if offset + field.len() as u64 > bytes.len() {
            return Ok(None);
        }
        bytes.copy(offset, &mut field)?;
        let fits = |it: &Header| it.agrees_with(self.model) && self.has_channels[it.channels - 1];
        Ok(Header::parse(&field).filter(fits))
    }

    /// Where the frame after the one at `offset` begins, if a header stands there.
    fn successor<B: ReadBytes>(
        &self,
        bytes: &mut B,
        offset: u64,
        header: Header,
    ) -> Result<Option<u64>, B::Error> {
        for padding in self.paddings {
            let next = offset + padding.stride(header.frame_bytes()) as u64;
            if self.header_at(bytes, next)?.is_some() {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    /// The header at `start`, or else the first after it that has another one a stride further on.
    fn find_frame<B: ReadBytes>(
        &self,
        bytes: &mut B,
        start: u64,
    ) -> Result<Option<(u64, Header)>, B::Error> {
        if let Some(header) = self.header_at(bytes, start)? {
            return Ok(Some((start, header)));
        }
        let end = bytes.len().min(start + MAX_SEARCH_BYTES);
        for from in (start..end).step_by(SEARCH_STEP_BYTES) {
            let mut buffer = [0; SEARCH_STEP_BYTES];
            let window = &mut buffer[..SEARCH_STEP_BYTES.min((end - from) as usize)];
            bytes.copy(from, window)?;
            for (offset, _) in (from..).zip(&*window).filter(|&(_, &byte)| byte == 0xFF) {
                if let Some(header) = self.header_at(bytes, offset)?
                    && self.successor(bytes, offset, header)?.is_some()
                {
                    return Ok(Some((offset, header)));
                }
            }
        }
        Ok(None)
    }
}

impl FmodStream {
    /// A seek, or the start of play. The caller resets the decoders.
    pub(super) fn seeking(rules: &FmodRules, sample: u64) -> Self {
        Self::default().wrapping(rules, sample)
    }

    /// A stream that is about to read from `byte`, and believes that to be sample `count`.
    pub(super) fn reading(byte: u64, count: u64) -> Self {
        Self { byte, count, ..Self::default() }
    }

    /// A loop's wrap, which keeps the decoders and the remainder.
    pub(super) fn wrapping(self, rules: &FmodRules, sample: u64) -> Self {
        let row = (sample / ASSUMED_FRAME_SAMPLES).saturating_sub(PRE_ROLL_ROWS);
        Self {
            byte: rules.guess_byte(row),
            remainder: self.remainder,
            to_skip: sample - row * ASSUMED_FRAME_SAMPLES,
            count: sample,
            has_run_out: false,
        }
    }

    /// Discards `to_skip` samples, and reads rows until there is a sample to play. Passes each
    /// frame to `feed`. Returns false if the bank ends first.
    pub(super) fn fill<B: ReadBytes>(
        &mut self,
        rules: &FmodRules,
        bytes: &mut B,
        mut feed: impl FnMut(&mut B, FedFrame) -> Result<(), B::Error>,
    ) -> Result<bool, B::Error> {
        loop {
            let skipped = self.to_skip.min(self.remainder as u64);
            (self.to_skip, self.remainder) =
                (self.to_skip - skipped, self.remainder - skipped as usize);
            if self.remainder > 0 || self.has_run_out {
                return Ok(self.remainder > 0);
            }
            for decoder in 0..rules.streams {
                let end_of =
                    |(offset, header): &(u64, Header)| offset + header.frame_bytes() as u64;
                let found = rules.find_frame(bytes, self.byte)?;
                let Some((offset, header)) = found.filter(|it| end_of(it) <= bytes.len()) else {
                    self.has_run_out = true;
                    return Ok(false);
                };
                feed(bytes, FedFrame { decoder, offset, header })?;
                let usual = offset + rules.paddings[0].stride(header.frame_bytes()) as u64;
                self.byte = rules.successor(bytes, offset, header)?.unwrap_or(usual);
            }
            self.remainder = rules.row_samples();
        }
    }

    /// Plays up to `wanted` samples of the remainder, and returns how many.
    pub(super) fn take(&mut self, wanted: u64) -> usize {
        let samples = wanted.min(self.remainder as u64);
        self.remainder -= samples as usize;
        self.count += samples;
        samples as usize
    }

    /// Plays on until the count reaches `end` or the bank ends, and returns whether it got there.
    pub(super) fn run_to<B: ReadBytes>(
        &mut self,
        end: u64,
        rules: &FmodRules,
        bytes: &mut B,
        mut feed: impl FnMut(&mut B, FedFrame) -> Result<(), B::Error>,
    ) -> Result<bool, B::Error> {
        while self.count < end && self.fill(rules, bytes, &mut feed)? {
            self.take(end - self.count);
        }
        Ok(self.count >= end)
    }
}
