//! One FSB5 of a file: its directory and names, and where its tracks' data is.

use std::ops::Range;

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::source::Source;
use crate::base::text::until_nul;
use crate::format::fsb::cipher::Cipher;
use crate::format::fsb5::entry::{self, Entry};
use crate::format::fsb5::header::{Header, MAGIC};
use crate::format::fsb5::u32_at;

/// Any number of tracks may share one name, so without a limit a small file could list without end.
const MAX_NAME_BYTES: usize = 4096;

/// A bank whose directory has been read, and nothing more. Offsets count from its magic.
pub(crate) struct Fsb5Bank {
    /// The decrypted bytes.
    pub(super) source: Source,
    /// Where it begins in the file.
    pub(super) start: u64,
    /// The number of its first track.
    first_track: usize,
    pub(super) header: Header,
    directory: Vec<u8>,
    names: Vec<u8>,
    /// Fewer than the header's tracks if an entry is broken, since nothing after it can be found.
    places: Vec<Place>,
}

struct Place {
    /// Where the track's entry begins in the directory.
    entry: usize,
    data: Range<u64>,
}

impl Fsb5Bank {
    /// Reads the bank that `stored` begins with, plain or encrypted with `key`. `stored` is at byte
    /// `start` of the file. Returns `None` if it does not begin with the magic.
    pub(super) fn open(
        stored: &Source,
        start: u64,
        key: Option<&[u8]>,
        first_track: usize,
    ) -> Result<Option<Self>> {
        if has_magic(stored)? {
            return Self::open_plain(stored, start, first_track).map(Some);
        }
        let mut failure = None;
        for cipher in Cipher::candidates(stored, key.unwrap_or_default())? {
            let plain = cipher.decrypted(stored.clone());
            if !has_magic(&plain)? {
                continue;
            }
            // A key that is wrong after its fourth byte gets past the magic, and garbles what follows.
            let opened = Self::open_plain(&plain, start, first_track)
                .and_then(|bank| bank.broken_entry().map_or(Ok(bank), Err));
            match opened {
                // What was in memory stays in memory, so that it plays without a loader.
                Ok(bank) if stored.as_bytes().is_some() => {
                    return Ok(Some(Self { source: bank.source.loaded()?, ..bank }));
                }
                Ok(bank) => return Ok(Some(bank)),
                Err(cause @ Error::Io(_)) => return Err(cause),
                Err(Error::Unsupported { .. }) => _ = failure.get_or_insert(Error::WrongKey),
                Err(cause) => {
                    let problem = format!("either the key is wrong, or {cause}");
                    failure = Some(Error::invalid(InvalidKind::KeyOrDamage, problem));
                }
            }
        }
        failure.map_or(Ok(None), Err)
    }

    fn open_plain(source: &Source, start: u64, first_track: usize) -> Result<Self> {
        let header = Header::read(source)?;
        let directory =
            source.read(header.directory.clone(), "the file is cut off: the directory")?;
        let names = source.read(header.names.clone(), "the file is cut off: the table of names")?;
        let (claimed, room) = (header.tracks, directory.len() / entry::FIXED_BYTES);
        if claimed > room {
            let problem =
                format!("its track count is {claimed}, but the directory has room for {room}");
            return Err(Error::corrupt("the FSB5 header", problem));
        }
        let (source, places) = (source.window(0..header.data.end), places(&header, &directory));
        Ok(Self { source, start, first_track, header, directory, names, places })
    }

    /// The numbers of its tracks.
    pub(crate) fn tracks(&self) -> Range<usize> {
        self.first_track..self.first_track + self.header.tracks
    }

    /// Why its last tracks have no entries, if so.
    pub(crate) fn broken_entry(&self) -> Option<Error> {
        (self.places.len() < self.header.tracks).then(|| {
            let track = self.first_track + self.places.len();
            let place = format!("the directory entry of track {track}");
            Error::corrupt(place, "it runs past the end of the directory")
        })
    }

    /// Whether the directory could be read as far as this track.
    pub(crate) fn has_entry(&self, track: usize) -> bool {
        track - self.first_track < self.places.len()
    }

    /// A track's entry, and where its data is, which may be past the end of the file.
    pub(super) fn entry(&self, track: usize) -> Option<(Entry<'_>, Range<u64>)> {
        let place = self.places.get(track - self.first_track)?;
        Some((Entry::parse(&self.directory[place.entry..])?, place.data.clone()))
    }

    /// A track's name, or a clause that says why it cannot be read.
    pub(super) fn name(&self, track: usize) -> Result<String, String> {
        if self.names.is_empty() {
            return Ok(String::new());
        }
        let offset = u32_at(&self.names, 4 * (track - self.first_track));
        let rest = offset.and_then(|offset| self.names.get(offset as usize..));
        let rest = rest.ok_or("its name lies outside the table of names")?;
        match rest.get(..=MAX_NAME_BYTES) {
            Some(start) if !start.contains(&0) => {
                Err(format!("its name is longer than the limit of {MAX_NAME_BYTES} bytes"))
            }
            _ => Ok(until_nul(rest)),
        }
    }

    /// Where in the file its bytes end.
    pub(crate) fn end(&self) -> u64 {
        self.start + self.source.len()
    }

    /// What a cut-off bank lacks.
    pub(crate) fn missing_bytes(&self) -> u64 {
        self.header.data.end - self.source.len()
    }

    /// Whether the bank is cut off before the track's data ends.
    pub(crate) fn is_cut(&self, track: usize) -> bool {
        let place = self.places.get(track - self.first_track);
        place.is_some_and(|it| !it.data.is_empty() && it.data.end > self.source.len())
    }
}

fn has_magic(source: &Source) -> Result<bool> {
    Ok(source.read_up_to(0..4)? == MAGIC)
}

/// The places of the entries before the first broken one.
fn places(header: &Header, directory: &[u8]) -> Vec<Place> {
    let (mut places, mut at) = (Vec::with_capacity(header.tracks), 0);
    while places.len() < header.tracks
        && let Some(entry) = Entry::parse(&directory[at..])
    {
        let start = header.data.start + entry.data_offset;
        places.push(Place { entry: at, data: start..header.data.end.max(start) });
        at += entry.record_bytes;
    }
    // A track ends where the next one in the data starts, so one wrong offset spoils few tracks.
    let mut by_start = Vec::from_iter(places.iter_mut().map(|place| &mut place.data));
    by_start.sort_by_key(|data| data.start);
    for next in 1..by_start.len() {
        by_start[next - 1].end = by_start[next - 1].end.min(by_start[next].start);
    }
    places
}
