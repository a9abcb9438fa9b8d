//! Finds MPEG frame sync. Four bytes can look like a header by chance, so a header counts only if
//! another follows where its frame ends. Such a run of frames is a *chain*.

use std::io;

use crate::base::source::Source;
use crate::codec::mpeg::header::Header;
use crate::codec::mpeg::padding::Padding;
use crate::codec::mpeg::tag::{TAG_HEADER_BYTES, tag_bytes};
use crate::codec::mpeg::window::Window;

/// The number of consecutive frames that are checked to decide which padding a track uses.
const CONFIRMING_FRAMES: usize = 16;
const MAX_PADDING_BYTES: u64 = 15;
/// A frame's padding, and the track's own up to a multiple of 32, may follow the last frame.
const SPARE_BYTES: u64 = MAX_PADDING_BYTES + 31;

/// Searches a track's bytes for frames, using what is known of their format. Reads may block.
#[derive(Clone)]
pub(crate) struct Chain {
    pub window: Window,
    /// Reference headers: a valid frame has the layer and sample rate of one of these.
    pub models: Vec<Header>,
    /// The paddings that are consistent with every frame so far, the likeliest first.
    pub paddings: Vec<Padding>,
}

impl Chain {
    pub(crate) fn new(data: Source) -> Self {
        Self { window: Window::new(data), models: Vec::new(), paddings: Padding::ALL.into() }
    }

    pub(crate) fn padding(&self) -> Padding {
        self.paddings[0]
    }

    /// The first header from `start` that a following header confirms, or else an unconfirmed one
    /// exactly at `start`. The following header may belong to another stream, so its sample rate
    /// may differ.
    pub(crate) fn first_header(&mut self, start: u64) -> io::Result<Option<Header>> {
        let mut from = start;
        while let Some((offset, header)) = self.scan(from)? {
            self.models = header.at_each_rate().into();
            if self.is_synced_at(offset)? {
                return Ok(Some(header));
            }
            from = offset + 1;
        }
        Ok(Header::parse(self.window.at(start, 4)?))
    }

    /// The first offset at or after `from` where frames are in sync.
    pub(crate) fn find(&mut self, mut from: u64) -> io::Result<Option<u64>> {
        while let Some((offset, _)) = self.scan(from)? {
            if self.is_synced_at(offset)? {
                return self.past_stale_headers(offset).map(Some);
            }
            from = offset + 1;
        }
        Ok(None)
    }

    /// Padding can hold stale headers that also form a chain, a few bytes before the real frames.
    /// Returns the last offset within padding distance that is in sync.
    fn past_stale_headers(&mut self, offset: u64) -> io::Result<u64> {
        for later in (offset + 1..=offset + MAX_PADDING_BYTES).rev() {
            if self.is_synced_at(later)? {
                return Ok(later);
            }
        }
        Ok(offset)
    }

    /// The next four bytes that could be a header.
    fn scan(&mut self, mut offset: u64) -> io::Result<Option<(u64, Header)>> {
        while offset < self.window.len() {
            let bytes = self.window.at(offset, 4)?;
            if let Some(header) = Header::parse(bytes) {
                return Ok(Some((offset, header)));
            }
            offset += 1 + bytes.iter().skip(1).take_while(|&&byte| byte != 0xFF).count() as u64;
        }
        Ok(None)
    }

    /// The header at `offset`, if it matches one of `models`. Its frame may be truncated.
    pub(crate) fn header_at(&mut self, offset: u64) -> io::Result<Option<Header>> {
        let header = Header::parse(self.window.at(offset, 4)?);
        Ok(header.filter(|header| self.models.iter().any(|&model| header.agrees_with(model))))
    }

    /// As [`Self::header_at`], if the whole frame is there.
    pub(crate) fn frame_at(&mut self, offset: u64) -> io::Result<Option<Header>> {
        let room = self.window.len().saturating_sub(offset);
        Ok(self.header_at(offset)?.filter(|header| header.frame_bytes() as u64 <= room))
    }

    /// The size of the ID3v2 tag at `offset`, if one is there.
    pub(crate) fn tag_at(&mut self, offset: u64) -> io::Result<Option<u64>> {
        Ok(tag_bytes(self.window.at(offset, TAG_HEADER_BYTES)?))
    }

    /// Returns up to `limit` consecutive frames from `offset`, and whether they reach the end of
    /// the data. Skips ID3v2 tags, since each stream may have its own.
    pub(crate) fn walk(
        &mut self,
        mut offset: u64,
        padding: Padding,
        limit: usize,
    ) -> io::Result<(Vec<Header>, bool)> {
        let mut frames = Vec::new();
        while frames.len() < limit
            && let Some(header) = self.frame_at(offset)?
        {
            frames.push(header);
            offset += padding.stride(header.frame_bytes()) as u64;
            offset += self.tag_at(offset)?.unwrap_or(0);
        }
        Ok((frames, offset + SPARE_BYTES >= self.window.len()))
    }

    /// Whether a frame at `offset` leads to another, or to the end of the data.
    pub(crate) fn is_synced_at(&mut self, offset: u64) -> io::Result<bool> {
        for index in 0..self.paddings.len() {
            let (frames, is_at_end) = self.walk(offset, self.paddings[index], 2)?;
            if frames.len() == 2 || frames.len() == 1 && is_at_end {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the frame at `offset` is as long as its `header` says. A damaged bitrate field can
    /// double the size and still land on a header, but then the true next frame lies inside it.
    pub(crate) fn confirms_size(&mut self, offset: u64, header: Header) -> io::Result<bool> {
        for smaller in header.at_each_bitrate().take_while(|other| other.kbps < header.kbps) {
            for index in 0..self.paddings.len() {
                let inside = offset + self.paddings[index].stride(smaller.frame_bytes()) as u64;
                if self.header_at(inside)?.is_some() && self.is_synced_at(inside)? {
                    return Ok(false);
                }
            }
        }
        self.is_synced_at(offset)
    }

    /// If the candidate paddings disagree on where the next frame starts, keeps those that give the
    /// longest chain. The likelier padding wins a tie.
    pub(crate) fn narrow_padding(&mut self, offset: u64, header: Header) -> io::Result<()> {
        let stride = |padding: Padding| padding.stride(header.frame_bytes());
        if self.paddings.iter().all(|&padding| stride(padding) == stride(self.padding())) {
            return Ok(());
        }
        let (mut best, mut longest) = (None, 1);
        for index in 0..self.paddings.len() {
            let padding = self.paddings[index];
            let (frames, is_at_end) = self.walk(offset, padding, CONFIRMING_FRAMES)?;
            // Stale bytes in the padding can pass for one more frame, but not for two.
            if (frames.len() > 2 || is_at_end) && frames.len() > longest {
                (best, longest) = (Some(padding), frames.len());
            }
        }
        if let Some(best) = best {
            self.paddings.retain(|&padding| stride(padding) == stride(best));
        }
        Ok(())
    }
}
