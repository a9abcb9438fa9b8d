//! Writes LittleBigPlanet's settings for a song, as its community's notes describe them.

use std::path::Path;

use crate::built::BuiltSound;

/// The game's names for stems, each with words that a source's name may have for it.
const STEM_TAGS: [(&str, &[&str]); 4] = [
    ("MUSIC_STEM_MELODY", &["melody", "lead", "tune", "vocal"]),
    ("MUSIC_STEM_RHYTHM", &["rhythm", "chord"]),
    ("MUSIC_STEM_DRUMS", &["drum", "perc"]),
    ("MUSIC_STEM_BASS", &["bass"]),
];

impl BuiltSound {
    /// The text of the `.mus` file that goes beside the bank. `title` is the key of the song's
    /// title in the game's translations. The format cannot hold its quotes and control characters,
    /// so they become underscores.
    pub fn mus(&self, title: &str) -> String {
        let title = title.replace(|c: char| c == '"' || c == '\\' || c.is_control(), "_");
        let mut text = format!(
            "MUSt\nMasterVolume\t1\nTrackTranslatedTag\t\"{title}\"\nIsCopyrighted\tfalse\n"
        );
        if self.timeline.loop_points.is_none() {
            text += "IsSting\ttrue\n";
        }
        text += &format!("StereoPairs\t{}\n", self.stem_count());
        for stem in 0..self.stem_count() {
            let tag = self.stems.get(stem).and_then(|path| tag(path)).unwrap_or(STEM_TAGS[0].0);
            text += &format!(
                "\t[{stem}]\t\n\t\tMusicStemTranslatedTag\t\"{tag}\"\n\t\tSliderIndex\t{stem}\n\
                 \t\tFade\t1\n\t\tFadeIn\t1\n\t\tFadeOut\t1\n\
                 \t\tForwardSend\t1\n\t\tRearSend\t0\n\t\tTrigger\tfalse\n"
            );
        }
        text
    }
}

/// The tag of the last telling word in the file's name, since editors put the song's title first.
fn tag(source: &Path) -> Option<&'static str> {
    let name = source.file_stem()?.to_string_lossy().to_lowercase();
    let words = STEM_TAGS.iter().flat_map(|(tag, words)| words.iter().map(move |word| (word, tag)));
    words.filter_map(|(word, tag)| Some((name.rfind(word)?, *tag))).max().map(|(_, tag)| tag)
}
