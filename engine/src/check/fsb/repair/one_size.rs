//! Mends `fmod-loop`. FMOD seeks by the mean size of a frame, so all frames are given one size.

use crate::base::error::Result;
use crate::base::source::Source;
use crate::check::fmod::wrap::FirstWrap;
use crate::check::fsb::can_be_rewritten;
use crate::check::fsb::repair::Mend;
use crate::check::fsb::repair::frame_size::FrameSize;
use crate::check::fsb::repair::frames::Rewrite;
use crate::check::fsb::survey::Survey;
use crate::codec::mpeg::decoder::MpegDecoder;
use crate::codec::mpeg::header::MAX_FRAME_SAMPLES;
use crate::format::description::{Content, FmodSupport, Storage};
use crate::format::fsb::DATA_ALIGNMENT;
use crate::format::fsb::bank::FsbBank;
use crate::format::fsb::file::FsbFile;
use crate::format::info::LoopPoints;
use crate::format::joined::Joined;
use crate::sound::bank::Bank;
use crate::stream::codecs::open_track;
use crate::stream::mpeg::fmod::probe::FmodProbe;

/// The track whose data `track` plays: itself, unless it is a duplicate.
pub(super) fn data_owner(bank: &FsbBank, track: usize) -> usize {
    (bank.first_track..=track).rfind(|&it| !bank.is_duplicate(it)).unwrap_or(track)
}

/// The mend for the data of `owner`, unless its frames use the bit reservoir.
pub(super) fn mend(bank: &FsbBank, owner: usize) -> Result<Option<(Mend, Survey)>> {
    let Some(survey) = Survey::of(bank, owner)?.filter(|it| !it.uses_reservoir()) else {
        return Ok(None);
    };
    // The track's length counts its padding to 32 bytes, which must not raise FMOD's mean.
    let keeps_mean = |size: &FrameSize| {
        let bytes = (survey.slots * survey.padding.stride(size.bytes)) as u64;
        bytes.next_multiple_of(DATA_ALIGNMENT) - bytes < survey.samples() / MAX_FRAME_SAMPLES as u64
    };
    let size = FrameSize::at_least(survey.largest).find(keeps_mean);
    Ok(size.map(|size| (Mend::ResizeFrames { track: owner, size }, survey)))
}

/// Whether the [`mend`] keeps the audio of `track`, and makes FMOD's wrap at `points` exact.
pub(in crate::check) fn mends_loop(bank: &Bank, track: usize, points: LoopPoints) -> Result<bool> {
    let Some(file) = bank.container::<FsbFile>() else { return Ok(false) };
    let own = file.bank_of(track);
    let is_last = file.banks.last().is_some_and(|last| last.first_track == own.first_track);
    let (Some((mend, survey)), Content::Samples(storage)) =
        (mend(own, data_owner(own, track))?, bank.describe(track)?.content)
    else {
        return Ok(false);
    };
    let rewrite = Rewrite::default().with(mend);
    if !can_be_rewritten(own, is_last) || !rewrite.succeeds(&survey)? {
        return Ok(false);
    }
    let mut bytes = Joined::default();
    bytes.push(rewrite.data(&survey)?);
    bytes.pad_to(DATA_ALIGNMENT);
    let support = FmodSupport::Streams { following: Source::memory([]) };
    let mended = open_track(
        &Storage { bytes: bytes.finish(), ..storage },
        track,
        false,
        &support,
        MpegDecoder::Auto,
    )?;
    let Some(source) = mended.fmod else { return Ok(false) };
    Ok(FirstWrap::follow(&mut FmodProbe::new(source)?, points)?.is_exact())
}
