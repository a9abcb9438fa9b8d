//! The names that a `.mus` file beside the bank gives its stems.

use fsbplay_engine::{MusicSettings, Printable, Stem};

use crate::base::failure::shown;
use crate::plan::Plan;

impl Plan {
    /// A label for each stem, safe to print. It is empty where the file gives none.
    ///
    /// # Errors
    /// A warning, if the file is there and cannot be read.
    pub fn stem_labels(&self) -> Result<Vec<String>, String> {
        let Some(path) = self.bank.path().and_then(MusicSettings::path_beside) else {
            return Ok(Vec::new());
        };
        let settings = MusicSettings::open(&path)
            .map_err(|error| format!("{} cannot be read: {error}", shown(&path)))?;
        let label = |stem: &Stem| Some(settings.stems.get(self.pair_in_bank(stem)?)?.label());
        Ok(self
            .stems
            .iter()
            .map(|it| Printable(&label(it).unwrap_or_default()).to_string())
            .collect())
    }

    /// The number of the pair of channels that holds `stem`, counted through the bank's tracks.
    fn pair_in_bank(&self, stem: &Stem) -> Option<usize> {
        let channels = |track| Some(self.bank.info(track).ok()?.audio?.channels);
        let earlier_pairs: Option<usize> =
            (0..stem.track).map(|it| Some(channels(it)?.div_ceil(2))).sum();
        let first_of_track = self.stems.iter().find(|it| it.track == stem.track)?.channels[0];
        (stem.channels.len() <= 2)
            .then_some(earlier_pairs? + stem.channels[0].checked_sub(first_of_track)? / 2)
    }
}
