//! The mends that rewrite a track's MPEG frames, and a trial of whether they succeed.

use std::io;

use crate::base::source::Source;
use crate::check::fsb::repair::frame_size::FrameSize;
use crate::check::fsb::repair::{Mend, relayout};
use crate::check::fsb::survey::Survey;
use crate::codec::mpeg::header::Header;
use crate::codec::mpeg::padding::Padding;
use crate::stream::mpeg::walker::{Frame, FrameWalker};

/// How the frames are to be written. Tags are always left out.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::check::fsb) struct Rewrite {
    /// `None` keeps the padding that they have.
    padding: Option<Padding>,
    drops_info_frames: bool,
    /// `None` keeps the size of each.
    frame_size: Option<FrameSize>,
}

impl Rewrite {
    /// The same, with one more of a track's mends.
    pub(in crate::check::fsb) fn with(self, mend: Mend) -> Self {
        match mend {
            Mend::PadFrames { multiple, .. } => Self { padding: Some(Padding(multiple)), ..self },
            Mend::DropInfoFrames { .. } => Self { drops_info_frames: true, ..self },
            Mend::ResizeFrames { size, .. } => Self { frame_size: Some(size), ..self },
            _ => self,
        }
    }

    /// Whether the new data reads back as the same frames, with the faults gone. Around damage,
    /// bytes that were passed over may come to look like frames or padding.
    pub(in crate::check::fsb) fn succeeds(self, old: &Survey) -> io::Result<bool> {
        let Some(new) = old.with_data(self.data(old)?)? else { return Ok(false) };
        if !new.warnings.is_empty() || self.drops_info_frames && new.info_rows() != Some(0) {
            return Ok(false);
        }
        let (mut kept, mut written) = (old.walker(), new.walker());
        for dropped in kept.by_ref().take(self.dropped_rows(old) * old.streams.len()) {
            dropped?;
        }
        loop {
            let (old, new) = match (next_present(&mut kept)?, next_present(&mut written)?) {
                (Some(old), Some(new)) => (old, new),
                (old, new) => return Ok(old.is_none() && new.is_none()),
            };
            let is_kept = match self.frame_size {
                Some(size) => size.enlarge(old.header, old.bytes).is_some_and(|it| it == new.bytes),
                None => old.bytes == new.bytes,
            };
            if !is_kept || old.missing_before != new.missing_before {
                return Ok(false);
            }
        }
    }

    pub(super) fn dropped_rows(self, survey: &Survey) -> usize {
        survey.info_rows().filter(|_| self.drops_info_frames).unwrap_or(0)
    }

    pub(super) fn data(self, survey: &Survey) -> io::Result<Source> {
        let dropped_slots = self.dropped_rows(survey) * survey.streams.len();
        relayout::data(
            survey,
            self.padding.unwrap_or(survey.padding),
            dropped_slots,
            self.frame_size,
        )
    }
}

struct PresentFrame<'a> {
    missing_before: usize,
    header: Header,
    bytes: &'a [u8],
}

/// Frames that are missing after the last one are not counted: they may be read as damage or as
/// the track's end.
fn next_present(walker: &mut FrameWalker) -> io::Result<Option<PresentFrame<'_>>> {
    let mut missing = 0;
    while let Some(frame) = walker.next().transpose()? {
        if let Frame::Present { offset, header, .. } = frame {
            let size = header.frame_bytes();
            let bytes = &walker.bytes_at(offset, size)?[..size];
            return Ok(Some(PresentFrame { missing_before: missing, header, bytes }));
        }
        missing += 1;
    }
    Ok(None)
}
