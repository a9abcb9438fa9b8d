//! Puts new tracks in place of old ones, and leaves the others' entries and data as they are.

use super::track::NewTrack;
use super::{ALIGNMENT, BankEdit, field, padded_runs, put, require_size};
use crate::base::error::{Error, InvalidKind, Result};
use crate::base::limits;
use crate::base::source::Source;
use crate::format::fsb::DATA_ALIGNMENT;
use crate::format::fsb::bank::FsbBank;
use crate::format::fsb::entry::Entry;
use crate::format::fsb::file::FsbFile;
use crate::format::fsb::flags::{BankFlags, Mode};
use crate::format::fsb::header::Version;
use crate::format::fsb::placement::DataPlacement;
use crate::format::joined::Joined;

/// A new track's bytes.
pub(super) struct Replacement {
    /// Its record in the directory, before the fields of its [`Entry`] are written into it.
    record: Vec<u8>,
    data: Source,
}

/// An FSB4 of so many empty tracks with the usual settings. A new bank is this with every track replaced.
pub(crate) fn blank_file(tracks: usize) -> Result<FsbFile> {
    const VERSION: Version = Version::V4;
    limits::require("the track count", tracks as u64, limits::TRACKS)?;
    let mut entry = vec![0; VERSION.entry_bytes()];
    let (volume, pan, priority) = (255, 128, 128);
    let [min_distance, max_distance] = [1.0, 10_000.0].map(f32::to_bits);
    put(&mut entry, 0, &[VERSION.entry_bytes() as u32]);
    put(&mut entry, 0x38, &[volume | pan << 16, priority, min_distance, max_distance]);

    let header_bytes = VERSION.header_bytes() as usize;
    let mut file = vec![0; header_bytes];
    file.extend(entry.repeat(tracks));
    file.resize(file.len().next_multiple_of(ALIGNMENT), 0);
    // The PS3 refuses MPEG without this flag.
    let flags = BankFlags::MPEG_PADDED_2.bits();
    let (magic, directory_bytes) = (u32::from_le_bytes(*b"FSB4"), file.len() - header_bytes);
    put(&mut file, 0, &[magic, tracks as u32, directory_bytes as u32, 0, VERSION.field(), flags]);
    FsbFile::open(Source::memory(file), None)
}

impl FsbBank {
    /// Fails unless every entry and all the data are there to be copied.
    pub(crate) fn require_rewritable(&self) -> Result<()> {
        if let Some(broken) = &self.broken_entry {
            return Err(broken.clone());
        }
        if self.missing_bytes() > 0 {
            let [start, end, available] =
                [self.data_start, self.data_end(), self.source.len()].map(|at| self.start + at);
            let what = "the file is cut off: its data".into();
            return Err(Error::Truncated { what, start, end, available });
        }
        match self.header.flags.contains(BankFlags::SOURCE_FORMAT) {
            true => {
                Err(Error::unsupported("its tracks are in their source format (bank flag 0x01)"))
            }
            false => Ok(()),
        }
    }
}

impl BankEdit<'_> {
    /// Puts `new` in place of a track. An edit that does so makes no other change to the data.
    pub(crate) fn replace(&mut self, track: usize, new: NewTrack) -> Result<()> {
        new.require_limits()?;
        let (bank, flags) = (self.original, self.header.flags);
        let old = bank.entry(track);
        let entry = new.entry(old)?;
        if flags.contains(BankFlags::BASIC_HEADERS) && bank.entries.len() > 1 {
            let is_renamed = new.name.as_ref().is_some_and(|name| *name != bank.name(track));
            require_shared_fields(old, &entry, is_renamed)?;
        }
        let fixed_fields = &bank.directory[old.record.start..old.extras.start];
        let record =
            if old.is_basic { fixed_fields.to_vec() } else { new.record(fixed_fields, entry.mode) };
        let mut data = Source::memory(new.data(flags, entry.mode)?);
        if flags.contains(BankFlags::NOT_INTERLEAVED) && !entry.mode.codec().is_mpeg() {
            data = padded_runs(&data, data.len() / entry.channels as u64, &entry);
        }
        *self.entry_mut(track) = entry;
        self.replacements.insert(track, Replacement { record, data });
        Ok(())
    }

    /// The data with the replacements in it, and its length. The bank keeps its way of placing tracks.
    pub(super) fn replaced_tracks(&self, entries: &mut [Entry]) -> Result<(Source, u64)> {
        let (bank, mut data) = (self.original, Joined::default());
        // A bank may fit both ways, as one with a single track's data does. FSB3 is then packed.
        let packed_end = DataPlacement::Packed.ranges(&bank.entries).last().map(|last| last.end);
        let is_packed = bank.placement == DataPlacement::Packed
            || bank.header.version != Version::V4 && packed_end == Some(bank.header.data_bytes);
        let alignment = if is_packed { 1 } else { DATA_ALIGNMENT };
        for (track, entry) in bank.tracks().zip(entries) {
            if let Some(new) = self.replacements.get(&track) {
                let mut padded = Joined::default();
                padded.push(new.data.clone());
                padded.pad_to(DATA_ALIGNMENT);
                entry.data_bytes = field(padded.len());
                data.push(padded.finish());
                continue;
            }
            let range = bank.data_range(track);
            let bytes = range.end - range.start;
            if bank.is_duplicate(track) {
                if !self.replacements.contains_key(&(track - 1)) {
                    continue;
                }
                // It would now play the new track's data, so it takes the old data as its own.
                (entry.mode, entry.data_bytes) = (entry.mode - Mode::DUPLICATE, field(bytes));
            }
            let padded_end = range.start + bytes.next_multiple_of(alignment);
            data.push(bank.source.window(range.start..padded_end.min(bank.data_end())));
            data.pad_to(alignment);
        }
        require_size(&data)?;
        let bytes = data.len();
        Ok((data.finish(), bytes))
    }

    /// The directory with the replacements' records in it. It moves the `entries` to their places.
    pub(super) fn replaced_directory(&self, entries: &mut [Entry]) -> Vec<u8> {
        let (bank, mut directory) = (self.original, Vec::new());
        for (track, entry) in bank.tracks().zip(entries) {
            let start = directory.len();
            directory.extend(match self.replacements.get(&track) {
                Some(new) => &new.record,
                None => &bank.directory[entry.record.clone()],
            });
            entry.record = start..directory.len();
        }
        directory
    }
}

/// With basic headers every track has the first one's name, codec, channels and rate, and only the
/// first has a loop or startpoints of its own.
fn require_shared_fields(old: &Entry, new: &Entry, is_renamed: bool) -> Result<()> {
    let own_bits = match old.is_basic {
        true => Mode::empty(),
        false => Mode::LOOP_FORWARD | Mode::LOOP_PING_PONG | Mode::STARTPOINTS,
    };
    let shared = |entry: &Entry| (entry.mode - own_bits, entry.channels, entry.rate);
    let is_whole = new.loop_points.start == 0 && new.loop_points.end + 1 == u64::from(new.samples);
    if is_renamed || shared(old) != shared(new) || old.is_basic && !is_whole {
        let problem = "the bank has basic headers, so a track cannot have a name, codec, rate, \
                       loop or startpoints of its own";
        return Err(Error::invalid(InvalidKind::WrongKind, problem));
    }
    Ok(())
}
