//! LittleBigPlanet's music settings: the `.mus` text file that goes with a bank.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::base::error::{Error, Result};
use crate::base::host_files::HostFiles;
use crate::base::source::Source;
use crate::base::text::Printable;

const MAGIC: &str = "MUSt";
/// A file with eight stems has under 2 KiB.
const MAX_BYTES: u64 = 64 << 10;
const MAX_STEMS: usize = 8;
const STEM_TAG_PREFIX: &str = "MUSIC_STEM_";

/// What a `.mus` file says of a song. None of it changes what the engine renders.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MusicSettings {
    /// The game's gain on the whole song.
    pub master_volume: f32,
    /// The key of the song's title in the game's translations.
    pub title_tag: String,
    /// Whether the song plays once, and does not loop.
    pub is_sting: bool,
    /// The number of stems that the file states.
    pub stereo_pairs: usize,
    /// The stems that it describes, in the bank's order.
    pub stems: Vec<StemSettings>,
}

/// What a `.mus` file says of one stem.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct StemSettings {
    /// The key of its name in the game's translations, such as `MUSIC_STEM_BASS`.
    pub tag: String,
    /// The game's slider that sets its gain.
    pub slider: usize,
}

impl StemSettings {
    /// Its name to show, such as `bass`. It is text from the file: print it as [`Printable`].
    pub fn label(&self) -> String {
        let name = self.tag.strip_prefix(STEM_TAG_PREFIX).unwrap_or(&self.tag);
        name.replace('_', " ").to_lowercase()
    }
}

impl MusicSettings {
    /// The `.mus` file that lies beside the bank at `bank_path`, if there is one.
    pub fn path_beside(bank_path: &Path) -> Option<PathBuf> {
        candidates_beside(bank_path).find(|path| path.is_file())
    }

    /// Finds and reads the file beside a bank, among `host_files` or else on the disk.
    pub(crate) fn read_beside(
        bank_path: &Path,
        host_files: Option<&HostFiles>,
    ) -> Option<(PathBuf, Result<Self>)> {
        let Some(files) = host_files else {
            return Self::path_beside(bank_path).map(|path| (path.clone(), Self::open(path)));
        };
        candidates_beside(bank_path).find_map(|path| match files.open(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            opened => Some((path.clone(), Self::read(&path, opened))),
        })
    }

    /// Reads a file.
    ///
    /// # Errors
    /// [`Error::File`] if it cannot be read, [`Error::Limit`] above 64 KiB, and as
    /// [`parse`](Self::parse).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), Source::file(path.as_ref()))
    }

    fn read(path: &Path, opened: io::Result<Source>) -> Result<Self> {
        let failed = |cause: io::Error| Error::file(path, cause);
        let source = opened.map_err(failed)?;
        let value = source.len();
        if value > MAX_BYTES {
            return Err(Error::Limit {
                what: "its size in bytes".into(),
                value,
                min: 0,
                max: MAX_BYTES,
            });
        }
        Self::parse(&String::from_utf8_lossy(&source.read_up_to(0..value).map_err(failed)?))
    }

    /// Reads the text of a file. Any line ends, spacing and letter case are taken, and unknown keys
    /// are passed over.
    ///
    /// # Errors
    /// [`Error::Corrupt`], which names the line.
    pub fn parse(text: &str) -> Result<Self> {
        let sections = sections(text)?;
        let (song, stems) = (&sections[0], &sections[1..]);
        let count = |it: &str| number(it).filter(|&count: &usize| count <= MAX_STEMS);
        let stereo_pairs = song.get("StereoPairs", "a whole number up to 8", count)?;
        song.get("IsCopyrighted", BOOLEAN, boolean)?;
        Ok(Self {
            master_volume: song.get("MasterVolume", NUMBER, finite)?.unwrap_or(1.0),
            title_tag: song.get("TrackTranslatedTag", STRING, string)?.unwrap_or_default(),
            is_sting: song.get("IsSting", BOOLEAN, boolean)?.unwrap_or(false),
            stereo_pairs: stereo_pairs.ok_or_else(|| {
                Error::corrupt("the file", "it has no StereoPairs before the stems")
            })?,
            stems: stems
                .iter()
                .enumerate()
                .map(|(index, it)| stem(index, it))
                .collect::<Result<_>>()?,
        })
    }
}

