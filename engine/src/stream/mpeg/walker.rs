//! Finds a track's MPEG frames by arithmetic, and recovers where a builder or a disk broke the chain.

use std::io;

use super::window::Window;
use crate::Warning;
use crate::codec::mpeg::{Header, Padding, StatedPadding};
use crate::format::mpeg_lead::{TAG_HEADER_BYTES, tag_bytes};
use crate::source::Source;

/// Frames in a row that settle which padding is right.
const PROOF_FRAMES: usize = 16;
/// A frame's padding, and the track's own up to a multiple of 32, may follow the last frame.
const SPARE_BYTES: u64 = 15 + 31;

/// One place in the rotation over a track's streams.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Frame {
    Present {
        offset: u64,
        header: Header,
        /// What it needs of earlier frames' payloads.
        reservoir_bytes: usize,
    },
    /// Lost to damage. Silence takes its time, so that all later frames keep their places.
    Missing,
}

/// What one stream's frames have been like so far.
#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    frames: u64,
    bytes: u64,
    kbps: u32,
    is_vbr: bool,
}

/// Yields every frame of a track in stored order. It blocks on reads.
#[derive(Clone)]
pub(crate) struct FrameWalker {
    window: Window,
    /// The first sound frame, which all others must agree with.
    pub first: Header,
    /// The channels in each stream's frames.
    pub stream_channels: Vec<usize>,
    /// The size of the ID3v2 tags before the frames.
    pub tag_bytes: u64,
    stated_channels: usize,
    accepted: &'static [Padding],
    /// The paddings that fit every step so far, the bank's own first.
    viable: Vec<Padding>,
    tallies: Vec<Tally>,
    offset: u64,
    yielded: usize,
    owed_missing: usize,
}

impl FrameWalker {
    /// `None` if `data` holds no frames at all.
    pub(crate) fn new(
        data: Source,
        channels: usize,
        stated: StatedPadding,
    ) -> io::Result<Option<Self>> {
        let mut window = Window::new(data);
        let (start, tag_bytes) = skip_lead(&mut window)?;
        let Some(first) = first_header(&mut window, start)? else { return Ok(None) };
        let accepted = stated.accepted(first.layer, channels);
        let mut viable = accepted.to_vec();
        viable.extend(Padding::ALL.iter().filter(|padding| !accepted.contains(padding)));
        let mut walker = Self {
            window,
            first,
            stream_channels: vec![first.channels],
            tag_bytes,
            stated_channels: channels,
            accepted,
            viable,
            tallies: vec![Tally { is_vbr: channels > 2, ..Tally::default() }],
            offset: start,
            yielded: 0,
            owed_missing: 0,
        };
        if channels > 2 {
            walker.stream_channels = walker.clone().first_row()?;
            walker.tallies = vec![Tally::default(); walker.stream_channels.len()];
        }
        Ok(Some(walker))
    }

    /// The channels of as many frames as make up the entry's.
    fn first_row(mut self) -> io::Result<Vec<usize>> {
        let (mut row, mut left) = (Vec::new(), self.stated_channels);
        while left > 0 {
            let channels = match self.next().transpose()? {
                Some(Frame::Present { header, .. }) => header.channels,
                _ => self.first.channels.min(left),
            };
            row.push(channels);
            left = left.saturating_sub(channels);
        }
        Ok(row)
    }

    /// The padding that the frames so far have.
    pub(crate) fn padding(&self) -> Padding {
        self.viable[0]
    }

