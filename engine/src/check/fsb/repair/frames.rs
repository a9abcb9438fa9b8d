//! The mends that move a track's MPEG frames, and whether they would take.

use std::io;

use crate::base::source::Source;
use crate::check::fsb::repair::{Mend, relayout};
use crate::check::fsb::survey::Survey;
use crate::codec::mpeg::padding::Padding;
use crate::stream::mpeg::walker::{Frame, FrameWalker};

/// How the frames are to be written. Tags are always left out.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::check::fsb) struct Rewrite {
    /// `None` keeps the padding that they have.
    padding: Option<Padding>,
    drops_info_frames: bool,
}

impl Rewrite {
    /// The same, with one more of a track's mends.
    pub(in crate::check::fsb) fn with(self, mend: Mend) -> Self {
        match mend {
            Mend::PadFrames { multiple, .. } => Self { padding: Some(Padding(multiple)), ..self },
            Mend::DropInfoFrames { .. } => Self { drops_info_frames: true, ..self },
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
            let (old, new) = (next_present(&mut kept)?, next_present(&mut written)?);
            if old != new || old.is_none() {
                return Ok(old == new);
            }
        }
    }

    pub(super) fn dropped_rows(self, survey: &Survey) -> usize {
        survey.info_rows().filter(|_| self.drops_info_frames).unwrap_or(0)
    }

    pub(super) fn data(self, survey: &Survey) -> io::Result<Source> {
        let dropped_slots = self.dropped_rows(survey) * survey.streams.len();
        relayout::data(survey, self.padding.unwrap_or(survey.padding), dropped_slots)
    }
}

/// The bytes of the next frame that is there, and how many are missing before it. Those missing
/// behind the last one do not count, since they may be read as damage or as the end.
fn next_present(walker: &mut FrameWalker) -> io::Result<Option<(usize, &[u8])>> {
    let mut missing = 0;
    while let Some(frame) = walker.next().transpose()? {
        if let Frame::Present { offset, header, .. } = frame {
            let size = header.frame_bytes();
            return Ok(Some((missing, &walker.bytes_at(offset, size)?[..size])));
        }
        missing += 1;
    }
    Ok(None)
}
