//! Steps from each MPEG frame of a track to the next by its size, and resynchronises after damage
//! or a builder's mistake.

use std::io;

use crate::base::source::Source;
use crate::base::warning::Warning;
use crate::codec::mpeg::chain::Chain;
use crate::codec::mpeg::header::Header;
use crate::codec::mpeg::padding::{Padding, StatedPadding};
use crate::format::mpeg_lead::Lead;
use crate::stream::mpeg::profile::{GapFill, StreamProfile};
use crate::stream::mpeg::row_layout;
use crate::stream::mpeg::row_layout::ObservedFrame;

/// A frame with an unusual channel count is damaged, unless its stream repeats that count within
/// this many rows.
const OUTLIER_ROWS: usize = 16;

/// One frame of one stream, in stored order.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Frame {
    Present {
        offset: u64,
        header: Header,
        /// The bytes of bit reservoir that it takes from earlier frames.
        reservoir_bytes: usize,
    },
    /// Lost to damage. Silence takes its time, so that all later frames keep their places.
    Missing,
}

/// Yields every frame of a track in stored order. It blocks on reads.
#[derive(Clone)]
pub(crate) struct FrameWalker {
    chain: Chain,
    /// An intact frame of the first stream. Every frame has the same layer and number of samples.
    pub first: Header,
    /// The channels in each stream's frames.
    pub stream_channels: Vec<usize>,
    /// The tags and zeros before the first frame.
    pub lead: Lead,
    /// The size of the ID3v2 tags so far, including those before the first frame.
    tag_bytes: u64,
    stated_channels: usize,
    /// The paddings that the bank's flags allow.
    accepted: &'static [Padding],
    streams: Vec<StreamProfile>,
    offset: u64,
    yielded: usize,
    /// Missing frames still to be yielded for the last gap.
    pending_missing: usize,
}

impl FrameWalker {
    /// Returns `None` if `data` holds no frames. The other arguments are what the bank states of
    /// the track.
    pub(crate) fn new(
        data: Source,
        channels: usize,
        samples: u64,
        stated: StatedPadding,
    ) -> io::Result<Option<Self>> {
        let mut chain = Chain::new(data);
        let lead = Lead::read(&mut chain)?;
        let Some(first) = chain.first_header(lead.end)? else { return Ok(None) };
        let accepted = stated.accepted(first.layer, channels);
        chain.paddings.sort_by_key(|padding| !accepted.contains(padding));
        let walker = Self {
            chain,
            first,
            stream_channels: Vec::new(),
            lead,
            tag_bytes: lead.tag_bytes,
            stated_channels: channels,
            accepted,
            streams: Vec::new(),
            offset: lead.end,
            yielded: 0,
            pending_missing: 0,
        };
        walker.with_streams_found()?.with_wiped_frames(samples).map(Some)
    }

    /// Treats leading zeros as wiped frames if they are the size of whole frames, and if the track
    /// is shorter than its stated `samples` without them.
    fn with_wiped_frames(self, samples: u64) -> io::Result<Self> {
        if self.lead.zero_bytes == 0 {
            return Ok(self);
        }
        let end = self.lead.end - self.lead.zero_bytes;
        let lead = Lead { zero_bytes: 0, end, ..self.lead };
        let mut wiped = Self { lead, offset: end, ..self.clone() }.with_streams_found()?;
        let resumed = wiped.chain.find(self.lead.end)?.unwrap_or(self.lead.end);
        let needed = samples.div_ceil(self.first.samples() as u64) * self.streams.len() as u64;
        let frames = |walker: &Self| walker.clone().try_fold(0, |sum, it| it.map(|_| sum + 1));
        let is_wiped = wiped.gap_fill(resumed - end).is_exact
            && frames(&self)? < needed
            && frames(&wiped)? >= needed;
        Ok(if is_wiped { wiped } else { self })
    }

    /// Finds the track's streams, by walking the first rows as if they were one stream.
    fn with_streams_found(mut self) -> io::Result<Self> {
        self.chain.models = self.first.at_each_rate().into();
        self.streams = vec![StreamProfile::unknown(self.first, self.padding())];
        let (mut trial, mut observed) = (self.clone(), Vec::new());
        while observed.len() < row_layout::frames_to_observe(self.stated_channels)
            && let Some(frame) = trial.step()?
        {
            if let Frame::Present { offset, header, .. } = frame {
                let skipped = self.lead.end + trial.tag_bytes - self.lead.tag_bytes;
                observed.push(ObservedFrame {
                    header,
                    bytes: offset - skipped..trial.offset - skipped,
                });
            }
        }
        self.chain.paddings = trial.chain.paddings;

        let (channels, padding) = (self.stated_channels, self.padding());
        self.streams = row_layout::streams(&observed, channels, padding).unwrap_or_else(|| {
            let count = if channels > 2 { channels.div_ceil(self.first.channels) } else { 1 };
            vec![StreamProfile::of(self.first, padding); count]
        });
        self.chain.models = self.streams.iter().map(|stream| stream.model).collect();
        self.stream_channels = self.chain.models.iter().map(|model| model.channels).collect();
        self.first = self.chain.models[0];
        Ok(self)
    }

