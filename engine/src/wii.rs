//! Features of Wii files: an archive's tables, and a sequence's labels and notes.
//!
//! These functions may read the disk. Any thread but the audio thread may call them.

pub use crate::format::wii::listing::{
    ArchiveInfo, BankInfo, External, FileInfo, GroupInfo, Limits, PlayerInfo, SoundInfo, Spatial,
};
pub use crate::format::wii::rseq::labels::Label;
pub use crate::format::wii::symbols::Item;

use crate::base::error::{Error, InvalidKind, Result};
use crate::base::text::Printable;
use crate::base::warning::Warning;
use crate::format::info::TrackKind;
use crate::format::wii::WiiFile;
use crate::sequence;
use crate::sound::bank::Bank;
use crate::sound::handle::Sound;

impl Bank {
    /// The banks, players, files and groups of a Wii archive.
    pub fn archive(&self) -> Option<ArchiveInfo> {
        self.container::<WiiFile>()?.archive()
    }

    /// The labels of the file that holds a sequence, in the order of their offsets. Other tracks
    /// have none.
    ///
    /// # Errors
    ///
    /// There is no such track, or its sequence or its labels cannot be read.
    pub fn labels(&self, track: usize) -> Result<Vec<Label>> {
        match self.info(track)?.kind {
            TrackKind::Sequence => wii_file(self)?.score(track)?.commands.labels(),
            _ => Ok(Vec::new()),
        }
    }

    /// The label with exactly this name, or else the only one with it in any case.
    ///
    /// # Errors
    ///
    /// Those of [`labels`](Self::labels).
    pub fn find_label(&self, track: usize, name: &str) -> Result<Option<Label>> {
        let (mut labels, lower) = (self.labels(track)?, name.to_lowercase());
        labels.retain(|label| label.name.to_lowercase() == lower);
        let is_only = labels.len() == 1;
        Ok(labels.into_iter().find(|label| is_only || label.name == name))
    }

    /// A sequence that starts at the label [`name`](Self::find_label), with the track's
    /// instruments.
    ///
    /// # Errors
    ///
    /// There is no such label, or the track does not open as a [`sound`](Self::sound). A loose
    /// sequence never does, as it has no instruments: [`midi_from_label`] gives its notes.
    pub fn sound_from_label(&self, track: usize, name: &str) -> Result<Sound> {
        let label = self.require_label(track, name)?;
        Sound::described(wii_file(self)?.describe_from(track, &label)?)
    }

    pub(crate) fn require_label(&self, track: usize, name: &str) -> Result<Label> {
        self.find_label(track, name)?.ok_or_else(|| {
            Error::invalid(
                InvalidKind::NoSuchLabel,
                format!("track {track} has no label named \"{}\"", Printable(name)),
            )
        })
    }
}

/// One pass of a sequence as a standard MIDI file: its notes, tempo, programs, volume, pan and
/// bend, at its own ticks. It needs no instruments, so it works on a loose sequence too.
/// [`Export`](crate::export::Export) also warns of what MIDI cannot hold.
///
/// ```no_run
/// let bank = fsbplay_engine::Bank::open("game.brsar")?;
/// let midi = fsbplay_engine::wii::midi(&bank, bank.find("SEQ_TITLE")?)?;
/// std::fs::write("title.mid", midi)?;
/// # Ok::<(), fsbplay_engine::Error>(())
/// ```
///
/// # Errors
///
/// There is no such track, the track is not a Wii sequence, its commands are broken, or they pass a
/// limit.
pub fn midi(bank: &Bank, track: usize) -> Result<Vec<u8>> {
    transcribe(bank, track, None).map(|(file, _)| file)
}

/// The same as [`midi`], from the label [`name`](Bank::find_label).
///
/// # Errors
///
/// There is no such label, the commands are broken, or they pass a limit.
pub fn midi_from_label(bank: &Bank, track: usize, name: &str) -> Result<Vec<u8>> {
    transcribe(bank, track, Some(&bank.require_label(track, name)?)).map(|(file, _)| file)
}

/// A MIDI file, and what it could not hold of the sequence.
pub(crate) fn transcribe(
    bank: &Bank,
    track: usize,
    label: Option<&Label>,
) -> Result<(Vec<u8>, Vec<Warning>)> {
    let name = bank.name(track)?;
    let score = wii_file(bank)?.score(track)?;
    match label {
        Some(label) => sequence::midi::midi(&score.starting_at(label)?, &label.name),
        None => sequence::midi::midi(&score, &name),
    }
}

/// Looks a name up in an archive's name tree, as a game does: it must match exactly. [`Bank::find`]
/// is more lenient, but finds only sounds.
///
/// # Errors
///
/// [`Error::Invalid`] if `bank` is not a Wii file. [`Error::Corrupt`] or [`Error::NoSuchIndex`] if
/// the tree is broken.
pub fn find(bank: &Bank, item: Item, name: &str) -> Result<Option<usize>> {
    wii_file(bank)?.as_archive().map_or(Ok(None), |archive| archive.find(item, name))
}

fn wii_file(bank: &Bank) -> Result<&WiiFile> {
    bank.container().ok_or_else(|| Error::invalid(InvalidKind::WrongKind, "this is not a Wii file"))
}
