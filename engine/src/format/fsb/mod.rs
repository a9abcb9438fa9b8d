//! FSB4 and FSB3 banks: a header, a directory of entries, then the tracks' data.

mod cipher;
mod describe;
mod entry;
mod fields;
mod flags;
mod header;
mod placement;

use std::collections::HashMap;
use std::ops::Range;

use parking_lot::Mutex;

pub(crate) use cipher::Cipher;
pub(crate) use entry::Entry;
pub(crate) use flags::{BankFlags, Mode};
pub(crate) use header::{BankHeader, Version};
pub(crate) use placement::Placement;

use crate::codec::mpeg::Layer;
use crate::source::Source;
use crate::{Error, Result, Warning};

/// FMOD's builder starts the data, and each track's share of it, on a multiple of this.
pub(crate) const DATA_ALIGNMENT: u64 = 32;

/// A bank whose directory has been read, and nothing more.
pub(crate) struct FsbBank {
    /// The whole file, decrypted.
    pub source: Source,
    pub cipher: Option<Cipher>,
    pub header: BankHeader,
    pub directory: Vec<u8>,
    /// Fewer than the header's tracks if one is broken, since nothing after it can be found.
    pub entries: Vec<Entry>,
    /// Why the rest of the entries could not be read.
    pub broken_entry: Option<Error>,
    pub data_start: u64,
    pub placement: Placement,
    /// Where each entry's data is in the file. It may lie past the end.
    pub data_ranges: Vec<Range<u64>>,
    /// What a search for MPEG frames found in these ranges, so that duplicates do not repeat it.
    searched_layers: Mutex<HashMap<Range<u64>, Option<Layer>>>,
}

impl FsbBank {
    pub(crate) fn recognises(magic: &[u8]) -> bool {
        magic.starts_with(b"FSB4") || magic.starts_with(b"FSB3")
    }

    pub(crate) fn open_encrypted(encrypted: Source, key: &[u8]) -> Result<Self> {
        let ciphers = Cipher::candidates(&encrypted, key)?.into_iter();
        let attempts = ciphers.map(|cipher| Self::open_with(cipher, encrypted.clone()));
        let soundest = attempts.min_by_key(|attempt| match attempt {
            Ok(bank) if bank.broken_entry.is_none() && bank.missing_bytes() == 0 => 0,
            Ok(_) => 1,
            Err(Error::WrongKey) => 3,
            Err(_) => 2,
        });
        soundest.unwrap_or(Err(Error::WrongKey))
    }

    fn open_with(cipher: Cipher, encrypted: Source) -> Result<Self> {
        let plain = cipher.unlock(encrypted)?;
        if !Self::recognises(&plain.read_up_to(0..4)?) {
            return Err(super::refusal(&plain));
        }
        // A key that is wrong only after its fourth byte gets past the magic, but not the version.
        let version = read_part(&plain, 0x10..0x14, "the header")?;
        if !matches!(fields::u32_at(&version, 0), 0x4_0000 | 0x3_0000 | 0x3_0001) {
            return Err(Error::WrongKey);
        }
        match Self::open(plain) {
            Ok(bank) => Ok(Self { cipher: Some(cipher), ..bank }),
            Err(cause @ Error::Io(_)) => Err(cause),
            Err(cause) => Err(Error::invalid(format!("either the key is wrong, or {cause}"))),
        }
    }

    pub(crate) fn open(source: Source) -> Result<Self> {
        let header = BankHeader::read(&source)?;
        let directory_range = header.version.header_bytes()..header.stated_data_start();
        let directory = read_part(&source, directory_range, "the directory")?;
        let (entries, broken_entry) = parse_entries(&header, &directory)?;
        let data_start = header.find_data_start(&source)?;
        let placement = Placement::detect(&header, &entries);
        let data_ranges = placement
            .ranges(&entries)
            .map(|range| data_start + range.start..data_start + range.end)
            .collect();
        Ok(Self {
            source,
            cipher: None,
            header,
            directory,
            entries,
            broken_entry,
            data_start,
            placement,
            data_ranges,
            searched_layers: Mutex::default(),
        })
    }

    /// Where the data should end, by the header or by the entries.
    pub(crate) fn data_end(&self) -> u64 {
        let ends = self.data_ranges.iter().map(|range| range.end);
        ends.fold(self.data_start + self.header.data_bytes, u64::max)
    }

    /// What a cut-off file lacks.
    pub(crate) fn missing_bytes(&self) -> u64 {
        self.data_end().saturating_sub(self.source.len())
    }

    /// The mistake that concerns every track, if the bank has it.
    pub(crate) fn directory_warning(&self) -> Option<Warning> {
        let (stated, found) = (self.header.stated_data_start(), self.data_start);
        (stated != found).then_some(Warning::DirectoryPadding { stated, found })
    }

    pub(crate) fn name(&self, index: usize) -> String {
        self.entries.get(index).map(|entry| entry.name(&self.directory)).unwrap_or_default()
    }
}

/// Reads a part of the bank that no track can do without.
fn read_part(source: &Source, range: Range<u64>, part: &str) -> Result<Vec<u8>> {
    source.read(range, &format!("the file is cut off: {part}"))
}

/// The entries up to the first broken one, and what is wrong with that.
fn parse_entries(header: &BankHeader, directory: &[u8]) -> Result<(Vec<Entry>, Option<Error>)> {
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
                let error =
                    Error::corrupt(format!("the directory entry of track {index}"), problem);
                return if index == 0 { Err(error) } else { Ok((entries, Some(error))) };
            }
        }
    }
    Ok((entries, None))
}