    /// The padding that the frames so far have.
    pub(crate) fn padding(&self) -> Padding {
        self.chain.padding()
    }

    /// The track's bytes from `offset` on: at least `wanted` of them, unless the track ends first.
    /// They come from the walk's own buffer, so those of the latest frame cost no read.
    pub(crate) fn bytes_at(&mut self, offset: u64, wanted: usize) -> io::Result<&[u8]> {
        self.chain.window.at(offset, wanted)
    }

    /// The first place from `offset` on that is not in an ID3v2 tag.
    pub(crate) fn after_tags(&mut self, mut offset: u64) -> io::Result<u64> {
        while let Some(bytes) = self.chain.tag_at(offset)? {
            offset += bytes;
        }
        Ok(offset)
    }

    /// The faults found so far, apart from missing frames.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = Warning> {
        let (stated, found) = (self.stated_channels, self.stream_channels.iter().sum());
        let padding = self.padding();
        [
            (self.tag_bytes > 0).then_some(Warning::Id3Tag { bytes: self.tag_bytes }),
            (stated != found).then_some(Warning::Channels { stated, found }),
            (!self.accepted.contains(&padding))
                .then_some(Warning::FramePadding { stated: self.accepted[0].0, found: padding.0 }),
        ]
        .into_iter()
        .flatten()
    }

    fn step(&mut self) -> io::Result<Option<Frame>> {
        let data_bytes = self.chain.window.len();
        while self.pending_missing == 0 {
            if let Some(frame) = self.take_frame()? {
                return Ok(Some(frame));
            }
            if let Some(bytes) = self.chain.tag_at(self.offset)? {
                self.tag_bytes += bytes;
                self.offset += bytes;
                continue;
            }
            let is_cut_frame = (self.chain.header_at(self.offset)?)
                .is_some_and(|header| self.offset + header.frame_bytes() as u64 > data_bytes);
            let resumed = self.chain.find(self.offset + 1)?;
            if resumed.is_none() && (is_cut_frame || self.offset >= data_bytes) {
                return Ok(None);
            }
            let resumed = resumed.unwrap_or(data_bytes);
            self.pending_missing = self.gap_fill(resumed - self.offset).frames;
            self.offset = resumed;
        }
        self.pending_missing -= 1;
        Ok(Some(Frame::Missing))
    }

    /// Steps over the frame at the offset, if a plausible one is there.
    fn take_frame(&mut self) -> io::Result<Option<Frame>> {
        let (offset, turn) = (self.offset, self.turn());
        let Some(header) = self.chain.frame_at(offset)? else { return Ok(None) };
        let reservoir_bytes = header.reservoir_bytes(self.chain.window.at(offset, 8)?);
        if self.streams[turn].is_unusual_bitrate(header)
            && !self.chain.confirms_size(offset, header)?
            || self.streams[turn].is_unusual_channels(header) && self.is_channel_outlier(header)?
        {
            return Ok(None);
        }
        self.chain.narrow_padding(offset, header)?;
        let padding = self.padding();
        self.offset += padding.stride(header.frame_bytes()) as u64;
        self.streams[turn].record(header, padding);
        Ok(Some(Frame::Present { offset, header, reservoir_bytes }))
    }

    /// Whether all the next frames of this stream have another channel count than `header`.
    fn is_channel_outlier(&mut self, header: Header) -> io::Result<bool> {
        let count = self.streams.len();
        let (frames, _) = self.chain.walk(self.offset, self.padding(), 1 + OUTLIER_ROWS * count)?;
        Ok(frames.iter().step_by(count).skip(1).all(|later| later.channels != header.channels))
    }

    /// The stream whose frame comes next.
    fn turn(&self) -> usize {
        self.yielded % self.streams.len()
    }

    fn gap_fill(&self, gap_bytes: u64) -> GapFill {
        GapFill::of(gap_bytes, self.streams.iter().cycle().skip(self.turn()), self.padding())
    }
}

impl Iterator for FrameWalker {
    type Item = io::Result<Frame>;

    fn next(&mut self) -> Option<Self::Item> {
        let frame = self.step().transpose()?;
        self.yielded += usize::from(frame.is_ok());
        Some(frame)
    }
}
