//! The Wii's sound archive (RSAR), and the files inside it, some of which also come loose.

pub(crate) mod archive;
pub(crate) mod budget;
mod describe;
pub(crate) mod listing;
mod place;
pub(crate) mod rbnk;
mod record;
pub(crate) mod rseq;
pub(crate) mod rstm;
mod rwsd;
pub(crate) mod samples;
mod sections;
pub(crate) mod sound;
pub(crate) mod symbols;
mod wave;

use std::path::Path;

use self::archive::Archive;
use self::budget::WorkBudget;
use self::listing::ArchiveInfo;
use self::place::FileLocation;
use self::record::{Record, WiiBlock};
use self::rseq::{Commands, Score};
use self::rstm::WiiStream;
use self::sections::Part;
use self::symbols::Item;
use self::wave::{Wave, WaveSet};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::base::warning::Warning;
use crate::dsp::envelope::EnvelopeShape;
use crate::format::container::{Container, OpenRequest};
use crate::format::description::Description;
use crate::format::info::{Format, TrackInfo};
use crate::format::zeros::is_zeros;

const MAGICS: [&[u8]; 7] = [b"RSAR", b"RSTM", b"RWAV", b"RWAR", b"RSEQ", b"RBNK", b"RWSD"];
/// The names that error messages use for the opened file.
const ARCHIVE: &str = "the archive";
const LOOSE_FILE: &str = "the file";

/// A Wii file whose header and tables have been read, but no samples.
pub(crate) struct WiiFile {
    body: WiiContent,
    /// The name of a loose file's track.
    name: String,
    stated_bytes: u64,
    bytes: u64,
    trailing_warning: Option<Warning>,
}

enum WiiContent {
    Archive(Box<Archive>),
    Stream(WiiStream),
    Wave(Wave),
    Waves(WaveSet),
    Sequence(Score),
}

impl WiiFile {
    fn read(source: Source, place: FileLocation) -> Result<Self> {
        let name = place.name.clone();
        let header =
            WiiBlock { place: "the header".into(), body: source.read(0..12, "the header")? };
        let (stated_bytes, bytes) = (u64::from(header.at(0).u32(8)?), source.len());
        let part = Part::whole(LOOSE_FILE, source.clone());
        let lacks = |what, lack| {
            Err(Error::unsupported(format!(
                "this is a loose {what}, which cannot sound by itself: it lacks {lack}; open the \
                 .brsar that it came from, or its .brwar for the bare waves"
            )))
        };
        let body = match &header.body[..4] {
            b"RSTM" => WiiContent::Stream(WiiStream::open(part)?),
            b"RWAV" => WiiContent::Wave(Wave::from_rwav(part)?),
            b"RWAR" => WiiContent::Waves(WaveSet::from_rwar(part)?),
            b"RSEQ" => WiiContent::Sequence(Score::loose(Commands::read(part)?)?),
            b"RBNK" => return lacks("bank of instruments (RBNK)", "its wave data and a sequence"),
            b"RWSD" => return lacks("list of wave sounds (RWSD)", "its wave data"),
            _ => {
                let part = Part { name: ARCHIVE.into(), ..part };
                WiiContent::Archive(Box::new(Archive::open(part, place)?))
            }
        };
        // Converters get the file's size wrong, so its blocks have a say in where it ends.
        let start = stated_bytes.max(sections::end_of_blocks(&source)?);
        let has_more = start < bytes && !is_zeros(&source.window(start..bytes))?;
        let trailing_warning =
            has_more.then(|| Warning::TrailingBytes { start, bytes: bytes - start });
        Ok(Self { body, name, stated_bytes, bytes, trailing_warning })
    }

    pub(crate) fn archive(&self) -> Option<ArchiveInfo> {
        self.as_archive().map(Archive::listing)
    }

    /// The error, if the file is shorter than its header states. [`Archive::truncation`] gives the
    /// same message, so that `check` merges the two.
    pub(crate) fn truncation(&self) -> Option<Error> {
        let (end, available) = (self.stated_bytes, self.bytes);
        let what = if self.as_archive().is_some() { ARCHIVE } else { LOOSE_FILE }.into();
        (end > available).then_some(Error::Truncated { what, start: 0, end, available })
    }

    /// The work limit for a scan of the whole file.
    pub(crate) fn budget(&self) -> WorkBudget {
        WorkBudget::for_bytes(self.bytes)
    }

    pub(crate) fn as_stream(&self) -> Option<&WiiStream> {
        if let WiiContent::Stream(stream) = &self.body { Some(stream) } else { None }
    }

    pub(crate) fn as_archive(&self) -> Option<&Archive> {
        if let WiiContent::Archive(archive) = &self.body { Some(archive) } else { None }
    }
}

impl Container for WiiFile {
    fn open(request: &OpenRequest) -> Result<Option<Self>> {
        let OpenRequest { ref source, path, root, host_files, .. } = *request;
        let magic = source.read_up_to(0..4)?;
        let place = FileLocation {
            folder: path.and_then(Path::parent).map(|folder| Path::new(".").join(folder)),
            root: root.map(Path::to_owned),
            host_files: host_files.cloned(),
            name: path.and_then(Path::file_stem).unwrap_or_default().to_string_lossy().into_owned(),
        };
        MAGICS.iter().any(|it| magic == *it).then(|| Self::read(source.clone(), place)).transpose()
    }

    fn format(&self) -> Format {
        match self.body {
            WiiContent::Archive(_) => Format::Rsar,
            WiiContent::Stream(_) => Format::Rstm,
            WiiContent::Wave(_) => Format::Rwav,
            WiiContent::Waves(_) => Format::Rwar,
            WiiContent::Sequence(_) => Format::Rseq,
        }
    }

    fn len(&self) -> usize {
        match &self.body {
            WiiContent::Archive(archive) => archive.count(Item::Sound).unwrap_or(0),
            WiiContent::Waves(waves) => waves.archived(),
            _ => 1,
        }
    }

    fn name(&self, index: usize) -> String {
        match &self.body {
            WiiContent::Archive(archive) => archive.name(Item::Sound, index).unwrap_or_default(),
            WiiContent::Waves(_) => String::new(),
            _ => self.name.clone(),
        }
    }

    /// The sound that an archive's tree has under exactly this name.
    fn lookup(&self, name: &str) -> Option<usize> {
        self.as_archive()?.find(Item::Sound, name).ok()?
    }

    fn info(&self, index: usize) -> TrackInfo {
        self.track_info(index)
    }

    fn describe(&self, index: usize) -> Result<Description> {
        let mut description = self.describe_track(index)?;
        description.warnings.extend(self.warnings());
        Ok(description)
    }

    fn warnings(&self) -> Vec<Warning> {
        Vec::from_iter(self.trailing_warning.clone())
    }
}

/// A volume byte as a gain: 127 is unity.
pub(crate) fn gain(volume: u8) -> f32 {
    f32::from(volume) / 127.0
}

/// A pan byte from -1 to 1: 64 is the centre.
pub(crate) fn pan(position: u8) -> f32 {
    unlimited_pan(position).clamp(-1.0, 1.0)
}

/// Like [`pan`], but unclamped, for a term of a sum that is clamped afterwards.
pub(crate) fn unlimited_pan(position: u8) -> f32 {
    (f32::from(position) - 64.0) / 63.0
}

fn envelope_at(record: Record<'_>) -> Result<EnvelopeShape> {
    let [attack, decay, sustain, release, hold] = record.bytes(0)?.map(|value| value.min(127));
    Ok(EnvelopeShape { attack, hold, decay, sustain, release })
}
