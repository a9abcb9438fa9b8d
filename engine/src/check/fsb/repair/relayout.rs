//! Gives a track's MPEG frames new padding or a new size, without changing their audio.
//!
//! The new data is never stored. A read walks the old frames from the nearest checkpoint.

use std::io;
use std::ops::Range;

use parking_lot::Mutex;

use crate::base::source::{Source, Store};
use crate::check::fsb::repair::frame_size::FrameSize;
use crate::check::fsb::survey::Survey;
use crate::codec::mpeg::padding::Padding;
use crate::format::fsb::DATA_ALIGNMENT;
use crate::stream::mpeg::walker::{Frame, FrameWalker};

/// New bytes from one checkpoint to the next, so 4 GiB take 4,096 of them.
const CHECKPOINT_BYTES: u64 = 1 << 20;

/// The frames of `survey` with this `padding`, and without tags or the first `dropped_slots`.
/// Those that can be enlarged to `frame_size` are.
pub(super) fn data(
    survey: &Survey,
    padding: Padding,
    dropped_slots: usize,
    frame_size: Option<FrameSize>,
) -> io::Result<Source> {
    let walker = survey.walker();
    let mut cursor = Cursor {
        old_offset: walker.lead.end,
        walker,
        old_bytes: survey.data.len(),
        old_padding: survey.padding,
        new_padding: padding,
        dropped_slots,
        frame_size,
        slot: 0,
        new_offset: 0,
        pending_frame: None,
        is_done: false,
    };
    let (mut checkpoints, mut next_checkpoint) = (Vec::new(), 0);
    while !cursor.is_done {
        if cursor.new_offset >= next_checkpoint {
            checkpoints.push(cursor.clone());
            next_checkpoint = cursor.new_offset + CHECKPOINT_BYTES;
        }
        cursor.advance()?;
    }
    Ok(Source::new(Relayout { checkpoints, recent: Mutex::default() }, cursor.new_offset))
}

/// A frame, or the damage between two. It is cut, or filled with zeros, to its new size.
#[derive(Clone)]
struct Piece {
    old: Range<u64>,
    new_bytes: u64,
    /// The frame that is written in place of the old bytes.
    enlarged: Option<Vec<u8>>,
}

/// A place in the walk over both layouts.
#[derive(Clone)]
struct Cursor {
    walker: FrameWalker,
    old_bytes: u64,
    old_padding: Padding,
    new_padding: Padding,
    dropped_slots: usize,
    frame_size: Option<FrameSize>,
    /// The number of the walker's next frame.
    slot: usize,
    /// Where the latest frame ends in the old data, with any tags behind it.
    old_offset: u64,
    /// Where the next piece starts in the new data.
    new_offset: u64,
    /// The frame that ends the latest damage.
    pending_frame: Option<Piece>,
    is_done: bool,
}

impl Cursor {
    /// Steps over the next piece, which may be empty.
    fn advance(&mut self) -> io::Result<Piece> {
        let piece = match self.pending_frame.take() {
            Some(frame) => frame,
            None => self.bytes_before_next_frame()?,
        };
        self.new_offset += piece.new_bytes;
        Ok(piece)
    }

    fn bytes_before_next_frame(&mut self) -> io::Result<Piece> {
        const NOTHING: Piece = Piece { old: 0..0, new_bytes: 0, enlarged: None };
        let (start, mut missing) = (self.old_offset, 0);
        while let Some(frame) = self.walker.next().transpose()? {
            let slot = self.slot;
            self.slot += 1;
            let Frame::Present { offset, header, .. } = frame else {
                missing += 1;
                continue;
            };
            let size = header.frame_bytes();
            let frame = &self.walker.bytes_at(offset, size)?[..size];
            let enlarged = self.frame_size.and_then(|new| new.enlarge(header, frame));
            let old_stride = self.old_padding.stride(size) as u64;
            let new_bytes =
                self.new_padding.stride(enlarged.as_ref().map_or(size, Vec::len)) as u64;
            self.old_offset = self.walker.after_tags(offset + old_stride)?;
            if slot < self.dropped_slots {
                return Ok(NOTHING);
            }
            let old = offset..self.old_bytes.min(offset + old_stride);
            self.pending_frame = Some(Piece { old, new_bytes, enlarged });
            return Ok(if slot == 0 { NOTHING } else { self.damage(start..offset, missing) });
        }
        self.is_done = true;
        let is_spare = self.old_bytes < start + DATA_ALIGNMENT || self.is_zeros_from(start)?;
        Ok(if missing == 0 && is_spare {
            NOTHING
        } else {
            self.damage(start..self.old_bytes, missing)
        })
    }

