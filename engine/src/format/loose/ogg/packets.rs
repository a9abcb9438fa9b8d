//! The packets of one stream of an Ogg file, and the samples that each Vorbis packet gives.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::base::source::Source;
use crate::codec::vorbis::Vorbis;
use crate::format::loose::ogg::pages::{Page, PageWalker};
use crate::format::packets::PacketFinder;

/// Identification, comments and setup.
pub(super) const HEADER_PACKETS: usize = 3;

pub(super) struct Packet {
    pub pieces: Vec<Range<u64>>,
    first_byte: Option<u8>,
}

/// The packets that end in one page.
pub(super) struct Batch {
    pub packets: Vec<Packet>,
    granule: i64,
    is_last: bool,
    /// What is missing between the previous batch and this one.
    gap: Gap,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    #[default]
    None,
    /// Pages are left out, as after the headers of a recorded broadcast.
    LeftOut,
    /// Pages are there, and damaged.
    Damaged,
}

/// Joins the pieces of one stream's packets.
pub(super) struct PacketWalker {
    pages: PageWalker,
    serial: u32,
    next_sequence: Option<u32>,
    /// Where the previous page of any stream ended.
    previous_end: u64,
    gap: Gap,
    unfinished: Option<Packet>,
    has_ended: bool,
}

impl PacketWalker {
    pub(super) fn new(file: &Source, serial: u32) -> Self {
        Self {
            pages: PageWalker::new(file, 0),
            serial,
            next_sequence: None,
            previous_end: 0,
            gap: Gap::None,
            unfinished: None,
            has_ended: false,
        }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Batch>> {
        while !self.has_ended
            && let Some(page) = self.pages.next()?
        {
            let follows_junk = page.bytes.start > self.previous_end;
            self.previous_end = page.bytes.end;
            if page.serial != self.serial {
                continue;
            }
            if self.next_sequence.is_some_and(|next| next != page.sequence) {
                self.gap = self.gap.max(if follows_junk { Gap::Damaged } else { Gap::LeftOut });
                self.unfinished = None;
            }
            self.next_sequence = Some(page.sequence.wrapping_add(1));
            self.has_ended = page.is_last;
            let packets = self.join(&page);
            if !packets.is_empty() {
                let (granule, gap) = (page.granule.unwrap_or(0), std::mem::take(&mut self.gap));
                return Ok(Some(Batch { packets, granule, is_last: page.is_last, gap }));
            }
        }
        Ok(None)
    }

    fn join(&mut self, page: &Page) -> Vec<Packet> {
        let mut packets = Vec::new();
        for (index, piece) in page.pieces.iter().enumerate() {
            let mut packet = match (self.unfinished.take(), index == 0 && page.is_continued) {
                (Some(packet), true) => packet,
                // The packet's start is lost.
                (None, true) => continue,
                (_, false) => Packet { pieces: Vec::new(), first_byte: piece.first_byte },
            };
            packet.pieces.push(piece.bytes.clone());
            match piece.ends_packet {
                true => packets.push(packet),
                false => self.unfinished = Some(packet),
            }
        }
        packets
    }
}

pub(super) struct VorbisFinder {
    walker: PacketWalker,
    vorbis: Arc<Vorbis>,
    /// The pieces and the samples of each packet that has been found and not yet given.
    found: VecDeque<(Vec<Range<u64>>, u64)>,
    /// `None` at the start and after a gap, where a packet gives no samples.
    previous_block: Option<usize>,
    /// The granule positions of the samples found so far. `None` before any audio.
    span: Option<Range<i64>>,
}

impl VorbisFinder {
    pub(super) fn new(file: &Source, serial: u32, vorbis: Arc<Vorbis>) -> Self {
        let walker = PacketWalker::new(file, serial);
        Self { walker, vorbis, found: VecDeque::new(), previous_block: None, span: None }
    }

    /// The granule position of the first sample that the packets give. It is below 0 if the start
    /// is to be cut, and above if the file is a later part of a stream.
    pub(super) fn origin(mut self) -> io::Result<i64> {
        while self.span.is_none() && self.find_more()? {}
        Ok(self.span.map_or(0, |span| span.start))
    }

    fn find_more(&mut self) -> io::Result<bool> {
        let Some(Batch { packets, granule, is_last, gap }) = self.walker.next()? else {
            return Ok(false);
        };
        if gap != Gap::None {
            self.previous_block = None;
        }
        let mut total = 0;
        for Packet { pieces, first_byte } in packets {
            // A header has its lowest bit set. An empty packet is skipped too.
            let Some(first_byte) = first_byte.filter(|byte| byte & 1 == 0) else { continue };
            let block = self.vorbis.block_size(first_byte);
            let samples = self.previous_block.replace(block).map_or(0, |it| (it + block) / 4);
            self.found.push_back((pieces, samples as u64));
            total += samples as i64;
        }
        if self.found.is_empty() {
            return Ok(true);
        }
        let start = granule.saturating_sub(total);
        let has_lost_audio = gap == Gap::Damaged || gap == Gap::LeftOut && self.span.is_some();
        let span = self.span.get_or_insert(match gap {
            Gap::Damaged => 0..0,
            // The last page's position cuts its end, not its start.
            _ if is_last && start < 0 => 0..0,
            _ => start..start,
        });
        let lost = if has_lost_audio { start.saturating_sub(span.end).max(0) } else { 0 };
        if has_lost_audio {
            self.found.push_front((Vec::new(), lost.cast_unsigned()));
        }
        span.end = span.end.saturating_add(lost).saturating_add(total);
        Ok(true)
    }
}

impl PacketFinder for VorbisFinder {
    fn next(&mut self, pieces: &mut Vec<Range<u64>>) -> io::Result<Option<u64>> {
        while self.found.is_empty() && self.find_more()? {}
        Ok(self.found.pop_front().map(|(found, samples)| {
            pieces.extend(found);
            samples
        }))
    }
}
