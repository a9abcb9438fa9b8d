//! One bank of a file: its directory, and where its tracks' data is.

use std::collections::HashMap;
use std::ops::Range;

use parking_lot::Mutex;

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::source::Source;
use crate::base::warning::Warning;
use crate::codec::mpeg::padding::StatedPadding;
use crate::format::fsb::cipher::Cipher;
use crate::format::fsb::entry::Entry;
use crate::format::fsb::flags::{BankFlags, Mode};
use crate::format::fsb::header::{BankHeader, Version};
use crate::format::fsb::placement::DataPlacement;
use crate::format::fsb::{DATA_ALIGNMENT, entry, read_part};
use crate::format::info::Audio;
use crate::format::joined::{Joined, repeated};
use crate::format::mpeg_lead::Found;
use crate::format::refusal::refusal;
use crate::format::zeros::is_zeros;

/// Where the header's version field is.
const VERSION_OFFSET: u64 = 0x10;

/// A bank whose header and directory have been read. Offsets count from its magic.
pub(crate) struct FsbBank {
    /// The decrypted bytes, up to the next bank or the end of the file.
    pub source: Source,
    /// The bank's offset in the file.
    pub start: u64,
    /// The number of its first track.
    pub first_track: usize,
    pub(super) cipher: Option<Cipher>,
    pub header: BankHeader,
    pub padding: StatedPadding,
    pub directory: Vec<u8>,
    /// Stops at the first broken entry, since each entry's offset depends on the one before.
    pub entries: Vec<Entry>,
    /// Why the rest of the entries could not be read.
    pub broken_entry: Option<Error>,
    pub data_start: u64,
    pub placement: DataPlacement,
    /// Each entry's bytes, from `data_start`.
    pub(super) data_ranges: Vec<Range<u64>>,
    /// Caches the search for MPEG frames by data range, since duplicate tracks share a range.
    pub(super) searches: Mutex<HashMap<Range<u64>, Found>>,
}

impl FsbBank {
    /// Reads the bank that `stored` begins with, plain or encrypted with `key`.
    pub(super) fn open(stored: Source, key: Option<&[u8]>, first_track: usize) -> Result<Self> {
        if has_magic(&stored)? {
            return Self::open_plain(stored, first_track);
        }
        let Some(key) = key else { return Err(refusal(&stored)) };
        let attempts = Cipher::candidates(&stored, key)?.into_iter().map(|cipher| {
            let plain = cipher.decrypted(stored.clone());
            let bank = Self::open_decrypted(plain, key.len(), first_track)?;
            Ok(Self { cipher: Some(cipher), ..bank })
        });
        let best = attempts.min_by_key(|attempt: &Result<Self>| match attempt {
            Ok(bank) if bank.is_whole() => 0,
            Ok(_) => 1,
            Err(Error::WrongKey) => 3,
            Err(_) => 2,
        });
        best.unwrap_or(Err(Error::WrongKey)).map_err(|cause| match (cause, refusal(&stored)) {
            // The format is unsupported, so no key would help. Report that instead.
            (Error::WrongKey, known @ Error::Unsupported { .. }) => known,
            (cause, _) => cause,
        })
    }

    fn open_decrypted(plain: Source, key_bytes: usize, first_track: usize) -> Result<Self> {
        if !has_magic(&plain)? {
            return Err(refusal(&plain));
        }
        let version = read_part(&plain, VERSION_OFFSET..VERSION_OFFSET + 4, "the header")?;
        let version = super::fields::u32_at(&version, 0);
        let is_known =
            [Version::V4, Version::V3_0, Version::V3_1].map(Version::field).contains(&version);
        // A key that is wrong only after its fourth byte decrypts the magic but garbles the
        // version. An unknown version is accepted only if the lengths agree, and either the field
        // is 0 (some builders leave it so) or the key is short enough for those lengths to have
        // verified all of it.
        let may_be_as_built = version == 0 || key_bytes as u64 <= VERSION_OFFSET;
        match Self::open_plain(plain, first_track) {
            Ok(bank) if is_known || may_be_as_built && bank.lengths_agree() => Ok(bank),
            Err(cause @ Error::Io(_)) => Err(cause),
            Err(cause) if is_known => Err(Error::invalid(
                InvalidKind::KeyOrDamage,
                format!("either the key is wrong, or {cause}"),
            )),
            _ => Err(Error::WrongKey),
        }
    }

