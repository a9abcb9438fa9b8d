//! What only Wii files have: an archive's tables, and a sequence's notes as MIDI.

pub use crate::format::wii::Item;
pub use crate::format::wii::listing::{
    ArchiveInfo, BankInfo, External, FileInfo, GroupInfo, Limits, PlayerInfo, SoundInfo, Spatial,
};

use crate::control::Contents;
use crate::format::wii::WiiFile;
use crate::{Bank, Error, Result, sequence};

/// One pass of a sequence as a standard MIDI file: its notes, tempo, programs, volume, pan and bend,
/// at its own ticks. It needs no instruments, so it works on a loose sequence too.
///
/// ```no_run
/// let bank = fsbplay_engine::Bank::open("game.brsar")?;
/// let midi = fsbplay_engine::wii::midi(&bank, bank.find("SEQ_TITLE")?)?;
/// std::fs::write("title.mid", midi)?;
/// # Ok::<(), fsbplay_engine::Error>(())
/// ```
pub fn midi(bank: &Bank, track: usize) -> Result<Vec<u8>> {
    let name = bank.name(track)?;
    sequence::midi(&wii_file(bank)?.score(track)?, &name)
}

/// Looks a name up in an archive's own tree, as a game does: it must match exactly.
/// [`Bank::find`] is more forgiving, and for sounds only.
pub fn find(bank: &Bank, item: Item, name: &str) -> Result<Option<usize>> {
    wii_file(bank)?.as_archive().map_or(Ok(None), |archive| archive.find(item, name))
}

fn wii_file(bank: &Bank) -> Result<&WiiFile> {
    match bank.contents() {
        Contents::Wii(file) => Ok(file),
        Contents::Fsb(_) => Err(Error::invalid("this is an FSB bank, not a Wii file")),
    }
}
