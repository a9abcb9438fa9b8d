//! Writes banks. It patches an old bank's bytes, so that fields it does not know stay as they are.
//!
//! The result is a [`Source`] that reads the tracks' data on demand. Only directories are held in
//! memory, and the new file can be opened and checked before any of it is on a disk.

pub(crate) mod replace;
pub(crate) mod track;

use std::collections::BTreeMap;

use self::replace::Replacement;
use crate::base::error::{Error, InvalidKind, Result};
use crate::base::source::Source;
use crate::format::fsb::DATA_ALIGNMENT;
use crate::format::fsb::bank::FsbBank;
use crate::format::fsb::entry::Entry;
use crate::format::fsb::file::FsbFile;
use crate::format::fsb::flags::BankFlags;
use crate::format::fsb::header::BankHeader;
use crate::format::joined::Joined;
use crate::format::zeros::is_zeros;

const ALIGNMENT: usize = DATA_ALIGNMENT as usize;

/// A bank, and the changes that are to be made to it.
pub(crate) struct BankEdit<'a> {
    pub original: &'a FsbBank,
    /// Its version field and flags are written. The lengths are worked out.
    pub header: BankHeader,
    /// Whether the directory is padded so that the data starts on a multiple of 32.
    pub aligns_data: bool,
    /// Whether each track is padded to a multiple of 32. New data implies it.
    pub aligns_tracks: bool,
    /// The new data of tracks, by their numbers in the file.
    pub new_data: BTreeMap<usize, Source>,
    entries: Vec<Entry>,
    /// Whole new tracks, by their numbers in the file.
    replacements: BTreeMap<usize, Replacement>,
}

/// The file with each of its banks edited, in order. It is encrypted as the original is, and keeps
/// the bytes between and behind the banks.
///
/// # Errors
/// If the original cannot be read, or a bank's data would exceed 4 GiB.
pub(crate) fn file(original: &FsbFile, edits: &[BankEdit]) -> Result<Source> {
    let (mut file, mut cipher, mut cipher_start) = (Joined::default(), None, 0);
    for (index, edit) in edits.iter().enumerate() {
        let bank = edit.original;
        if !bank.continues_cipher() {
            (cipher, cipher_start) = (bank.cipher.as_ref(), file.len());
        }
        // The key's place follows the offset in the new file.
        let push_encrypted = |file: &mut Joined, plain| match cipher {
            Some(cipher) => file.push(cipher.continued_at(file.len() - cipher_start).lock(plain)),
            None => file.push(plain),
        };
        push_encrypted(&mut file, edit.bank()?);

        let tail = bank.tail();
        let is_continued = edits.get(index + 1).is_some_and(|it| it.original.continues_cipher());
        if is_continued || is_zeros(&tail)? {
            push_encrypted(&mut file, tail);
        } else {
            let start = bank.start + bank.data_end();
            file.push(original.stored.window(start..start + tail.len()));
        }
    }
    Ok(file.finish())
}

impl<'a> BankEdit<'a> {
    /// No change yet, except that the directory's length will count its padding.
    pub(crate) fn of(original: &'a FsbBank) -> Self {
        Self {
            original,
            header: original.header,
            aligns_data: false,
            aligns_tracks: false,
            new_data: BTreeMap::new(),
            entries: original.entries.clone(),
            replacements: BTreeMap::new(),
        }
    }

    pub(crate) fn entry(&self, track: usize) -> &Entry {
        &self.entries[track - self.original.first_track]
    }

    /// Its samples, loop, mode and rate are written.
    pub(crate) fn entry_mut(&mut self, track: usize) -> &mut Entry {
        &mut self.entries[track - self.original.first_track]
    }

    /// The plain bytes of the new bank, up to the end of its data.
    fn bank(&self) -> Result<Source> {
        let (bank, mut entries) = (self.original, self.entries.clone());
        let (data, data_bytes) = if !self.replacements.is_empty() {
            self.replaced_tracks(&mut entries)?
        } else if self.aligns_tracks || !self.new_data.is_empty() {
            self.aligned_tracks(&mut entries)?
        } else {
            (bank.source.window(bank.data_start..bank.data_end()), bank.header.data_bytes)
        };
        let mut whole = Joined::default();
        whole.push(Source::memory(self.head(entries, data_bytes)?));
        whole.push(data);
        Ok(whole.finish())
    }