    fn open_plain(source: Source, first_track: usize) -> Result<Self> {
        let header = BankHeader::read(&source)?;
        let directory_range = header.version.header_bytes()..header.stated_data_start();
        let directory = read_part(&source, directory_range, "the directory")?;
        let (entries, broken_entry) = parse_entries(&header, &directory, first_track)?;
        let placement = DataPlacement::detect(&header, &entries);
        Ok(Self {
            data_start: header.find_data_start(&source)?,
            data_ranges: placement.ranges(&entries).collect(),
            source,
            start: 0,
            first_track,
            padding: header.flags.padding(),
            cipher: None,
            header,
            directory,
            entries,
            broken_entry,
            placement,
            searches: Mutex::default(),
        })
    }

    /// A bank of one track, numbered `track`, that holds the MPEG `data` of an FSB5's track. The two
    /// formats store frames alike, so the same rules can judge them.
    pub(crate) fn of_mpeg_track(track: usize, audio: Audio, data: Source) -> Self {
        let (version, data_bytes) = (Version::V4, data.len());
        let entry_bytes = version.entry_bytes();
        let header = BankHeader {
            version,
            version_field: version.field(),
            tracks: 1,
            directory_bytes: entry_bytes as u64,
            data_bytes,
            flags: BankFlags::MPEG_PADDED_4,
        };
        let entry = Entry {
            record: 0..entry_bytes,
            extras: entry_bytes..entry_bytes,
            is_basic: false,
            samples: audio.samples as u32,
            data_bytes: data_bytes as u32,
            loop_points: audio.loop_points,
            mode: Mode::MPEG,
            rate: audio.rate,
            volume: 255,
            pan: 128,
            priority: 128,
            channels: audio.channels,
            distances: None,
        };
        let mut bytes = Joined::default();
        bytes.push(repeated(vec![0], header.stated_data_start()));
        bytes.push(data);
        Self {
            source: bytes.finish(),
            start: 0,
            first_track: track,
            padding: StatedPadding::Fsb5,
            cipher: None,
            header,
            directory: vec![0; entry_bytes],
            entries: vec![entry],
            broken_entry: None,
            data_start: header.stated_data_start(),
            placement: DataPlacement::Aligned,
            data_ranges: std::iter::once(0..data_bytes).collect(),
            searches: Mutex::default(),
        }
    }

    fn is_whole(&self) -> bool {
        self.broken_entry.is_none() && self.missing_bytes() == 0
    }

    /// Whether the entries add up to the header's data length, and the file holds it.
    fn lengths_agree(&self) -> bool {
        let total = self.data_ranges.last().map_or(0, |last| last.end);
        let stated = self.header.data_bytes;
        self.is_whole() && (total..=total.next_multiple_of(DATA_ALIGNMENT)).contains(&stated)
    }

    /// The offsets where the bank may end, in ascending order. The candidates come from the
    /// header's lengths, with and without unstated directory padding, and from the sum of the
    /// entries.
    pub(super) fn possible_ends(&self) -> Result<Vec<u64>> {
        let starts = [Some(self.data_start), self.header.padded_data_start(&self.source)?];
        let by_header = starts.into_iter().flatten().map(|start| start + self.header.data_bytes);
        let mut ends = Vec::from_iter(by_header.chain([self.data_end()]));
        ends.sort_unstable();
        ends.dedup();
        ends.retain(|&end| end < self.source.len());
        Ok(ends)
    }

    /// Truncates the bank where `next` begins in the `stored` file, and decides where its data
    /// starts.
    pub(super) fn end_before(&mut self, next: &Self, stored: &Source) -> Result<()> {
        self.source = self.source.window(0..next.start - self.start);
        self.data_start = self.header.stated_data_start();
        let Some(padded) = self.header.padded_data_start(&self.source)? else { return Ok(()) };
        // Zeros after the stated end may be alignment for the next bank, rather than a sign of
        // unstated directory padding. FSB3 directories are never padded.
        let padded_end = padded + self.header.data_bytes;
        let excess = self.data_end()..padded_end;
        let fits = self.header.version == Version::V4 && self.source.len() == padded_end;
        let is_gap = is_zeros(&self.source.window(excess.clone()))?
            || is_zeros(&stored.window(self.start..next.start).window(excess))?;
        if fits || !is_gap {
            self.data_start = padded;
        }
        Ok(())
    }

