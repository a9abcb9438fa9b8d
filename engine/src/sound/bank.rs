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
use crate::base::valid;
use crate::base::warning::Warning;
use crate::format::container::Container;
use crate::format::description::Description;
use crate::format::info::{Format, TrackInfo};
use crate::sound::handle::Sound;
use crate::sound::names;
use crate::sound::open_track::OpenTrack;

/// An FSB bank, a Wii archive, a loose Wii file, or an ordinary audio file as a bank of one track.
/// Opening one reads only its directory. Clones share it, and its sounds go on playing after it is
/// dropped.
///
/// FSB banks that follow each other in one file open as one list of tracks.
#[derive(Clone)]
pub struct Bank(Arc<BankShared>);

struct BankShared {
    id: u64,
    container: Box<dyn Container>,
    path: Option<PathBuf>,
    offset: u64,
    /// The tracks in use, by index and by whether they are held in memory.
    open_tracks: Mutex<HashMap<(usize, bool), Weak<OpenTrack>>>,
}

impl Bank {
    pub(crate) fn new(container: Box<dyn Container>, path: Option<PathBuf>, offset: u64) -> Self {
        static BANKS: AtomicU64 = AtomicU64::new(1);
        Self(Arc::new(BankShared {
            id: BANKS.fetch_add(1, Relaxed),
            container,
            path,
            offset,
            open_tracks: Mutex::default(),
        }))
    }

    /// The kind of file that it is.
    pub fn format(&self) -> Format {
        self.0.container.format()
    }

    /// The number of tracks.
    pub fn len(&self) -> usize {
        self.0.container.len()
    }

    /// Whether it has no tracks.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The path that it was opened by, if any.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The byte of its file at which it was opened. Byte numbers in its messages count from there.
    pub fn offset(&self) -> u64 {
        self.0.offset
    }

    /// A track's name, which may be empty. This reads nothing.
    pub fn name(&self, index: usize) -> Result<String> {
        self.require(index)?;
        Ok(self.0.container.name(index))
    }

    /// What the bank says of a track. A broken track has its info too, with the problem in it.
    pub fn info(&self, index: usize) -> Result<TrackInfo> {
        self.require(index)?;
        Ok(self.0.container.info(index))
    }

    /// The index of the track with exactly this name, or else with it in any case and with any
    /// extension. It is an error if several tracks fit equally well.
    pub fn find(&self, name: &str) -> Result<usize> {
        if let Some(index) = self.0.container.lookup(name) {
            return Ok(index);
        }
        names::find(
            &(0..self.len()).map(|index| self.name(index)).collect::<Result<Vec<_>>>()?,
            name,
        )
    }

    /// The builder's mistakes in the bank as a whole. Each [`Sound`] repeats those that concern it.
    pub fn warnings(&self) -> Vec<Warning> {
        self.0.container.warnings()
    }

    /// A track, to be streamed as it plays. This waits for its first frames, or for all of it if it
    /// is under 256 KiB or a sequence, so keep the sound for as long as it may be played.
    ///
    /// # Errors
    /// [`Error::NoSuchIndex`](crate::Error::NoSuchIndex), a failed read, or the track's own
    /// [problem](TrackInfo::problem).
    pub fn sound(&self, index: usize) -> Result<Sound> {
        self.open_sound(index, false)
    }

    /// A track, read whole into memory. It starts at once, and no longer needs the file.
    ///
    /// # Errors
    /// As [`sound`](Self::sound).
    pub fn load(&self, index: usize) -> Result<Sound> {
        self.open_sound(index, true)
    }

    /// The tracks that a game would play together: all those of a LittleBigPlanet song, else track 0.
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

    fn open_sound(&self, index: usize, in_memory: bool) -> Result<Sound> {
        let known = self.0.open_tracks.lock().get(&(index, in_memory)).and_then(Weak::upgrade);
        let track = match known {
            Some(track) => track,
            None => OpenTrack::open(self.describe(index)?, self.0.id, in_memory)?.into(),
        };
        self.0.open_tracks.lock().insert((index, in_memory), Arc::downgrade(&track));
        Ok(Sound::new([track].into()))
    }

    /// The file as a `C`, for the features that only that format has.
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