    /// The mistakes met so far, apart from missing frames.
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
        while self.owed_missing == 0 {
            if let Some(frame) = self.take_frame()? {
                return Ok(Some(frame));
            }
            let rest = self.window.at(self.offset, 4)?;
            let is_cut_frame = Header::parse(rest).is_some_and(|header| {
                header.agrees_with(self.first)
                    && self.offset + header.frame_bytes() as u64 > self.window.len()
            });
            let resumed = find_chain(&mut self.window, self.offset + 1, self.first, &self.viable)?;
            if resumed.is_none() && (is_cut_frame || self.offset >= self.window.len()) {
                return Ok(None);
            }
            let resumed = resumed.unwrap_or(self.window.len());
            self.owed_missing = self.frames_in(resumed - self.offset);
            self.offset = resumed;
        }
        self.owed_missing -= 1;
        Ok(Some(Frame::Missing))
    }

    /// Steps over the frame at the offset, if a believable one is there.
    fn take_frame(&mut self) -> io::Result<Option<Frame>> {
        let offset = self.offset;
        let Some(header) = header_at(&mut self.window, offset, self.first)? else {
            return Ok(None);
        };
        let reservoir_bytes = header.reservoir_bytes(self.window.at(offset, 8)?);
        let stream = self.yielded % self.tallies.len();
        let tally = self.tallies[stream];
        // In a stream of constant bitrate, another bitrate is more likely a damaged header.
        let changes_bitrate = tally.frames > 0 && tally.kbps != header.kbps;
        if changes_bitrate
            && !tally.is_vbr
            && !chains(&mut self.window, offset, self.first, &self.viable)?
        {
            return Ok(None);
        }
        self.narrow_padding(header)?;
        let stride = self.padding().stride(header.frame_bytes()) as u64;
        self.offset += stride;
        self.tallies[stream] = Tally {
            frames: tally.frames + 1,
            bytes: tally.bytes + stride,
            kbps: header.kbps,
            is_vbr: tally.is_vbr || changes_bitrate,
        };
        Ok(Some(Frame::Present { offset, header, reservoir_bytes }))
    }

    /// Where the paddings part ways, keeps the one with the longest walk. The bank's own wins a tie.
    fn narrow_padding(&mut self, header: Header) -> io::Result<()> {
        let stride = |padding: Padding| padding.stride(header.frame_bytes());
        if self.viable.iter().all(|&padding| stride(padding) == stride(self.viable[0])) {
            return Ok(());
        }
        let (mut best, mut longest) = (None, 1);
        for &padding in &self.viable {
            let (frames, end) = walk(&mut self.window, self.offset, header, padding, PROOF_FRAMES)?;
            // Stale bytes in the padding can pass for one more frame, but not for two.
            let is_proof = frames > 2 || end + SPARE_BYTES >= self.window.len();
            if is_proof && frames > longest {
                (best, longest) = (Some(padding), frames);
            }
        }
        if let Some(best) = best {
            self.viable.retain(|&padding| stride(padding) == stride(best));
        }
        Ok(())
    }

    /// How many frames, taken in rotation, come nearest to filling a gap.
    fn frames_in(&self, gap_bytes: u64) -> usize {
        let first_stride = self.padding().stride(self.first.frame_bytes()) as f64;
        let mean_stride = |tally: &Tally| match tally.frames {
            0 => first_stride,
            frames => tally.bytes as f64 / frames as f64,
        };
        let rotation = self.tallies.iter().cycle().skip(self.yielded % self.tallies.len());
        let mut left = gap_bytes as f64;
        rotation
            .map(mean_stride)
            .take_while(|stride| {
                left -= stride;
                left >= -stride / 2.0
            })
            .count()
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

/// The offset after any tags and zeros, and the size of the tags.
fn skip_lead(window: &mut Window) -> io::Result<(u64, u64)> {
    let (mut offset, mut tags) = (0, 0);
    loop {
        let bytes = window.at(offset, TAG_HEADER_BYTES)?;
        let tag = tag_bytes(bytes).unwrap_or(0);
        let zeros = bytes.iter().take_while(|&&byte| byte == 0).count() as u64;
        if tag + zeros == 0 {
            return Ok((offset, tags));
        }
        offset += tag + zeros;
        tags += tag;
    }
}

/// The first header that the next one bears out, or else a lone one at the very start.
fn first_header(window: &mut Window, start: u64) -> io::Result<Option<Header>> {
    for offset in start..window.len() {
        if let Some(header) = Header::parse(window.at(offset, 4)?)
            && chains(window, offset, header, &Padding::ALL)?
        {
            return Ok(Some(header));
        }
    }
    Ok(Header::parse(window.at(start, 4)?))
}

/// The header at `offset`, if it agrees with `model` and its whole frame is there.
fn header_at(window: &mut Window, offset: u64, model: Header) -> io::Result<Option<Header>> {
    let room = window.len().saturating_sub(offset);
    let header = Header::parse(window.at(offset, 4)?);
    Ok(header.filter(|header| header.agrees_with(model) && header.frame_bytes() as u64 <= room))
}

/// How many frames follow one another from `offset`, up to `limit`, and where they end.
fn walk(
    window: &mut Window,
    mut offset: u64,
    model: Header,
    padding: Padding,
    limit: usize,
) -> io::Result<(usize, u64)> {
    let mut frames = 0;
    while frames < limit
        && let Some(header) = header_at(window, offset, model)?
    {
        offset += padding.stride(header.frame_bytes()) as u64;
        frames += 1;
    }
    Ok((frames, offset))
}

/// Whether a frame at `offset` leads to another, or to the end of the data.
fn chains(
    window: &mut Window,
    offset: u64,
    model: Header,
    paddings: &[Padding],
) -> io::Result<bool> {
    for &padding in paddings {
        let (frames, end) = walk(window, offset, model, padding, 2)?;
        if frames == 2 || frames == 1 && end + SPARE_BYTES >= window.len() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn find_chain(
    window: &mut Window,
    start: u64,
    model: Header,
    paddings: &[Padding],
) -> io::Result<Option<u64>> {
    for offset in start..window.len() {
        if window.at(offset, 1)?.first() == Some(&0xFF) && chains(window, offset, model, paddings)?
        {
            return Ok(Some(offset));
        }
    }
    Ok(None)
}
