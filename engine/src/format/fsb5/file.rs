//! A file of one or more FSB5 banks. Its tracks are one list.

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::source::Source;
use crate::base::warning::Warning;
use crate::format::container::{Container, OpenRequest};
use crate::format::description::Description;
use crate::format::fsb::file::skip_zeros;
use crate::format::fsb5::bank::Fsb5Bank;
use crate::format::fsb5::studio;
use crate::format::info::{Format, TrackInfo};
use crate::format::refusal::refusal;

/// A file whose banks' directories have been read, and nothing more.
#[derive(Default)]
pub(crate) struct Fsb5File {
    /// In the order of their tracks, of which there is at least one.
    pub banks: Vec<Fsb5Bank>,
    /// What is wrong behind the last bank: stray bytes, or a cut before a bank that is listed.
    pub tail_warning: Option<Warning>,
}

impl Fsb5File {
    /// Banks with nothing or zeros between them.
    fn open_bare(file: &Source, key: Option<&[u8]>) -> Result<Option<Self>> {
        let Some(first) = Fsb5Bank::open(file, 0, key, 0)? else { return Ok(None) };
        let (mut end, mut this) = (first.end(), Self::default());
        this.push(first)?;
        'banks: loop {
            let after_zeros = skip_zeros(file, end)?;
            if after_zeros == file.len() {
                return Ok(Some(this));
            }
            // A key that begins as the magic does turns those bytes into zeros.
            for start in (after_zeros.saturating_sub(4).max(end)..=after_zeros).rev() {
                match Fsb5Bank::open(&file.window(start..u64::MAX), start, key, this.len()) {
                    Ok(Some(bank)) => {
                        end = bank.end();
                        this.push(bank)?;
                        continue 'banks;
                    }
                    Err(cause @ Error::Io(_)) => return Err(cause),
                    Ok(None) | Err(_) => {}
                }
            }
            let trailing = Warning::TrailingBytes { start: end, bytes: file.len() - end };
            return Ok(Some(Self { tail_warning: Some(trailing), ..this }));
        }
    }

    fn open_studio(file: &Source, key: Option<&[u8]>) -> Result<Self> {
        let (mut this, mut used_bytes) = (Self::default(), 0);
        for range in studio::bank_ranges(file)? {
            let (start, stored) = (range.start, file.window(range.clone()));
            let place = format!("the FSB5 at byte {start} of the FMOD Studio bank");
            let opened = Fsb5Bank::open(&stored, start, key, this.len());
            let is_cut = range.end > file.len() && (range.end < u64::MAX || stored.len() == 0);
            let bank = match opened {
                Ok(Some(bank)) => bank,
                Ok(None) | Err(Error::Truncated { .. }) if is_cut && this.len() > 0 => {
                    this.tail_warning = Some(Warning::MissingBank { start });
                    break;
                }
                Ok(None) if stored.len() < 4 => {
                    let what = format!("the file is cut off: {place}");
                    return Err(Error::Truncated {
                        what,
                        start,
                        end: start + 4,
                        available: file.len(),
                    });
                }
                Ok(None) if key.is_some() => return Err(Error::WrongKey),
                Ok(None) if matches!(refusal(&stored), Error::NeedsKey) => {
                    return Err(Error::NeedsKey);
                }
                Ok(None) => return Err(Error::corrupt(place, "it does not begin with FSB5")),
                Err(cause) => return Err(cause),
            };
            // Otherwise a small file could have one large directory read any number of times.
            used_bytes += bank.end() - start;
            if used_bytes > file.len() {
                return Err(Error::corrupt(place, "it overlaps another"));
            }
            this.push(bank)?;
        }
        Ok(this)
    }

    fn push(&mut self, bank: Fsb5Bank) -> Result<()> {
        let count = bank.tracks().end.max(self.banks.len());
        self.banks.push(bank);
        limits::require("the track count", count as u64, limits::TRACKS)
    }

    fn bank_of(&self, track: usize) -> &Fsb5Bank {
        &self.banks[self.banks.partition_point(|bank| bank.tracks().end <= track)]
    }
}

impl Container for Fsb5File {
    fn open(request: &OpenRequest) -> Result<Option<Self>> {
        let (file, key) = (&request.source, request.key);
        let (opened, what) = match studio::is_studio_bank(file)? {
            true => (Some(Self::open_studio(file, key)?), "FMOD Studio bank or event file"),
            false => (Self::open_bare(file, key)?, "FSB5 bank"),
        };
        if opened.as_ref().is_some_and(|file| file.len() == 0) {
            return Err(Error::unsupported(format!("this {what} holds no audio")));
        }
        Ok(opened)
    }

    fn format(&self) -> Format {
        Format::Fsb5
    }

    fn len(&self) -> usize {
        self.banks.last().map_or(0, |bank| bank.tracks().end)
    }

    fn name(&self, track: usize) -> String {
        self.bank_of(track).name(track).unwrap_or_default()
    }

    fn info(&self, track: usize) -> TrackInfo {
        self.bank_of(track).info(track)
    }

    fn describe(&self, track: usize) -> Result<Description> {
        let mut description = self.bank_of(track).describe(track)?;
        description.warnings.extend(self.warnings());
        Ok(description)
    }

    fn warnings(&self) -> Vec<Warning> {
        Vec::from_iter(self.tail_warning.clone())
    }
}
