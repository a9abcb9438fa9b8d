//! A bank of tracks, in any format.

use std::any::Any;
use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::base::error::Result;
use crate::base::host_files::HostFiles;
use crate::base::valid;
use crate::base::warning::Warning;
use crate::codec::mpeg::decoder::MpegDecoder;
use crate::format::container::Container;
use crate::format::description::Description;
use crate::format::info::{Format, TrackInfo};
use crate::format::mus::MusicSettings;
use crate::sound::handle::Sound;
use crate::sound::names;
use crate::sound::open_track::{OpenTrack, Residence};

/// A file of tracks: an FSB bank, a Wii archive, or a single Wii or audio file. Opening one reads
/// only its directory. Clones share one bank, and its sounds go on playing after it is dropped.
///
/// FSB banks that follow each other in one file open as one list of tracks.
///
/// Any thread but the audio thread may use it.
#[derive(Clone)]
pub struct Bank(Arc<BankShared>);

struct BankShared {
    id: u64,
    container: Box<dyn Container>,
    origin: Origin,
    /// The tracks in use, by index and by where their data is kept.
    open_tracks: Mutex<HashMap<(usize, Residence), Weak<OpenTrack>>>,
}

/// Where a bank was opened from, and how.
#[derive(Default)]
pub(crate) struct Origin {
    pub path: Option<PathBuf>,
    pub offset: u64,
    /// The file system that `path` is in, if not the disk.
    pub host_files: Option<HostFiles>,
    pub decoder: MpegDecoder,
}

impl Bank {
    pub(crate) fn new(container: Box<dyn Container>, origin: Origin) -> Self {
        static BANKS: AtomicU64 = AtomicU64::new(1);
        Self(Arc::new(BankShared {
            id: BANKS.fetch_add(1, Relaxed),
            container,
            origin,
            open_tracks: Mutex::default(),
        }))
    }

    /// The file's format.
    pub fn format(&self) -> Format {
        self.0.container.format()
    }

    /// The number of tracks.
    pub fn len(&self) -> usize {
        self.0.container.len()
    }

    /// Whether the bank has no tracks.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The path that the bank was opened from, if any.
    pub fn path(&self) -> Option<&Path> {
        self.0.origin.path.as_deref()
    }

    /// The bank's offset in its file. Byte numbers in the bank's messages count from there.
    pub fn offset(&self) -> u64 {
        self.0.origin.offset
    }

    /// The path of the `.mus` file beside the bank, if there is one, and the result of reading it.
    pub fn music_settings(&self) -> Option<(PathBuf, Result<MusicSettings>)> {
        MusicSettings::read_beside(self.path()?, self.0.origin.host_files.as_ref())
    }

    /// A track's name, which may be empty. This reads nothing.
    ///
    /// # Errors
    /// [`Error::NoSuchIndex`](crate::Error::NoSuchIndex).
    pub fn name(&self, index: usize) -> Result<String> {
        self.require(index)?;
        Ok(self.0.container.name(index))
    }

    /// A track's directory entry. A broken track has one too, with its
    /// [problem](TrackInfo::problem) set.
    ///
    /// # Errors
    /// [`Error::NoSuchIndex`](crate::Error::NoSuchIndex).
    pub fn info(&self, index: usize) -> Result<TrackInfo> {
        self.require(index)?;
        Ok(self.0.container.info(index))
    }

    /// The index of the track with this name. An exact match wins. Failing that, case is ignored,
    /// and then the extension too.
    ///
    /// # Errors
    /// [`Error::NoSuchName`](crate::Error::NoSuchName), with the nearest names, if no track
    /// matches. [`Error::Invalid`](crate::Error::Invalid) if several match equally well.
    pub fn find(&self, name: &str) -> Result<usize> {
        if let Some(index) = self.0.container.lookup(name) {
            return Ok(index);
        }
        names::find(
            &(0..self.len()).map(|index| self.name(index)).collect::<Result<Vec<_>>>()?,
            name,
        )
    }

    /// The faults of the bank as a whole. Each [`Sound`] repeats those that concern it.
    pub fn warnings(&self) -> Vec<Warning> {
        self.0.container.warnings()
    }

    /// Opens a track, to be streamed as it plays. This reads its first frames, or all of a sequence
    /// or a track under 256 KiB. Opening waits for the disk, so keep the sound for as long as it
    /// may be played.
    ///
    /// # Errors
    /// [`Error::NoSuchIndex`](crate::Error::NoSuchIndex), a failed read, or the track's own
    /// [problem](TrackInfo::problem).
    pub fn sound(&self, index: usize) -> Result<Sound> {
        self.open_sound(index, Residence::Streamed)
    }

    /// Reads a whole track into memory. The sound starts at once, and no longer needs the file.
    ///
    /// # Errors
    /// As [`sound`](Self::sound).
    pub fn load(&self, index: usize) -> Result<Sound> {
        self.open_sound(index, Residence::Loaded)
    }

    /// Decodes a whole track, and holds it as PCM of 4 bytes a sample. It gives the same samples as
    /// a [loaded](Self::load) sound, but costs no decoding to start or to play. Use it for short
    /// effects that are played often.
    ///
    /// # Errors
    /// As [`sound`](Self::sound). [`Error::Invalid`](crate::Error::Invalid) for a sequence, and
    /// [`Error::Limit`](crate::Error::Limit) for more than 1 GiB of PCM.
    pub fn decode(&self, index: usize) -> Result<Sound> {
        self.open_sound(index, Residence::Decoded)
    }

    /// The tracks that a game would play together: all those of a LittleBigPlanet song, or else
    /// track 0.
    pub fn game_tracks(&self) -> Vec<usize> {
        self.0.container.game_tracks()
    }

    /// The [`game_tracks`](Self::game_tracks), layered and streamed.
    ///
    /// # Errors
    /// As [`sound`](Self::sound) and [`Sound::layered`].
    pub fn game_sound(&self) -> Result<Sound> {
        let sounds = self.game_tracks().into_iter().map(|index| self.sound(index));
        Sound::layered(&sounds.collect::<Result<Vec<_>>>()?)
    }

    fn open_sound(&self, index: usize, residence: Residence) -> Result<Sound> {
        let known = self.0.open_tracks.lock().get(&(index, residence)).and_then(Weak::upgrade);
        let track = match known {
            Some(track) => track,
            None => {
                OpenTrack::open(self.describe(index)?, self.0.id, residence, self.0.origin.decoder)?
                    .into()
            }
        };
        self.0.open_tracks.lock().insert((index, residence), Arc::downgrade(&track));
        Ok(Sound::new([track].into()))
    }

    /// The container, if it is a `C`. Features that only one format has use this.
    pub(crate) fn container<C: Container>(&self) -> Option<&C> {
        (&*self.0.container as &dyn Any).downcast_ref()
    }

    pub(crate) fn describe(&self, index: usize) -> Result<Description> {
        self.require(index)?;
        self.0.container.describe(index)
    }

    pub(crate) fn require(&self, index: usize) -> Result<()> {
        valid::index("the bank", "track", index, self.len())
    }
}

impl fmt::Debug for Bank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bank")
            .field("format", &self.format())
            .field("tracks", &self.len())
            .field("path", &self.path())
            .finish()
    }
}
