//! The options that every command has for opening a bank, and the creation of output files.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, ValueHint};
use fsbplay_engine::export::PendingFile;
use fsbplay_engine::{Bank, Error, MpegDecoder, OpenOptions};

use crate::args::values::parse_bytes;
use crate::base::builder::SetSome;
use crate::base::failure::{About, Failure, Outcome};
use crate::base::{signals, stdio};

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

    /// The MPEG decoder: auto uses minimp3 only for Layer II and rates under 32 kHz
    #[arg(long, value_name = "NAME", value_enum, default_value_t)]
    decoder: DecoderName,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum DecoderName {
    #[default]
    Auto,
    Minimp3,
}

/// Opens banks as the options say.
pub struct Opener {
    options: OpenOptions,
    offset: u64,
}

impl Opener {
    /// A watched file is not kept open, so that a builder on Windows can replace it.
    pub fn watching(mut self, is_watched: bool) -> Self {
        if is_watched {
            self.options = self.options.reopen_for_each_read();
        }
        self
    }

    /// Refuses loose audio files.
    pub fn banks_only(&self) -> Self {
        Self { options: self.options.clone().banks_only(), ..*self }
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
    pub fn opener(&self) -> Outcome<Opener> {
        let key = match &self.key_file {
            Some(path) => Some(read_key(path)?),
            None => self.key.clone().map(OsString::into_encoded_bytes),
        };
        let decoder = match self.decoder {
            DecoderName::Auto => MpegDecoder::Auto,
            DecoderName::Minimp3 => MpegDecoder::Minimp3,
        };
        let options = OpenOptions::new()
            .decoder(decoder)
            .set_some(OpenOptions::key, key)
            .set_some(OpenOptions::root, self.root.as_ref());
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

    /// Creates an output file, unless it is one of `inputs` or the key file. `-` is stdout.
    ///
    /// After this, signals are deferred to [`signals::check`], so that the file can be removed.
    pub fn create<'a>(
        &self,
        path: &Path,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Outcome<PendingFile> {
        let named = |input: &'a PathBuf| {
            if stdio::is_dash(input) { Path::new(stdio::STDIN) } else { input }
        };
        let mut inputs = Vec::from_iter(inputs.into_iter().map(named));
        inputs.extend(self.key_file.as_deref());
        // With `-o - >>bank.fsb`, stdout is an input. Under that name it is refused below.
        let path =
            match inputs.iter().find(|input| input.is_file() && PendingFile::is_stdout(input)) {
                _ if !stdio::is_dash(path) => path,
                Some(input) => input,
                None => return PendingFile::stdout().about(path),
            };
        // A pipe leaves nothing to remove, and may block for ever.
        if fs::metadata(path).map_or(true, |old| old.is_file()) {
            signals::catch();
        }
        PendingFile::create(path, &inputs).about(path)
    }
}

/// Reads a key file. From text it strips the byte order mark and the final white space.
fn read_key(path: &Path) -> Outcome<Vec<u8>> {
    let mut key = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_KEY_BYTES + 1).read_to_end(&mut key))
        .about(path)?;
    if key.len() as u64 > MAX_KEY_BYTES {
        let problem = format!("not a key: it is over {MAX_KEY_BYTES} bytes long");
        return Err(Failure::about(path, problem));
    }
    let text =
        str::from_utf8(&key).map(|text| text.trim_start_matches('\u{feff}').trim_ascii_end());
    match text {
        Ok("") => Err(Failure::about(path, "the key file is empty")),
        Ok(text) if !text.contains(char::is_control) => Ok(text.into()),
        _ => Ok(key),
    }
}
