//! The names that a `.mus` file beside the bank gives its stems.

use fsbplay_engine::Printable;

use crate::base::failure::shown;
use crate::plan::Plan;

impl Plan {
    /// A label for each stem, safe to print. It is empty where the file gives none.
    ///
    /// # Errors
    /// A warning, if the file is there and cannot be read.
    pub fn stem_labels(&self) -> Result<Vec<String>, String> {
        let Some((path, settings)) = self.bank.music_settings() else { return Ok(Vec::new()) };
        let settings =
            settings.map_err(|error| format!("{} cannot be read: {error}", shown(&path)))?;
        let labels = settings.stem_labels(&self.bank, &self.stems);
        Ok(labels.iter().map(|label| Printable(label).to_string()).collect())
    }
}
