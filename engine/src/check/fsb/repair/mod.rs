//! Mends a bank without decoding it: judge, apply the mends, write, read back, and judge again.

mod draft;
mod frame_size;
pub(crate) mod frames;
pub(crate) mod one_size;
mod relayout;

use std::collections::BTreeSet;
use std::io::Read;

use self::draft::MendedBank;
use self::frame_size::FrameSize;
use crate::base::error::{Error, InvalidKind, Result};
use crate::check::checker::Checker;
use crate::check::finding::{Finding, Rule};
use crate::check::fsb::{judge, lbp, place};
use crate::check::report::Profile;
use crate::format::container::Container;
use crate::format::fsb::bank::FsbBank;
use crate::format::fsb::file::FsbFile;
use crate::format::fsb::write;
use crate::format::info::Format;
use crate::format::joined::SourceReader;
use crate::sound::bank::{Bank, Origin};

/// One mend can reveal another fault: setting the padding flag may make the padding wrong.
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
    ResizeFrames { track: usize, size: FrameSize },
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

/// Mends every [mendable](Finding::mendable) finding of an FSB bank, and keeps its audio bit for
/// bit. Other banks in the file, and the bytes behind the last, stay as they are. With no
/// `profile`, the bank's default is taken. The new file is held in memory: [`Repair::streamed`]
/// takes one of any size.
///
/// # Errors
/// [`Error::Unsupported`] unless it is FSB3 or FSB4, [`Error::Io`] if it cannot be read, and
/// [`Error::Invalid`] if it would grow past 4 GiB or hide a later bank in its file.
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
        let (mut mended, mut changes) = mended(bank, profile)?;
        let checker = Checker::new().profile(profile);
        let mut remaining = checker.check(&mended)?.findings;
        // Only a whole check finds `fmod-loop`, and only once the structure is sound.
        for _ in 0..MOST_ROUNDS {
            let mends = loop_mends(fsb_of(&mended)?, &remaining)?;
            let Some(resized) = apply(fsb_of(&mended)?, mends, &mut changes)? else { break };
            (remaining, mended) = (checker.check(&resized)?.findings, resized);
        }
        let bytes = SourceReader(fsb_of(&mended)?.stored.clone());
        Ok(Repair { bytes, profile, changes, remaining })
    }
}

/// The bank with the faults in its structure mended.
pub(super) fn mended(bank: &Bank, profile: Profile) -> Result<(Bank, Vec<Change>)> {
    let (mut bank, mut changes) = (bank.clone(), Vec::new());
    for _ in 0..MOST_ROUNDS {
        let old = fsb_of(&bank)?;
        let mends =
            judge(old, profile)?.into_iter().map(|(_, diagnostics)| diagnostics.mends).collect();
        let Some(new) = apply(old, mends, &mut changes)? else { break };
        bank = new;
    }
    Ok((bank, changes))
}

/// For each bank of `file`, the mends of its `fmod-loop` among `findings`.
fn loop_mends(file: &FsbFile, findings: &[Finding]) -> Result<Vec<Vec<Mend>>> {
    let mendable = findings.iter().filter(|it| it.rule == Rule::FmodLoop && it.mendable);
    let tracks = BTreeSet::from_iter(mendable.filter_map(|finding| finding.track));
    let mends_of = |bank: &FsbBank| {
        // A duplicate and its original share their data, and so one mend.
        let owners = tracks.range(bank.tracks()).map(|&track| one_size::data_owner(bank, track));
        let mends = BTreeSet::from_iter(owners).into_iter().map(|it| one_size::mend(bank, it));
        mends.filter_map(Result::transpose).map(|found| Ok(found?.0)).collect()
    };
    file.banks.iter().map(mends_of).collect()
}

/// The file with each bank's `mends` applied, or `None` if there are none.
fn apply(old: &FsbFile, mends: Vec<Vec<Mend>>, changes: &mut Vec<Change>) -> Result<Option<Bank>> {
    if mends.iter().all(Vec::is_empty) {
        return Ok(None);
    }
    let mut edits = Vec::new();
    for (original, mends) in old.banks.iter().zip(mends) {
        let mut draft = MendedBank::of(original);
        for mut change in draft.apply(mends)? {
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
    Ok(Some(Bank::new(Box::new(new), Origin::default())))
}

fn fsb_of(bank: &Bank) -> Result<&FsbFile> {
    let what = match bank.format() {
        format if format.is_loose_audio() => format!("{format} audio"),
        Format::Fsb5 => "FSB5".into(),
        _ => "a Wii file".into(),
    };
    bank.container().ok_or_else(|| {
        Error::unsupported(format!("only FSB3 and FSB4 banks can be repaired, and this is {what}"))
    })
}
