//! Mends a bank without decoding it: judge, apply the mends, write, read back, and judge again.

mod draft;
mod frames;
mod write;

use self::draft::Draft;
pub(super) use self::frames::Rewrite;
use super::{judge, lbp};
use crate::check::{Checker, Finding, Profile, Rule};
use crate::control::Contents;
use crate::format::fsb::FsbBank;
use crate::{Bank, Error, Result};

/// One mend can uncover another, as the padding flag does wrong padding; no chain is this long.
const MOST_ROUNDS: usize = 8;

/// What to do about one finding.
#[derive(Debug, Clone, Copy)]
pub(super) enum Mend {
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

/// A mended bank.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Repair {
    /// The whole new file, encrypted if the old one was. With no changes, it is the old file.
    pub bytes: Vec<u8>,
    /// The profile that it was mended for.
    pub profile: Profile,
    /// What was done, in order.
    pub changes: Vec<Change>,
    /// What a check of the new file finds.
    pub remaining: Vec<Finding>,
}

/// Mends every [mendable](Finding::mendable) finding of an FSB bank, and keeps the bytes of every
/// audio frame. With no `profile`, the bank's default is taken.
pub fn repair(bank: &Bank, profile: Option<Profile>) -> Result<Repair> {
    let original = fsb_of(bank)?;
    let profile = profile.unwrap_or_else(|| lbp::default_profile(original));
    let (mended, changes) = mended(bank, profile)?;
    let remaining = Checker::new().profile(profile).check(&mended)?.findings;
    let source = &fsb_of(&mended)?.source;
    let mut bytes = source.read_up_to(0..source.len())?;
    if let Some(cipher) = &original.cipher {
        cipher.encrypt(0, &mut bytes);
    }
    Ok(Repair { bytes, profile, changes, remaining })
}

pub(super) fn mended(bank: &Bank, profile: Profile) -> Result<(Bank, Vec<Change>)> {
    let (mut bank, mut changes) = (bank.clone(), Vec::new());
    for _ in 0..MOST_ROUNDS {
        let fsb = fsb_of(&bank)?;
        let (_, verdicts) = judge(fsb, profile)?;
        if verdicts.mends.is_empty() {
            break;
        }
        let mut draft = Draft::of(fsb);
        changes.extend(draft.apply(verdicts.mends)?);
        bank = Bank::from_bytes(write::file(&draft)?)?;
    }
    Ok((bank, changes))
}

fn fsb_of(bank: &Bank) -> Result<&FsbBank> {
    match bank.contents() {
        Contents::Fsb(fsb) => Ok(fsb),
        Contents::Wii(_) => {
            Err(Error::unsupported("only FSB banks can be repaired, and this is a Wii file"))
        }
    }
}
