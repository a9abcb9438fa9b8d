//! How a command ends, and what it says on stderr.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use fsbplay_engine::{Error, Printable};

/// A command's exit status, or why it stopped early.
pub type Outcome<T = ExitCode> = Result<T, Failure>;

/// Why a command stopped early.
#[derive(Debug)]
pub enum Failure {
    /// The work could not be done: status 1.
    Failed(String),
    /// The command line asks for something that makes no sense: status 2.
    Usage(String),
    /// A signal came, or the output pipe was closed. No message is printed.
    Cancelled,
}

impl Failure {
    /// A failure that concerns `file`.
    pub fn about(file: &Path, problem: impl Display) -> Self {
        Self::Failed(format!("{}: {problem}", shown(file)))
    }

    /// Prints the message, and returns the exit status.
    pub fn report(&self) -> ExitCode {
        let (message, status) = match self {
            Self::Failed(message) => (message, 1),
            Self::Usage(message) => (message, 2),
            Self::Cancelled => return ExitCode::SUCCESS,
        };
        say(message);
        ExitCode::from(status)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed(message) | Self::Usage(message) => f.write_str(message),
            Self::Cancelled => Ok(()),
        }
    }
}

/// For writes to stdout. Errors of any other file get its name from [`About`].
impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::Cancelled,
            _ => Self::Failed(format!("standard output: {cause}")),
        }
    }
}

/// Turns an engine error into a message: the file's name, the error, and any advice.
pub trait About<T> {
    /// The same result, with an error that names `file`.
    fn about(self, file: &Path) -> Outcome<T>;
}

impl<T, E: Into<Error>> About<T> for Result<T, E> {
    fn about(self, file: &Path) -> Outcome<T> {
        self.map_err(|error| match error.into() {
            Error::File { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe => {
                Failure::Cancelled
            }
            Error::File { path, cause, .. } if path == file => Failure::about(file, cause),
            error => Failure::about(file, format_args!("{error}{}", advice(&error))),
        })
    }
}

/// A suffix for the message of `error` that names the option to use, or else "".
pub fn advice(error: &Error) -> &'static str {
    match error {
        Error::NeedsKey => "; give it with --key or --key-file",
        Error::NoSuchName { .. } => "; `fsbplay info` lists them all",
        Error::Device { .. } => {
            "; `fsbplay devices` lists others, and -o FILE writes a WAV instead"
        }
        _ if error.needs_root() => " (--root DIR)",
        _ => "",
    }
}

/// A path that is safe to print.
pub fn shown(path: &Path) -> String {
    Printable(&path.to_string_lossy()).to_string()
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic when nobody reads it.
pub fn say(line: impl Display) {
    try_say(line).ok();
}

/// As [`say`], but fails on a closed pipe.
pub fn try_say(line: impl Display) -> Outcome<()> {
    match io::stderr().write_all(format!("{line}\n").as_bytes()) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Err(Failure::Cancelled),
        _ => Ok(()),
    }
}

/// Writes a warning about `file` to stderr.
pub fn warn(file: &Path, warning: impl Display) {
    say(format_args!("warning: {}: {warning}", shown(file)));
}
