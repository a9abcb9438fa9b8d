//! A file of one or more banks, back to back or separated by zeros. Tracks are numbered through the
//! whole file.

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::source::Source;
use crate::base::warning::Warning;
use crate::format::container::{Container, OpenRequest};
use crate::format::description::Description;
use crate::format::fsb::bank::FsbBank;
use crate::format::info::{Format, TrackInfo};
use crate::format::zeros::{is_zeros, leading_zeros};

const MAGIC_BYTES: u64 = 4;

/// A file whose banks' headers and directories have been read.
pub(crate) struct FsbFile {
    /// The whole file as it is stored, encrypted or not.
    pub stored: Source,
    /// At least one, in stored order.
    pub banks: Vec<FsbBank>,
    /// The key that it was opened with.
    pub key: Option<Vec<u8>>,
    /// The offset of any bytes after the last bank. `None` if there are none, or all are zero.
    trailing_start: Option<u64>,
}

impl FsbFile {
    /// Reads every bank. `key` is tried on those that are not plain.
    pub(crate) fn open(stored: Source, key: Option<&[u8]>) -> Result<Self> {
        let mut bank = FsbBank::open(stored.clone(), key, 0)?;
        let mut banks = Vec::new();
        while let Some(next) = next_bank(&stored, &bank, key)? {
            let tracks = next.tracks().end.max(banks.len()) as u64;
            limits::require("the track count", tracks, limits::TRACKS)?;
            bank.end_before(&next, &stored)?;
            banks.push(std::mem::replace(&mut bank, next));
        }
        let end = bank.start + bank.data_end();
        let is_padding = is_zeros(&stored.window(end..u64::MAX))? || is_zeros(&bank.tail())?;
        banks.push(bank);
        if stored.as_bytes().is_some() {
            // Decrypts an in-memory file up front, so that it still plays without a loader.
            for bank in &mut banks {
                bank.source = bank.source.loaded()?;
            }
        }
        let trailing_start = (!is_padding).then_some(end);
        Ok(Self { stored, banks, key: key.map(Vec::from), trailing_start })
    }

    /// The bank that holds `track`, or else the last.
    pub(crate) fn bank_of(&self, track: usize) -> &FsbBank {
        let index = self.banks.partition_point(|bank| bank.tracks().end <= track);
        &self.banks[index.min(self.banks.len() - 1)]
    }

    pub(crate) fn trailing_warning(&self) -> Option<Warning> {
        let start = self.trailing_start?;
        Some(Warning::TrailingBytes { start, bytes: self.stored.len() - start })
    }
}

impl Container for FsbFile {
    fn open(request: &OpenRequest) -> Result<Option<Self>> {
        Self::open(request.source.clone(), request.key).map(Some)
    }

    /// The format of the first bank.
    fn format(&self) -> Format {
        self.banks[0].header.version.format()
    }

    fn len(&self) -> usize {
        self.banks[self.banks.len() - 1].tracks().end
    }

    fn name(&self, track: usize) -> String {
        self.bank_of(track).name(track)
    }

    fn info(&self, track: usize) -> TrackInfo {
        self.bank_of(track).info(track)
    }

    fn describe(&self, track: usize) -> Result<Description> {
        let mut description = self.bank_of(track).describe(track)?;
        description.warnings.extend(self.trailing_warning());
        Ok(description)
    }

    /// The mistakes that concern a whole bank, or the whole file.
    fn warnings(&self) -> Vec<Warning> {
        let of_banks = self.banks.iter().filter_map(FsbBank::directory_warning);
        of_banks.chain(self.trailing_warning()).collect()
    }

    /// All the tracks of a LittleBigPlanet song; otherwise track 0.
    fn game_tracks(&self) -> Vec<usize> {
        let first = self.bank_of(0);
        if first.is_layered_song() { first.tracks().collect() } else { vec![0] }
    }
}

/// Where the zeros end that begin at `offset` of `source`.
pub(crate) fn skip_zeros(source: &Source, offset: u64) -> Result<u64> {
    Ok(offset + leading_zeros(&source.window(offset..u64::MAX))?)
}

/// The bank that comes after `bank`, if one does.
fn next_bank(stored: &Source, bank: &FsbBank, key: Option<&[u8]>) -> Result<Option<FsbBank>> {
    let first_track = bank.tracks().end;
    // The ends come in order, and may all lie in one long run of zeros.
    let mut zeros_end = 0;
    for end in bank.possible_ends()? {
        let start = bank.start + end;
        zeros_end = skip_zeros(stored, start.max(zeros_end))?;
        let zeros = zeros_end - start;
        // A key that starts with the magic's bytes encrypts them to zeros, so the bank may begin
        // inside the run of zeros.
        for start in (start + zeros.saturating_sub(MAGIC_BYTES)..=start + zeros).rev() {
            let next = FsbBank::open(stored.window(start..u64::MAX), key, first_track);
            if let Some(next) = bank_or_none(next)? {
                return Ok(Some(FsbBank { start, ..next }));
            }
        }
        // The file may have been encrypted as a whole, its zeros too.
        if let Some(cipher) = &bank.cipher {
            let start = skip_zeros(&bank.source, end)?;
            let next = FsbBank::open(bank.source.window(start..u64::MAX), None, first_track);
            if let Some(next) = bank_or_none(next)? {
                let cipher = Some(cipher.continued_at(start));
                return Ok(Some(FsbBank { start: bank.start + start, cipher, ..next }));
            }
        }
    }
    Ok(None)
}

/// Treats any error but I/O as "no bank here": trailing bytes are no reason to refuse the file.
fn bank_or_none(attempt: Result<FsbBank>) -> Result<Option<FsbBank>> {
    match attempt {
        Err(cause @ Error::Io(_)) => Err(cause),
        attempt => Ok(attempt.ok()),
    }
}
