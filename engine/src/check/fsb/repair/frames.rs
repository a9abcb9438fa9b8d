//! Lays a track's MPEG frames out afresh, with every frame's bytes as they were.

use super::Mend;
use crate::check::fsb::survey::{Survey, after_tags};
use crate::codec::mpeg::Padding;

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
    pub(in crate::check::fsb) fn succeeds(self, old: &Survey) -> bool {
        let Some(new) = old.with_data(self.data(old)) else { return false };
        let kept = old.frames().skip(self.dropped_rows(old) * old.streams.len());
        // What follows the last whole frame may be told as damage or as the end.
        let present = |(slot, frame): (usize, Option<_>)| Some((slot, frame?));
        new.warnings.is_empty()
            && (!self.drops_info_frames || new.info_rows() == Some(0))
            && kept.enumerate().filter_map(present).eq(new.frames().enumerate().filter_map(present))
    }

    pub(super) fn dropped_rows(self, survey: &Survey) -> usize {
        survey.info_rows().filter(|_| self.drops_info_frames).unwrap_or(0)
    }

    pub(super) fn data(self, survey: &Survey) -> Vec<u8> {
        let (old, padding) = (survey.bytes(), self.padding.unwrap_or(survey.padding));
        let dropped_slots = self.dropped_rows(survey) * survey.streams.len();
        let typical_bytes = survey.first.frame_bytes();
        // Damage is carried over, and grows or shrinks as the frames that it stands for would have.
        let carry = |new: &mut Vec<u8>, damaged: &[u8], frames: usize| {
            let end = new.len() + damaged.len() + frames * padding.stride(typical_bytes);
            let end = end.saturating_sub(frames * survey.padding.stride(typical_bytes));
            new.extend(damaged);
            new.resize(end, 0);
        };

        let mut new = Vec::with_capacity(old.len());
        let (mut taken, mut missing) = (survey.lead_bytes, 0);
        for (index, slot) in survey.slots.iter().enumerate() {
            let Some((start, header)) = slot.frame else {
                missing += 1;
                continue;
            };
            let [old_stride, new_stride] =
                [survey.padding, padding].map(|it| it.stride(header.frame_bytes()));
            if index > 0 && index >= dropped_slots {
                carry(&mut new, old.get(taken..start).unwrap_or_default(), missing);
            }
            if index >= dropped_slots {
                let end = new.len() + new_stride;
                new.extend(&old[start..old.len().min(start + old_stride)]);
                new.resize(end, 0);
            }
            (taken, missing) = (after_tags(old, start + old_stride), 0);
        }
        let rest = old.get(taken..).unwrap_or_default();
        if missing > 0 || rest.iter().any(|&byte| byte != 0) && rest.len() >= 32 {
            carry(&mut new, rest, missing);
        }
        new
    }
}
