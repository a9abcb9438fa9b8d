//! Ordinary audio files, each a bank of one track.

mod aiff;
mod chunks;
pub(crate) mod coding;
#[cfg(any(feature = "flac", feature = "vorbis"))]
mod comments;
pub(crate) mod contents;
#[cfg(feature = "flac")]
mod flac;
mod marks;
mod mp3;
#[cfg(feature = "vorbis")]
mod ogg;
mod wav;
mod wav_format;
mod wav_marks;
mod xing;

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::base::warning::Warning;
use crate::codec::mpeg::tag::{TAG_HEADER_BYTES, tag_bytes};
use crate::format::container::{Container, OpenRequest};
use crate::format::description::{Content, Description, FmodSupport, Storage, Voicing};
use crate::format::game::GameChoices;
use crate::format::info::{Format, Layout, TrackInfo, TrackKind};
use crate::format::loose::contents::Contents;
use crate::format::refusal::refusal;

/// Enough bytes to identify each format.
const MAGIC_BYTES: u64 = 12;
/// A tagger that misses a file's tag prepends another. No real file has this many.
const MAX_LEADING_TAGS: usize = 64;

pub(crate) struct LooseFile {
    format: Format,
    info: TrackInfo,
    storage: Storage,
    game: GameChoices,
    track_warnings: Vec<Warning>,
    /// Set if the file is named `.fsb`: the error that says it is not a bank.
    pub misnamed: Option<Error>,
}

impl LooseFile {
    /// Whether the file ends before its audio does.
    pub(crate) fn is_cut_off(&self) -> bool {
        self.storage.missing_bytes > 0
            || self.track_warnings.iter().any(|it| matches!(it, Warning::Truncated { .. }))
    }

    fn new(format: Format, contents: Contents, request: &OpenRequest) -> Self {
        let path = request.path;
        let Contents { mut storage, marks, unpadded_samples, has_no_speakers, mut warnings } =
            contents;
        let samples = storage.audio.samples;
        let (the_loop, loop_warning) = marks.playable_loop(unpadded_samples.unwrap_or(samples));
        warnings.extend(loop_warning);
        storage.audio.loop_points = the_loop.points;
        let name = path.and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let mut info = TrackInfo {
            audio: Some(storage.audio),
            loop_mode: the_loop.mode,
            startpoints: marks.startpoints,
            ..TrackInfo::new(0, name.into(), TrackKind::Loose)
        };
        info.startpoints.sort_by_key(|point| point.sample);

        let mut game = GameChoices::as_stated(&info);
        if has_no_speakers && storage.audio.channels > 2 && storage.audio.channels % 2 == 0 {
            game.layout = Layout::Stems;
            game.layout_reason = "the file says that its channels are for no speakers";
        }
        let misnamed = has_extension(path, "fsb").then(|| refusal(&request.source));
        Self { format, info, storage, game, track_warnings: warnings, misnamed }
    }
}

impl Container for LooseFile {
    fn open(request: &OpenRequest) -> Result<Option<Self>> {
        if request.banks_only {
            return Ok(None);
        }
        let file = &after_id3_tags(&request.source)?;
        let magic = file.read_up_to(0..MAGIC_BYTES)?;
        let may_begin_late =
            file.len() < request.source.len() || has_extension(request.path, "mp3");
        let (format, contents) = match (magic.get(..4).unwrap_or_default(), magic.get(8..)) {
            (b"RIFF" | b"RIFX" | b"RF64" | b"BW64", Some(b"WAVE")) => {
                (Format::Wav, wav::read(file)?)
            }
            (b"FORM", Some(b"AIFF" | b"AIFC")) => (Format::Aiff, aiff::read(file)?),
            #[cfg(feature = "flac")]
            (b"fLaC", _) => (Format::Flac, flac::read(file)?),
            #[cfg(not(feature = "flac"))]
            (b"fLaC", _) => return Err(lacks_feature(Format::Flac, "flac")),
            #[cfg(feature = "vorbis")]
            (b"OggS", _) => (Format::Ogg, ogg::read(file)?),
            #[cfg(not(feature = "vorbis"))]
            (b"OggS", _) => return Err(lacks_feature(Format::Ogg, "vorbis")),
            // A bank or other RIFF file may hold MPEG frames, but is not an MP3 file, whatever its
            // name.
            ([b'F', b'S', b'B', _] | b"RIFF", _) => return Ok(None),
            _ if mp3::begins_with_frames(file)?
                || may_begin_late && mp3::has_frames_near_start(file)? =>
            {
                (Format::Mp3, mp3::read(file)?)
            }
            _ if file.len() < request.source.len() => return Err(mp3::no_frames()),
            _ => return Ok(None),
        };
        Ok(Some(Self::new(format, contents, request)))
    }

    fn format(&self) -> Format {
        self.format
    }

    fn len(&self) -> usize {
        1
    }

    fn name(&self, _: usize) -> String {
        self.info.name.clone()
    }

    fn info(&self, _: usize) -> TrackInfo {
        self.info.clone()
    }

    fn describe(&self, _: usize) -> Result<Description> {
        Ok(Description {
            info: self.info.clone(),
            content: Content::Samples(self.storage.clone()),
            voicing: Voicing { game: Some(self.game), ..Voicing::default() },
            warnings: [self.warnings(), self.track_warnings.clone()].concat(),
            fmod: FmodSupport::None("FMOD's way with a loose file is not modelled"),
        })
    }

    fn warnings(&self) -> Vec<Warning> {
        let misnamed = Warning::Misnamed { format: self.format.name() };
        Vec::from_iter(self.misnamed.is_some().then_some(misnamed))
    }
}

#[cfg(not(all(feature = "flac", feature = "vorbis")))]
fn lacks_feature(format: Format, feature: &str) -> Error {
    Error::unsupported(format!(
        "this is {format} audio, and the engine was built without its `{feature}` feature"
    ))
}

fn has_extension(path: Option<&Path>, extension: &str) -> bool {
    path.and_then(Path::extension).is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// Taggers put ID3v2 tags before files of any format.
fn after_id3_tags(file: &Source) -> Result<Source> {
    let mut rest = file.clone();
    for _ in 0..MAX_LEADING_TAGS {
        let Some(bytes) = tag_bytes(&rest.read_up_to(0..TAG_HEADER_BYTES as u64)?) else { break };
        rest = rest.window(bytes..u64::MAX);
    }
    Ok(rest)
}