/// Where the settings of the bank at `bank_path` may be.
fn candidates_beside(bank_path: &Path) -> impl Iterator<Item = PathBuf> {
    // Some games name the bank itself `.mus`.
    let is_bank = bank_path.extension().is_some_and(|it| it.eq_ignore_ascii_case("mus"));
    ["mus", "MUS"].into_iter().filter(move |_| !is_bank).map(|it| bank_path.with_extension(it))
}

fn stem(index: usize, section: &Section) -> Result<StemSettings> {
    // What the game does with these is not known, so only their form is checked.
    for key in ["Fade", "FadeIn", "FadeOut", "ForwardSend", "RearSend"] {
        section.get(key, NUMBER, finite)?;
    }
    section.get("Trigger", BOOLEAN, boolean)?;
    let slider = |it: &str| number(it).filter(|&slider: &usize| slider < MAX_STEMS);
    Ok(StemSettings {
        tag: section.get("MusicStemTranslatedTag", STRING, string)?.unwrap_or_default(),
        slider: section.get("SliderIndex", "a whole number up to 7", slider)?.unwrap_or(index),
    })
}

/// The song's settings or one stem's: for each key in lower case, its lines' numbers and values.
#[derive(Default)]
struct Section<'a>(HashMap<String, Vec<(usize, &'a str)>>);

impl Section<'_> {
    /// The value of `key`, which `parse` reads and `expected` describes.
    fn get<T>(
        &self,
        key: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some([(line, value), repeats @ ..]) =
            self.0.get(&key.to_lowercase()).map(Vec::as_slice)
        else {
            return Ok(None);
        };
        if let Some((repeat, _)) = repeats.iter().find(|(_, other)| other != value) {
            return Err(broken(*repeat, format!("{key} has another value on line {line}")));
        }
        let problem = || format!("{key} is `{}`, and should be {expected}", Printable(value));
        parse(value).map(Some).ok_or_else(|| broken(*line, problem()))
    }
}

/// The song's section, and then each stem's.
fn sections(text: &str) -> Result<Vec<Section<'_>>> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').split(line_end).map(str::trim));
    let mut lines = lines.filter(|(_, line)| !line.is_empty());
    let (number_of_first, first) = lines.next().unwrap_or((1, ""));
    if !first.eq_ignore_ascii_case(MAGIC) {
        return Err(broken(number_of_first, format!("it should be `{MAGIC}`, in UTF-8 text")));
    }
    let mut sections = vec![Section::default()];
    for (line, mut text) in lines {
        if let Some((index, rest)) = text.strip_prefix('[').and_then(|it| it.split_once(']')) {
            let next = sections.len() - 1;
            if number(index.trim()) != Some(next) {
                let problem = format!("stem [{}] should be [{next}]", Printable(index));
                return Err(broken(line, problem));
            }
            sections.push(Section::default());
            text = rest.trim();
        }
        let (key, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let current = sections.len() - 1;
        sections[current].0.entry(key.to_lowercase()).or_default().push((line, value.trim()));
    }
    Ok(sections)
}

fn broken(line: usize, problem: String) -> Error {
    Error::corrupt(format!("line {line}"), problem)
}

const NUMBER: &str = "a number such as 0.5";
const BOOLEAN: &str = "true or false";
const STRING: &str = "text in straight double quotes";

fn number<T: FromStr>(value: &str) -> Option<T> {
    value.parse().ok()
}

fn finite(value: &str) -> Option<f32> {
    number(value).filter(|it: &f32| it.is_finite())
}

fn boolean(value: &str) -> Option<bool> {
    value.to_lowercase().parse().ok()
}

fn string(value: &str) -> Option<String> {
    Some(value.strip_prefix('"')?.strip_suffix('"')?.into())
}
