//! The rules on an FSB4 track's data, for a track that is stored in the same way in an FSB5.

use crate::base::error::Result;
use crate::base::source::Source;
use crate::check::finding::Finding;
use crate::check::fsb::{floats, judge_bank};
use crate::check::inspection::MeasuredTrack;
use crate::check::report::Profile;
use crate::format::description::{ChannelCodec, Interleave, Storage};
use crate::format::fsb::bank::FsbBank;

/// Judges an MPEG track's frames, length, rate and loop, and corrects `measured`.
pub(in crate::check) fn mpeg(
    measured: &mut MeasuredTrack,
    storage: &Storage,
) -> Result<Vec<Finding>> {
    let bank = FsbBank::of_mpeg_track(measured.info.index, storage.audio, storage.bytes.clone());
    let (tracks, verdicts) = judge_bank(&bank, true, Profile::Fmod)?;
    for MeasuredTrack { audio, skip_reason, frame_samples, known_faults, .. } in tracks {
        (measured.audio, measured.skip_reason) = (audio, skip_reason);
        (measured.frame_samples, measured.known_faults) = (frame_samples, known_faults);
    }
    Ok(verdicts.findings)
}

/// Looks for NaN and infinities in a float track, and notes them in `measured`.
pub(in crate::check) fn bad_samples(
    measured: &mut MeasuredTrack,
    data: &Source,
    codec: &ChannelCodec,
    interleave: &Interleave,
) -> Result<Option<Finding>> {
    let Some(audio) = measured.audio else { return Ok(None) };
    let Some(bad) = floats::scan(data, codec, interleave, audio)? else { return Ok(None) };
    measured.known_faults.push(bad.known_fault());
    Ok(Some(bad.finding(&measured.info, audio.rate)))
}