    /// The header and the directory.
    fn head(&self, mut entries: Vec<Entry>, data_bytes: u64) -> Result<Vec<u8>> {
        let bank = self.original;
        let header_bytes = bank.header.version.header_bytes() as usize;
        let mut head = bank.source.read_up_to(0..bank.data_start)?;
        let mut flags = self.header.flags;
        if !self.replacements.is_empty() {
            let old_bytes = bank.entries.last().map_or(0, |last| last.record.end);
            let directory = self.replaced_directory(&mut entries);
            let padding = head.split_off(header_bytes + old_bytes);
            head.truncate(header_bytes);
            head.extend(&directory);
            if directory.len() == old_bytes {
                head.extend(padding);
            } else if bank.data_start.is_multiple_of(DATA_ALIGNMENT) {
                head.resize(head.len().next_multiple_of(ALIGNMENT), 0);
            }
        }
        // A basic entry has no rate of its own.
        if entries.iter().any(|entry| entry.is_basic && entry.rate != entries[0].rate) {
            flags.remove(BankFlags::BASIC_HEADERS);
            head.truncate(header_bytes);
            head.extend(whole_entries(&bank.directory, &mut entries));
            head.resize(head.len().next_multiple_of(ALIGNMENT), 0);
        }
        for entry in &entries {
            patch_entry(&mut head[header_bytes..][entry.record.clone()], entry);
        }
        if self.aligns_data {
            head.resize(head.len().next_multiple_of(ALIGNMENT), 0);
        }
        let [directory_bytes, data_bytes] =
            [(head.len() - header_bytes) as u64, data_bytes].map(field);
        let fields = [directory_bytes, data_bytes, self.header.version_field, flags.bits()];
        put(&mut head, 0x08, &fields);
        Ok(head)
    }

    /// The data with every track's length a multiple of 32, so that both conventions find the
    /// tracks, and the length that the header is to state. A cut-off bank stays cut off.
    fn aligned_tracks(&self, entries: &mut [Entry]) -> Result<(Source, u64)> {
        let bank = self.original;
        let (mut data, mut stated_bytes, mut latest_bytes) = (Joined::default(), 0, 0);
        for (track, entry) in bank.tracks().zip(entries) {
            if bank.is_duplicate(track) {
                let range = bank.data_range(track);
                if u64::from(entry.data_bytes) == range.end - range.start {
                    entry.data_bytes = latest_bytes;
                }
                continue;
            }
            let old = bank.data(track);
            let (start, missing) = (data.len(), u64::from(entry.data_bytes) - old.len());
            let new = self.new_data.get(&track).cloned().unwrap_or(old);
            let has_runs = self.header.flags.contains(BankFlags::NOT_INTERLEAVED)
                && !entry.mode.codec().is_mpeg();
            if has_runs && !bank.is_cut(track) {
                data.push(padded_runs(&new, bank.entry(track).run_bytes(new.len()), entry));
            } else {
                data.push(new);
            }
            if !bank.is_cut(track) {
                data.pad_to(DATA_ALIGNMENT);
            }
            latest_bytes = field((data.len() - start + missing).next_multiple_of(DATA_ALIGNMENT));
            entry.data_bytes = latest_bytes;
            stated_bytes += u64::from(latest_bytes);
        }
        require_size(&data)?;
        Ok((data.finish(), stated_bytes))
    }
}

fn require_size(data: &Joined) -> Result<()> {
    let problem = "the new bank would be longer than the 4 GiB of an FSB";
    u32::try_from(data.len()).map(drop).map_err(|_| Error::invalid(InvalidKind::TooLarge, problem))
}

/// The channels' runs, each padded if padding behind the last alone would misplace the others.
fn padded_runs(old: &Source, run_bytes: u64, entry: &Entry) -> Source {
    let all_runs_bytes = run_bytes * entry.channels.max(1) as u64;
    if entry.run_bytes(all_runs_bytes.next_multiple_of(DATA_ALIGNMENT)) == run_bytes {
        return old.window(0..all_runs_bytes);
    }
    let mut data = Joined::default();
    for start in (0..all_runs_bytes).step_by(run_bytes.max(1) as usize) {
        data.push(old.window(start..start + run_bytes));
        data.pad_to(DATA_ALIGNMENT);
    }
    data.finish()
}

/// A directory in which each basic entry is spelt out, from the fields of entry 0.
fn whole_entries(old: &[u8], entries: &mut [Entry]) -> Vec<u8> {
    let fixed_fields = &old[..entries[0].extras.start];
    let mut directory = Vec::new();
    for entry in entries {
        let start = directory.len();
        directory.extend(fixed_fields);
        directory.extend(&old[entry.extras.clone()]);
        let length = (directory.len() - start) as u16;
        directory[start..start + 2].copy_from_slice(&length.to_le_bytes());
        (entry.record, entry.is_basic) = (start..directory.len(), false);
    }
    directory
}

fn patch_entry(record: &mut [u8], entry: &Entry) {
    let Entry { samples, data_bytes, loop_points, mode, rate, .. } = *entry;
    if entry.is_basic {
        put(record, 0, &[samples, data_bytes]);
    } else {
        let (start, end) = (loop_points.start as u32, loop_points.end as u32);
        put(record, 0x20, &[samples, data_bytes, start, end, mode.bits(), rate]);
    }
}

fn put(record: &mut [u8], at: usize, values: &[u32]) {
    for (place, value) in record[at..].as_chunks_mut().0.iter_mut().zip(values) {
        *place = value.to_le_bytes();
    }
}

/// Only a length that was absurd already can overflow: the file's own is checked.
fn field(bytes: u64) -> u32 {
    u32::try_from(bytes).unwrap_or(u32::MAX)
}