    /// Damage is carried over, and grows or shrinks as the frames that it stands for would have.
    fn damage(&self, old: Range<u64>, frames: u64) -> Piece {
        let stride = |padding: Padding| padding.stride(self.walker.first.frame_bytes()) as u64;
        let (old_stride, new_stride) = (stride(self.old_padding), stride(self.new_padding));
        let grown = old.end.saturating_sub(old.start) + frames * new_stride;
        Piece { old, new_bytes: grown.saturating_sub(frames * old_stride), enlarged: None }
    }

    fn is_zeros_from(&mut self, mut offset: u64) -> io::Result<bool> {
        while offset < self.old_bytes {
            let bytes = self.walker.bytes_at(offset, 1)?;
            if bytes.iter().any(|&byte| byte != 0) {
                return Ok(false);
            }
            offset += bytes.len() as u64;
        }
        Ok(true)
    }

    /// Fills `into` with the new bytes of `piece`, from `skipped` bytes into it.
    fn copy(&mut self, piece: Piece, skipped: u64, mut into: &mut [u8]) -> io::Result<()> {
        if let Some(mut frame) = piece.enlarged {
            frame.resize(piece.new_bytes as usize, 0);
            into.copy_from_slice(&frame[skipped as usize..][..into.len()]);
            return Ok(());
        }
        let mut old = piece.old.start + skipped..piece.old.end;
        while !old.is_empty() && !into.is_empty() {
            let bytes = self.walker.bytes_at(old.start, 1)?;
            let count = (old.end - old.start).min(bytes.len().min(into.len()) as u64) as usize;
            into[..count].copy_from_slice(&bytes[..count]);
            (old.start, into) = (old.start + count as u64, &mut into[count..]);
        }
        into.fill(0);
        Ok(())
    }
}

struct Relayout {
    checkpoints: Vec<Cursor>,
    /// Where the latest read's walk was shortly before its end, since the next read most often
    /// begins there.
    recent: Mutex<Option<Cursor>>,
}

impl Store for Relayout {
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        /// A buffered reader begins its next read up to a frame before the end of its last.
        const OVERLAP_BYTES: u64 = 8 << 10;
        let end = offset + into.len() as u64;
        let nearest = self.checkpoints.partition_point(|it| it.new_offset <= offset) - 1;
        let checkpoint = &self.checkpoints[nearest];
        let is_nearer = |it: &Cursor| (checkpoint.new_offset..=offset).contains(&it.new_offset);
        let recent = self.recent.lock().clone().filter(is_nearer);
        let (mut cursor, mut is_remembered) = (recent.unwrap_or_else(|| checkpoint.clone()), false);
        while cursor.new_offset < end {
            if cursor.is_done {
                return Err(io::Error::other("the file has changed since it was opened"));
            }
            if !is_remembered && cursor.new_offset + OVERLAP_BYTES >= end {
                (*self.recent.lock(), is_remembered) = (Some(cursor.clone()), true);
            }
            let start = cursor.new_offset;
            let piece = cursor.advance()?;
            let wanted = start.max(offset)..cursor.new_offset.min(end);
            if !wanted.is_empty() {
                let own = (wanted.start - offset) as usize..(wanted.end - offset) as usize;
                cursor.copy(piece, wanted.start - start, &mut into[own])?;
            }
        }
        Ok(())
    }
}
