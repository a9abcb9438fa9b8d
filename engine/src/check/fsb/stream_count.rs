//! Tells from a track's frames that they rotate over another number of streams than its entry says.

use std::io;

use crate::check::fsb::survey::{FrameRecord, Survey};
use crate::codec::mpeg::header::Header;
use crate::codec::mpeg::layer3::reservoir::SpareBytes;
use crate::codec::mpeg::padding::Padding;

const MOST_STREAMS: usize = 16;
/// Only a track of more than two channels is padded so.
const MULTICHANNEL_PADDING: Padding = Padding(16);

/// The number of streams that the frames prove to rotate over, if the entry has it wrong. The
/// length is evidence only if the data `is_whole`.
pub(super) fn other_than_stated(
    survey: &Survey,
    claimed_samples: u64,
    is_whole: bool,
) -> io::Result<Option<usize>> {
    let (slots, stated) = (survey.slots, survey.streams.len());
    let is_padded_for_more = stated == 1 && survey.padding == MULTICHANNEL_PADDING;
    let is_suspect =
        is_padded_for_more || !survey.damage.is_empty() && !survey.rotations()?.of(stated).decodes;
    let claimed_rows = claimed_samples.div_ceil(survey.sample_of(1)) as usize;
    // A difference of less than a row does not suggest another number of streams.
    let is_misfit = is_whole && slots.abs_diff(claimed_rows * stated) >= stated;
    for count in (1..=MOST_STREAMS).filter(|&count| count != stated) {
        let samples = survey.sample_of(slots / count);
        let fits_nearly = samples.abs_diff(claimed_samples) <= survey.sample_of(2);
        let fits_exactly = is_misfit && slots == claimed_rows * count;
        if (is_suspect && fits_nearly
            || fits_exactly && is_likelier_than_a_wrong_length(survey, survey.rotations()?, count))
            && survey.rotations()?.of(count).decodes
        {
            return Ok(Some(count));
        }
    }
    Ok(None)
}

/// For frames without a reservoir, which decode in any rotation, and which make up the entry's
/// length in `count` streams.
fn is_likelier_than_a_wrong_length(survey: &Survey, rotations: &Rotations, count: usize) -> bool {
    let (slots, stated) = (survey.slots, survey.streams.len());
    let in_step = [stated, count].map(|count| rotations.of(count).is_in_step);
    let is_doubtful = !slots.is_multiple_of(stated) || in_step == [false, true];
    match count {
        _ if in_step == [true, false] => false,
        // Builders add up the stems' lengths, which looks like one stream, or triple the length.
        1 => is_doubtful && survey.padding != MULTICHANNEL_PADDING,
        _ => is_doubtful || count < stated && 3 * count != stated,
    }
}

/// Whether a track's frames decode when they are split into each possible number of streams.
pub(super) struct Rotations {
    by_count: Vec<Rotation>,
    slots: usize,
    previous: Option<Header>,
}

struct Rotation {
    /// One for each stream.
    reservoirs: Vec<SpareBytes>,
    /// Whether every frame finds its share of the bit reservoir.
    decodes: bool,
    /// Streams that were encoded alike have their padding bytes in the same rows.
    is_in_step: bool,
}

impl Rotations {
    pub(super) fn new(stated_streams: usize) -> Self {
        let rotation = |count| Rotation {
            reservoirs: vec![SpareBytes::default(); count],
            decodes: true,
            is_in_step: true,
        };
        let by_count = (1..=MOST_STREAMS.max(stated_streams)).map(rotation).collect();
        Self { by_count, slots: 0, previous: None }
    }

    /// Records the next frame.
    pub(super) fn follow(&mut self, slot: &FrameRecord) {
        let is_like_previous = self.previous.zip(slot.header).is_none_or(|(a, b)| {
            (a.kbps, a.rate) != (b.kbps, b.rate) || a.frame_bytes() == b.frame_bytes()
        });
        for rotation in &mut self.by_count {
            let stream = self.slots % rotation.reservoirs.len();
            rotation.decodes &=
                slot.usage.is_some_and(|usage| rotation.reservoirs[stream].admit(usage));
            rotation.is_in_step &= stream == 0 || is_like_previous;
        }
        (self.slots, self.previous) = (self.slots + 1, slot.header);
    }

    fn of(&self, streams: usize) -> &Rotation {
        &self.by_count[streams - 1]
    }
}
