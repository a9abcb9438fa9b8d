//! The names that a `.mus` file gives a sound's stems.

use crate::control::stems::Stem;
use crate::format::mus::MusicSettings;
use crate::sound::bank::Bank;

impl MusicSettings {
    /// The [label](crate::StemSettings::label) of each of `stems`, which are those of one sound of
    /// `bank`. It is empty where the file gives none.
    pub fn stem_labels(&self, bank: &Bank, stems: &[Stem]) -> Vec<String> {
        let label = |stem| Some(self.stems.get(pair_in_bank(bank, stems, stem)?)?.label());
        stems.iter().map(|stem| label(stem).unwrap_or_default()).collect()
    }
}

/// The number of the pair of channels that holds `stem`, counted through the bank's tracks.
fn pair_in_bank(bank: &Bank, stems: &[Stem], stem: &Stem) -> Option<usize> {
    let channels = |track| Some(bank.info(track).ok()?.audio?.channels);
    let earlier_pairs: Option<usize> =
        (0..stem.track).map(|it| Some(channels(it)?.div_ceil(2))).sum();
    let first_of_track = stems.iter().find(|it| it.track == stem.track)?.channels[0];
    (stem.channels.len() <= 2)
        .then_some(earlier_pairs? + stem.channels[0].checked_sub(first_of_track)? / 2)
}
