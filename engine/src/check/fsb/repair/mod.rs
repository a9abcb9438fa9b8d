//! Mends a bank without decoding it: judge, apply the mends, write, read back, and judge again.

mod draft;
pub(crate) mod frames;
mod relayout;

use std::io::Read;

use self::draft::Draft;
use crate::base::error::{Error, InvalidKind, Result};
use crate::check::checker::Checker;
use crate::check::finding::{Finding, Rule};
use crate::check::fsb::{judge, lbp, place};
use crate::check::report::Profile;
use crate::format::container::Container;
use crate::format::fsb::file::FsbFile;
use crate::format::fsb::write;
use crate::format::joined::SourceReader;
use crate::sound::bank::Bank;

/// One mend can uncover another, as the padding flag does wrong padding; no chain is this long.
const MOST_ROUNDS: usize = 8;

/// What to do about one finding.
#[derive(Debug, Clone, Copy)]
pub(super) enum Mend {
    SetVersion,
    CountDirectoryPadding,
    AlignData,
    AlignTracks,
    SetPaddingFlag,
    PadFrames { track: usize, multiple: usize },
    DropTag { track: usize },
    DropInfoFrames { track: usize },
    SetLength { track: usize, samples: u64 },
    SetRate { track: usize, rate: u32 },
    ClampLoop { track: usize },
    ToggleStartpointBit { track: usize },
}

/// One thing that [`repair`] did.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The rule whose finding it mended.
    pub rule: Rule,
    /// The track, unless it concerns the whole bank.
    pub track: Option<usize>,
    /// What was done.
    pub description: String,
}

/// A mended bank. [`repair`] gives its bytes in memory, and [`Repair::streamed`] as a reader.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Repair<Bytes = Vec<u8>> {
    /// The whole new file, encrypted if the old one was. With no changes, it is the old file.
    /// Of a bank inside a larger file, it holds only what was opened: see [`Bank::offset`].
    pub bytes: Bytes,
    /// The profile that it was mended for.
    pub profile: Profile,
    /// What was done, in order.
    pub changes: Vec<Change>,
    /// What a check of the new file finds.
    pub remaining: Vec<Finding>,
}

/// Mends every [mendable](Finding::mendable) finding of an FSB bank, and keeps the bytes of every
/// audio frame, of every other bank in the file, and behind the last. With no `profile`, the bank's
/// default is taken. The new file is held in memory: [`Repair::streamed`] takes one of any size.
///
/// # Errors
/// If the bank is a Wii file, cannot be read, or would grow past the 4 GiB of an FSB.
pub fn repair(bank: &Bank, profile: Option<Profile>) -> Result<Repair> {
    let Repair { bytes: mut reader, profile, changes, remaining } =
        Repair::streamed(bank, profile)?;
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    Ok(Repair { bytes, profile, changes, remaining })
}

impl Repair {
    /// As [`repair`], but the new file's [`bytes`](Self::bytes) are made from the old one's as they
    /// are read. Until then the old file must not change.
    ///
    /// # Errors
    /// As [`repair`].
    pub fn streamed(bank: &Bank, profile: Option<Profile>) -> Result<Repair<impl Read + use<>>> {
        let original = fsb_of(bank)?;
        let profile = profile.unwrap_or_else(|| lbp::default_profile(original));
        let (mended, changes) = mended(bank, profile)?;
        let remaining = Checker::new().profile(profile).check(&mended)?.findings;
        let bytes = SourceReader(fsb_of(&mended)?.stored.clone());
        Ok(Repair { bytes, profile, changes, remaining })
    }
}

pub(super) fn mended(bank: &Bank, profile: Profile) -> Result<(Bank, Vec<Change>)> {
    let (mut bank, mut changes) = (bank.clone(), Vec::new());
    for _ in 0..MOST_ROUNDS {
        let old = fsb_of(&bank)?;
        let judged = judge(old, profile)?;
        if judged.iter().all(|(_, verdicts)| verdicts.mends.is_empty()) {
            break;
        }
        let mut edits = Vec::new();
        for (original, (_, verdicts)) in old.banks.iter().zip(judged) {
            let mut draft = Draft::of(original);
            for mut change in draft.apply(verdicts.mends)? {
                if change.track.is_none() && old.banks.len() > 1 {
                    change.description += &format!(" (in {})", place(edits.len(), old));
                }
                changes.push(change);
            }
            edits.push(draft.edit);
        }
        let new = FsbFile::open(write::file(old, &edits)?, old.key.as_deref())?;
        if new.len() != old.len() {
            return Err(Error::invalid(
                InvalidKind::Output,
                "mending one of its banks would hide those that follow",
            ));
        }
        bank = Bank::new(Box::new(new), None, 0);
    }
    Ok((bank, changes))
}

fn fsb_of(bank: &Bank) -> Result<&FsbFile> {
    let what = match bank.format() {
        format if format.is_loose_audio() => format!("{format} audio"),
        _ => "a Wii file".into(),
    };
    bank.container().ok_or_else(|| {
        Error::unsupported(format!("only FSB banks can be repaired, and this is {what}"))
    })
}
