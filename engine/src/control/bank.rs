//! A bank of tracks, in any format.

use std::collections::HashMap;
use std::fmt;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::sound::Layer;
use super::{OpenOptions, Sound, names};
use crate::format::Description;
use crate::format::fsb::FsbFile;
use crate::format::wii::WiiFile;
use crate::format::wii::listing::ArchiveInfo;
use crate::{Format, Result, TrackInfo, Warning};

pub(crate) enum Contents {
    Fsb(FsbFile),
    Wii(WiiFile),
}

/// An FSB bank, a Wii archive or a loose Wii file. Opening one reads only its directory. Clones
/// share it, and its sounds go on playing after it is dropped.
///
/// FSB banks that follow each other in one file open as one list of tracks.
#[derive(Clone)]
pub struct Bank(Arc<Shared>);

struct Shared {
    id: u64,
    contents: Contents,
    path: Option<PathBuf>,
    offset: u64,
    /// The tracks in use, by index and by whether they are held in memory.
    layers: Mutex<HashMap<(usize, bool), Weak<Layer>>>,
}

impl Bank {
    /// Opens a file. [`OpenOptions`] takes a key, a range or a game's folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        OpenOptions::new().open(path)
    }

    /// Opens a bank in memory, without copying it.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        OpenOptions::new().open_bytes(bytes)
    }

    /// Opens a bank through the caller's reader, which is never called from the audio thread.
    pub fn from_reader(reader: impl Read + Seek + Send + 'static) -> Result<Self> {
        OpenOptions::new().open_reader(reader)
    }

    pub(crate) fn new(contents: Contents, path: Option<PathBuf>, offset: u64) -> Self {
        static BANKS: AtomicU64 = AtomicU64::new(1);
        Self(Arc::new(Shared {
            id: BANKS.fetch_add(1, Relaxed),
            contents,
            path,
            offset,
            layers: Mutex::default(),
        }))
    }

    /// The kind of file that it is.
    pub fn format(&self) -> Format {
        match self.contents() {
            Contents::Fsb(file) => file.format(),
            Contents::Wii(file) => file.format(),
        }
    }

    /// The number of tracks.
    pub fn len(&self) -> usize {
        match self.contents() {
            Contents::Fsb(file) => file.len(),
            Contents::Wii(file) => file.len(),
        }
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
        Ok(match self.contents() {
            Contents::Fsb(file) => file.name(index),
            Contents::Wii(file) => file.name(index),
        })
    }

    /// What the bank says of a track. A broken track has its info too, with the problem in it.
    pub fn info(&self, index: usize) -> Result<TrackInfo> {
        self.require(index)?;
        Ok(match self.contents() {
            Contents::Fsb(file) => file.info(index),
            Contents::Wii(file) => file.info(index),
        })
    }

    /// The index of the track with exactly this name, or else with it in any case and with any
    /// extension. It is an error if several tracks fit equally well.
    pub fn find(&self, name: &str) -> Result<usize> {
        if let Contents::Wii(file) = self.contents()
            && let Some(index) = file.lookup(name)
        {
            return Ok(index);
        }
        names::find(
            &(0..self.len()).map(|index| self.name(index)).collect::<Result<Vec<_>>>()?,
            name,
        )
    }

    /// The builder's mistakes in the bank as a whole. Each [`Sound`] repeats those that concern it.
    pub fn warnings(&self) -> Vec<Warning> {
        match self.contents() {
            Contents::Fsb(file) => file.warnings(),
            Contents::Wii(_) => Vec::new(),
        }
    }

    /// The banks, players, files and groups of a Wii archive.
    pub fn archive(&self) -> Option<ArchiveInfo> {
        match self.contents() {
            Contents::Fsb(_) => None,
            Contents::Wii(file) => file.archive(),
        }
    }

    /// A track, to be streamed as it plays. This waits for its first frames, or for all of it if it
    /// is under 256 KiB or a sequence, so keep the sound for as long as it may be played.
    pub fn sound(&self, index: usize) -> Result<Sound> {
        self.layer(index, false).map(Sound::single)
    }

    /// A track, read whole into memory. It starts at once, and no longer needs the file.
    pub fn load(&self, index: usize) -> Result<Sound> {
        self.layer(index, true).map(Sound::single)
    }

    fn layer(&self, index: usize, in_memory: bool) -> Result<Arc<Layer>> {
        let known = self.0.layers.lock().get(&(index, in_memory)).and_then(Weak::upgrade);
        if let Some(layer) = known {
            return Ok(layer);
        }
        let layer = Arc::new(Layer::open(self.describe(index)?, self.0.id, in_memory)?);
        self.0.layers.lock().insert((index, in_memory), Arc::downgrade(&layer));
        Ok(layer)
    }

    pub(crate) fn contents(&self) -> &Contents {
        &self.0.contents
    }

    pub(crate) fn describe(&self, index: usize) -> Result<Description> {
        self.require(index)?;
        match self.contents() {
            Contents::Fsb(file) => file.describe(index),
            Contents::Wii(file) => file.describe(index),
        }
    }

    pub(crate) fn require(&self, index: usize) -> Result<()> {
        super::valid::index("the bank", "track", index, self.len())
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
