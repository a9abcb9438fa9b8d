//! Puts audio that is already encoded into FSB banks. `fsbplay-build` has the encoders.
//!
//! ```
//! use fsbplay_engine::{Codec, pack::{self, NewTrack}};
//!
//! let silence = vec![0; 2 * 44_100];
//! let bank = pack::bank(vec![NewTrack::new(Codec::Pcm16, 1, 44_100, 44_100, vec![silence])])?;
//! assert_eq!(std::io::copy(&mut pack::bytes(&bank)?, &mut std::io::sink())?, 128 + 88_224);
//! # Ok::<(), fsbplay_engine::Error>(())
//! ```

use std::io::Read;

use crate::base::error::{Error, InvalidKind, Result};
use crate::format::container::Container;
use crate::format::fsb::file::FsbFile;
use crate::format::fsb::write::replace::blank_file;
use crate::format::fsb::write::{self, BankEdit};
use crate::format::info::Audio;
use crate::format::joined::SourceReader;
use crate::sound::bank::{Bank, Origin};

pub use crate::format::fsb::write::track::{MAX_NAME_BYTES, NewTrack};

/// An FSB4 of these tracks, each padded to 32 bytes with the padding counted in its length, so that
/// FMOD and every other reader find them in the same places.
///
/// # Errors
/// If a track's streams do not fit its fields, or a track or the bank is past a limit of FSB.
pub fn bank(tracks: Vec<NewTrack>) -> Result<Bank> {
    let blank = blank_file(tracks.len())?;
    with_tracks(&blank, tracks.into_iter().enumerate())
}

/// A copy of `bank` with `new` in place of one track, whose volume, pan, priority and other
/// settings it takes. The other tracks keep their entries and their data, which are read from
/// `bank` on demand. The file keeps its version, flags and encryption.
///
/// If later tracks are duplicates of the old one, the first of them becomes its data's owner.
///
/// # Errors
/// As [`bank`] and [`replaceable`]. Also if the bank has basic headers, and `new` differs from the
/// other tracks in a field that they share.
pub fn replace(bank: &Bank, track: usize, new: NewTrack) -> Result<Bank> {
    replaceable(bank, track)?;
    with_tracks(fsb_of(bank)?, [(track, new)])
}

/// The shape of a track and the length of its data in bytes, if it can be replaced.
///
/// # Errors
/// If there is no such track, or it is not in a whole FSB4 or FSB3 bank.
pub fn replaceable(bank: &Bank, track: usize) -> Result<(Audio, u64)> {
    let (file, info) = (fsb_of(bank)?, bank.info(track)?);
    let own = file.bank_of(track);
    own.require_rewritable()?;
    let audio = info.audio.expect("every entry of a whole bank has been read");
    Ok((audio, own.data(track).len()))
}

/// The whole file of an FSB4 or FSB3 bank.
///
/// # Errors
/// If the bank is in another format.
pub fn bytes(bank: &Bank) -> Result<impl Read + use<>> {
    Ok(SourceReader(fsb_of(bank)?.stored.clone()))
}

fn with_tracks(old: &FsbFile, tracks: impl IntoIterator<Item = (usize, NewTrack)>) -> Result<Bank> {
    let mut edits = Vec::from_iter(old.banks.iter().map(BankEdit::of));
    for (track, new) in tracks {
        let owner = edits.partition_point(|edit| edit.original.tracks().end <= track);
        edits[owner].replace(track, new)?;
    }
    let new = FsbFile::open(write::file(old, &edits)?, old.key.as_deref())?;
    if new.len() != old.len() {
        let problem = "changing one of its banks would hide those that follow";
        return Err(Error::invalid(InvalidKind::Output, problem));
    }
    Ok(Bank::new(Box::new(new), Origin::default()))
}

fn fsb_of(bank: &Bank) -> Result<&FsbFile> {
    bank.container().ok_or_else(|| {
        let format = bank.format();
        Error::unsupported(format!("only FSB4 and FSB3 banks can be written, and this is {format}"))
    })
}
