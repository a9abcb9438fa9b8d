//! The options that every command has for opening a bank, and files made from it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use fsbplay_engine::export::PendingFile;
use fsbplay_engine::{Bank, Error, OpenOptions};

use crate::failure::{About, Failure, Outcome};
use crate::values::parse_bytes;
use crate::{signals, stdio};

const MAX_KEY_BYTES: u64 = 4096;

#[derive(Args, Clone)]
#[command(next_help_heading = "Opening")]
pub struct OpenArgs {
    /// The key of an encrypted bank
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with = "key_file")]
    key: Option<OsString>,

    /// Read the key from a file
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,

    /// The game's folder, which a Wii archive's external files must be inside
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    root: Option<PathBuf>,

    /// Where the bank begins inside a larger file
    #[arg(long, value_name = "BYTES", value_parser = parse_bytes)]
    offset: Option<u64>,
}

/// Opens banks as the options say.
pub struct Opener {
    options: OpenOptions,
    offset: u64,
}

impl Opener {
    /// A watched file is not kept open, so that a builder on Windows can replace it.
    pub fn watching(self, is_watched: bool) -> Self {
        if is_watched {
            Self { options: self.options.reopen_for_each_read(), ..self }
        } else {
            self
        }
    }

    /// `-` is standard input, which can be opened only once.
    pub fn open(&self, path: &Path) -> fsbplay_engine::Result<Bank> {
        let opened = match stdio::is_stdin(path) {
            true => stdio::open_stdin(self.options.clone(), self.offset),
            false => self.options.clone().offset(self.offset).open(path),
        };
        opened.map_err(|error| match error {
            Error::Truncated { start, available, .. }
                if start == self.offset && start > available =>
            {
                let problem = format!("--offset {start} is past the file's {available} bytes");
                io::Error::other(problem).into()
            }
            error => error,
        })
    }
}

impl OpenArgs {
    /// The key, from whichever option gave it.
    pub fn key(&self) -> Outcome<Option<Vec<u8>>> {
        match &self.key_file {
            Some(path) => read_key(path).map(Some),
            None => Ok(self.key.clone().map(OsString::into_encoded_bytes)),
        }
    }

    pub fn opener(&self) -> Outcome<Opener> {
        let mut options = OpenOptions::new();
        if let Some(key) = self.key()? {
            options = options.key(key);
        }
        if let Some(root) = &self.root {
            options = options.root(root);
        }
        Ok(Opener { options, offset: self.offset.unwrap_or(0) })
    }

    pub fn bank(&self, path: &Path) -> Outcome<Bank> {
        self.opener()?.open(path).about(path)
    }

    /// Every file that playing `bank` may read.
    pub fn inputs(&self, bank: &Bank) -> Vec<PathBuf> {
        let path = bank.path().unwrap_or(Path::new(stdio::STDIN));
        let own = [path.to_owned()].into_iter().chain(self.key_file.clone());
        let externals = bank.archive().into_iter().flat_map(|archive| {
            let files = archive.files.into_iter().map(|file| file.external);
            files.chain(archive.groups.into_iter().map(|group| group.external))
        });
        own.chain(externals.filter_map(|external| external?.found)).collect()
    }

    /// Begins an output file that is none of `inputs`, nor the key file. `-` is standard output.
    ///
    /// From here on a signal waits for [`signals::check`], so that the file can be removed.
    pub fn create(&self, path: &Path, inputs: &[&Path]) -> Outcome<PendingFile> {
        // Only a file can also be an input, as in `-o - >>bank.fsb`.
        let path = match Path::new("/dev/stdout") {
            _ if !stdio::is_dash(path) => path,
            stdout if stdout.is_file() => stdout,
            _ => return PendingFile::stdout().about(path),
        };
        // A pipe leaves nothing to remove, and may block for ever.
        if fs::metadata(path).map_or(true, |old| old.is_file()) {
            signals::catch();
        }
        let named = |&input| if stdio::is_dash(input) { Path::new(stdio::STDIN) } else { input };
        let inputs: Vec<_> = inputs.iter().map(named).chain(self.key_file.as_deref()).collect();
        PendingFile::create(path, &inputs).about(path)
    }
}

/// The index of the track that `-t` means: digits are an index, and anything else a name.
pub fn track_index(bank: &Bank, track: &str) -> fsbplay_engine::Result<usize> {
    if track.is_empty() || !track.bytes().all(|byte| byte.is_ascii_digit()) {
        return bank.find(track);
    }
    let index = track.parse().unwrap_or(usize::MAX);
    bank.name(index).map(|_| index)
}

/// What to give `-t` for a track: its name if that will do, since a rebuild may move it.
pub fn track_pick(bank: &Bank, index: usize) -> String {
    let is_its_own = |name: &String| track_index(bank, name).is_ok_and(|found| found == index);
    bank.name(index).ok().filter(is_its_own).unwrap_or_else(|| index.to_string())
}

/// The tracks that `-t` picks, in the bank's order and once each, or else all.
pub fn picked_tracks(bank: &Bank, picks: &[String]) -> fsbplay_engine::Result<Vec<usize>> {
    if picks.is_empty() {
        return Ok((0..bank.len()).collect());
    }
    let picked: Result<BTreeSet<_>, _> = picks.iter().map(|pick| track_index(bank, pick)).collect();
    Ok(picked?.into_iter().collect())
}

/// A text file's key is without the byte order mark, spaces and line ends that editors add.
fn read_key(path: &Path) -> Outcome<Vec<u8>> {
    let mut key = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_KEY_BYTES + 1).read_to_end(&mut key))
        .about(path)?;
    if key.len() as u64 > MAX_KEY_BYTES {
        return Err(Failure::about(
            path,
            format!("not a key: it is over {MAX_KEY_BYTES} bytes long"),
        ));
    }
    let text =
        str::from_utf8(&key).map(|text| text.trim_start_matches('\u{feff}').trim_ascii_end());
    match text {
        Ok("") => Err(Failure::about(path, "the key file is empty")),
        Ok(text) if !text.contains(char::is_control) => Ok(text.into()),
        _ => Ok(key),
    }
}
