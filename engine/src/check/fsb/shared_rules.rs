//! The rules on an FSB4 track's data, for a track that is stored in the same way in an FSB5.

use crate::base::error::Result;
use crate::base::source::Source;
use crate::check::finding::Finding;
use crate::check::fsb::{floats, judge_bank};
use crate::check::inspection::Facts;
use crate::check::report::Profile;
use crate::format::description::{ChannelCodec, Interleave, Storage};
use crate::format::fsb::bank::FsbBank;

/// Judges an MPEG track's frames, length, rate and loop, and corrects its `facts`.
pub(in crate::check) fn mpeg(facts: &mut Facts, storage: &Storage) -> Result<Vec<Finding>> {
    let bank = FsbBank::of_mpeg_track(facts.info.index, storage.audio, storage.bytes.clone());
    let (tracks, verdicts) = judge_bank(&bank, true, Profile::Fmod)?;
    for Facts { audio, unheard, frame_samples, blemishes, .. } in tracks {
        (facts.audio, facts.unheard) = (audio, unheard);
        (facts.frame_samples, facts.blemishes) = (frame_samples, blemishes);
    }
    // `repair` takes no FSB5.
    Ok(verdicts
        .findings
        .into_iter()
        .map(|finding| Finding { mendable: false, ..finding })
        .collect())
}

/// Looks for NaN and infinities in a float track, and notes them in its `facts`.
pub(in crate::check) fn bad_samples(
    facts: &mut Facts,
    data: &Source,
    codec: &ChannelCodec,
    interleave: &Interleave,
) -> Result<Option<Finding>> {
    let Some(audio) = facts.audio else { return Ok(None) };
    let Some(bad) = floats::scan(data, codec, interleave, audio)? else { return Ok(None) };
    facts.blemishes.push(bad.blemish());
    Ok(Some(bad.finding(&facts.info, audio.rate)))
}
