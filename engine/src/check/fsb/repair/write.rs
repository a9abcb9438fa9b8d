//! Writes a draft as a file. It patches the old bytes, so that what it does not know stays.

use super::draft::Draft;
use crate::check::fsb::{is_cut, is_duplicate};
use crate::format::fsb::{BankFlags, DATA_ALIGNMENT, Entry};
use crate::{Error, Result};

const ALIGNMENT: usize = DATA_ALIGNMENT as usize;

/// The plain bytes of the mended bank.
pub(super) fn file(draft: &Draft) -> Result<Vec<u8>> {
    let bank = draft.original;
    let mut entries = draft.entries.clone();
    let (data, data_bytes) = match draft.moves_tracks {
        true => move_tracks(draft, &mut entries)?,
        false => (bank.source.read_up_to(bank.data_start..u64::MAX)?, bank.header.data_bytes),
    };

    if u32::try_from(data.len()).is_err() {
        return Err(Error::invalid("the mended bank would be longer than the 4 GiB of an FSB"));
    }
    let header_bytes = bank.header.version.header_bytes() as usize;
    let mut file = bank.source.read_up_to(0..bank.data_start)?;
    let mut flags = draft.flags;
    // A basic entry has no rate of its own.
    if entries.iter().any(|entry| entry.is_basic && entry.rate != entries[0].rate) {
        flags.remove(BankFlags::BASIC_HEADERS);
        file.truncate(header_bytes);
        file.extend(whole_entries(&bank.directory, &mut entries));
        file.resize(file.len().next_multiple_of(ALIGNMENT), 0);
    }
    for entry in &entries {
        patch_entry(&mut file[header_bytes..][entry.record.clone()], entry);
    }
    if draft.aligns_data {
        file.resize(file.len().next_multiple_of(ALIGNMENT), 0);
    }
    let lengths = [field((file.len() - header_bytes) as u64), field(data_bytes)];
    put(&mut file, 0x08, &lengths);
    put(&mut file, 0x14, &[flags.bits()]);
    file.extend(data);
    Ok(file)
}

/// The data with every track's length a multiple of 32, so that both conventions find the tracks,
/// and the length that the header is to state. A cut-off bank stays cut off.
fn move_tracks(draft: &Draft, entries: &mut [Entry]) -> Result<(Vec<u8>, u64)> {
    let bank = draft.original;
    let (mut data, mut stated_bytes, mut latest_bytes) = (Vec::new(), 0, 0);
    for (track, entry) in entries.iter_mut().enumerate() {
        let range = bank.data_ranges[track].clone();
        if is_duplicate(bank, track) {
            if u64::from(entry.data_bytes) == range.end - range.start {
                entry.data_bytes = latest_bytes;
            }
            continue;
        }
        let old = bank.source.read_up_to(range)?;
        let new = draft.new_data.get(&track).unwrap_or(&old);
        let (start, missing) = (data.len(), entry.data_bytes as usize - old.len());
        if is_cut(bank, track) {
            data.extend(new);
        } else {
            let has_runs =
                draft.flags.contains(BankFlags::NOT_INTERLEAVED) && !entry.mode.codec().is_mpeg();
            if has_runs {
                let run_bytes = bank.entries[track].run_bytes(new.len() as u64);
                data.extend(padded_runs(new, run_bytes as usize, entry));
            } else {
                data.extend(new);
            }
            data.resize(data.len().next_multiple_of(ALIGNMENT), 0);
        }
        latest_bytes = field((data.len() - start + missing).next_multiple_of(ALIGNMENT) as u64);
        entry.data_bytes = latest_bytes;
        stated_bytes += u64::from(latest_bytes);
    }
    data.extend(bank.source.read_up_to(bank.data_end()..u64::MAX)?);
    Ok((data, stated_bytes))
}

/// The channels' runs, each padded if padding behind the last alone would misplace the others.
fn padded_runs(old: &[u8], run_bytes: usize, entry: &Entry) -> Vec<u8> {
    let channels = entry.channels.max(1);
    let total_bytes = (run_bytes * channels).next_multiple_of(ALIGNMENT);
    let multiple =
        if entry.run_bytes(total_bytes as u64) == run_bytes as u64 { 1 } else { ALIGNMENT };
    let mut data = Vec::new();
    for run in old.chunks(run_bytes.max(1)).take(channels) {
        data.extend(run);
        data.resize(data.len().next_multiple_of(multiple), 0);
    }
    data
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