    /// Whether the key stream continues from the previous bank instead of restarting.
    pub(super) fn continues_cipher(&self) -> bool {
        self.cipher.as_ref().is_some_and(|cipher| cipher.is_continued)
    }

    /// The numbers of its tracks.
    pub(crate) fn tracks(&self) -> Range<usize> {
        self.first_track..self.first_track + self.header.tracks
    }

    /// The numbers of the tracks whose entries could be read. The methods below take only these.
    pub(crate) fn readable_tracks(&self) -> Range<usize> {
        self.first_track..self.first_track + self.entries.len()
    }

    pub(crate) fn entry(&self, track: usize) -> &Entry {
        &self.entries[track - self.first_track]
    }

    /// The byte range of a track's data. It may extend past the end of a truncated bank.
    pub(crate) fn data_range(&self, track: usize) -> Range<u64> {
        let range = &self.data_ranges[track - self.first_track];
        self.data_start + range.start..self.data_start + range.end
    }

    /// A track's data, clamped to the end of the bank.
    pub(crate) fn data(&self, track: usize) -> Source {
        self.source.window(self.data_range(track))
    }

    /// Whether the track plays the data of an earlier one.
    pub(crate) fn is_duplicate(&self, track: usize) -> bool {
        track > self.first_track && self.entry(track).mode.contains(Mode::DUPLICATE)
    }

    /// Whether the bank ends before the track's data does.
    pub(crate) fn is_cut(&self, track: usize) -> bool {
        let range = self.data_range(track);
        !range.is_empty() && range.end > self.source.len()
    }

    /// Where the data should end, by the header or by the entries.
    pub(crate) fn data_end(&self) -> u64 {
        let by_entries = self.data_ranges.last().map_or(0, |last| last.end);
        self.data_start + self.header.data_bytes.max(by_entries)
    }

    /// The bytes between its data and the next bank, or the end of the file.
    pub(super) fn tail(&self) -> Source {
        self.source.window(self.data_end()..u64::MAX)
    }

    /// How many bytes a truncated bank lacks.
    pub(crate) fn missing_bytes(&self) -> u64 {
        self.data_end().saturating_sub(self.source.len())
    }

    /// A warning if the header's directory length omits the padding. It applies to every track.
    pub(crate) fn directory_warning(&self) -> Option<Warning> {
        let [stated, found] =
            [self.header.stated_data_start(), self.data_start].map(|offset| self.start + offset);
        (stated != found).then_some(Warning::DirectoryPadding { stated, found })
    }

    /// Empty if the track's entry could not be read.
    pub(crate) fn name(&self, track: usize) -> String {
        let entry = self.entries.get(track - self.first_track);
        entry.map(|entry| entry.name(&self.directory)).unwrap_or_default()
    }
}

fn has_magic(source: &Source) -> Result<bool> {
    Ok(matches!(&source.read_up_to(0..4)?[..], b"FSB4" | b"FSB3"))
}

/// The entries before the first broken one, and the error for that one.
fn parse_entries(
    header: &BankHeader,
    directory: &[u8],
    first_track: usize,
) -> Result<(Vec<Entry>, Option<Error>)> {
    let is_basic = header.flags.contains(BankFlags::BASIC_HEADERS);
    let whole_bytes = header.version.entry_bytes();
    let later_bytes = if is_basic { entry::BASIC_ENTRY_BYTES } else { whole_bytes };
    let room = directory.len().checked_sub(whole_bytes).map_or(0, |rest| 1 + rest / later_bytes);
    if header.tracks > room {
        let claimed = header.tracks;
        let problem =
            format!("its track count is {claimed}, but the directory has room for {room}");
        return Err(Error::corrupt("the header", problem));
    }

    let mut entries: Vec<Entry> = Vec::with_capacity(header.tracks);
    for index in 0..header.tracks {
        let start = entries.last().map_or(0, |previous| previous.record.end);
        let parsed = match entries.first() {
            Some(first) if is_basic => first.parse_basic(directory, start),
            _ => Entry::parse(directory, start, header.version),
        };
        match parsed {
            Ok(entry) => entries.push(entry),
            Err(problem) => {
                let place = format!("the directory entry of track {}", first_track + index);
                let error = Error::corrupt(place, problem);
                return if index == 0 { Err(error) } else { Ok((entries, Some(error))) };
            }
        }
    }
    Ok((entries, None))
}
