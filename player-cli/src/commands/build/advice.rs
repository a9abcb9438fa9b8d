//! The way out of each of the builder's errors and remarks, in the command line's terms.

use std::path::Path;

use fsbplay_build::{Error, Mark, Remark};
use fsbplay_engine::check::Rule;

use crate::base::failure::{Failure, advice, shown};

/// The message for `error`. If that names no source, it names the `bank`.
pub(super) fn failure(error: &Error, bank: &Path) -> Failure {
    let way_out = match error {
        Error::Cancelled => return Failure::Cancelled,
        Error::Unreadable { cause, .. } | Error::Bank(cause) => advice(cause),
        Error::NotAudio { .. } => "; give WAV, FLAC, AIFF, Ogg Vorbis or MP3",
        Error::Damaged { .. } => "; export or copy it again",
        Error::TooManyStems { .. } => {
            "; mix some of them together, or give each file a track with `build --each`"
        }
        Error::TooManyStartpoints { .. } => {
            "; choose fewer with --startpoints, or build for another game with --profile fmod"
        }
        Error::PastTheEnd { mark: Mark::LoopEnd, .. } => {
            "; check --length, or --bpm and --bars, or export the stems to the end of the loop"
        }
        Error::PastTheEnd { mark: Mark::CueMarker, .. } => {
            "; move the marker, or choose others with --startpoints"
        }
        Error::PastTheEnd { .. } => "; choose an earlier one",
        Error::BadLoop { .. } => "; give one with --length and --intro, or use --once",
        Error::EmptyLoop { .. } => "; --intro must come before --length, which counts from 0",
        Error::TailTooLong { .. } => {
            "; check --length, or --bpm and --bars, or cut the tail, or use --once"
        }
        Error::StretchTooLarge { .. } => "; use --fit exact",
        Error::StretchWithIntro { .. } => "; use --fit exact, or --intro 0",
        Error::NoEncoder { .. } => "; choose another codec with --codec, if the game takes it",
        Error::FailedCheck { findings }
            if findings.iter().any(|it| it.rule == Rule::LayerLength) =>
        {
            "; to change the song's length, build all its stems with `fsbplay build`"
        }
        _ => "",
    };
    match error.path() {
        Some(_) => Failure::Failed(format!("{error}{way_out}")),
        None => Failure::Failed(format!("{}: {error}{way_out}", shown(bank))),
    }
}

/// What to do about `remark`, if anything.
pub(super) fn fix(remark: &Remark) -> Option<&'static str> {
    Some(match remark {
        Remark::Clipping { .. } => "use --gain auto",
        Remark::CodingLoss { .. } => "use a higher --bitrate, or --codec pcm16",
        Remark::LoopStart { .. } => "try it in the game; with no intro, --fit stretch starts at 0",
        Remark::Stinger => "keep the file that `build --mus` writes beside the bank",
        Remark::NameCut { .. } => "use a shorter file name, or --name",
        Remark::MarkersUnused { .. } => "--markers takes them",
        Remark::StartpointsDropped { .. } => "place new ones with --startpoints",
        Remark::Layer { .. } => "if it is not, build all the stems with `fsbplay build`",
        _ => return None,
    })
}
