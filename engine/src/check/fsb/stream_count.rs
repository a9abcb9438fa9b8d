//! Tells from a track's frames that they rotate over another number of streams than its entry says.

use super::reservoir::Reservoir;
use super::survey::{Slot, Survey};
use crate::codec::mpeg::Padding;

const MOST_STREAMS: usize = 16;
/// Only a track of more than two channels is padded so.
const MULTICHANNEL_PADDING: Padding = Padding(16);

/// The number of streams that the frames prove to rotate over, if the entry has it wrong. The
/// length is evidence only if the data `is_whole`.
pub(super) fn other_than_stated(
    survey: &Survey,
    claimed_samples: u64,
    is_whole: bool,
) -> Option<usize> {
    let (slots, stated) = (&survey.slots[..], survey.streams.len());
    let is_padded_for_more = stated == 1 && survey.padding == MULTICHANNEL_PADDING;
    let is_suspect = is_padded_for_more || !survey.damage.is_empty() && !decodes(slots, stated);
    let claimed_rows = claimed_samples.div_ceil(survey.sample_of(1)) as usize;
    // Less than a row too many or too few is no other rotation.
    let is_misfit = is_whole && slots.len().abs_diff(claimed_rows * stated) >= stated;
    (1..=MOST_STREAMS).filter(|&count| count != stated).find(|&count| {
        let samples = survey.sample_of(slots.len() / count);
        let fits_nearly = samples.abs_diff(claimed_samples) <= survey.sample_of(2);
        let fits_exactly = is_misfit && slots.len() == claimed_rows * count;
        (is_suspect && fits_nearly
            || fits_exactly && is_likelier_than_a_wrong_length(survey, count))
            && decodes(slots, count)
    })
}

/// For frames without a reservoir, which decode in any rotation, and which make up the entry's
/// length in `count` streams.
fn is_likelier_than_a_wrong_length(survey: &Survey, count: usize) -> bool {
    let (slots, stated) = (&survey.slots[..], survey.streams.len());
    let in_step = [stated, count].map(|count| is_in_step(slots, count));
    let is_doubtful = !slots.len().is_multiple_of(stated) || in_step == [false, true];
    match count {
        _ if in_step == [true, false] => false,
        // Builders add up the stems' lengths, which looks like one stream, or triple the length.
        1 => is_doubtful && survey.padding != MULTICHANNEL_PADDING,
        _ => is_doubtful || count < stated && 3 * count != stated,
    }
}

/// Whether every frame finds its share of the bit reservoir.
fn decodes(slots: &[Slot], count: usize) -> bool {
    let mut reservoirs = vec![Reservoir::default(); count];
    slots.iter().enumerate().all(|(n, slot)| reservoirs[n % count].admit(slot.claim))
}

/// Streams that were encoded alike have their padding bytes in the same rows.
fn is_in_step(slots: &[Slot], count: usize) -> bool {
    let neighbours = slots.chunks(count).flat_map(|row| row.iter().zip(&row[1..]));
    neighbours.filter_map(|(a, b)| a.frame.zip(b.frame)).all(|((_, a), (_, b))| {
        (a.kbps, a.rate) != (b.kbps, b.rate) || a.frame_bytes() == b.frame_bytes()
    })
}
