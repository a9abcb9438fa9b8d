//! `-` on the command line: standard input for a bank, and standard output for an output.

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use fsbplay_engine::export::PendingFile;
use fsbplay_engine::{Bank, Error, OpenOptions};
use tempfile::SpooledTempFile;

use crate::base::failure::Outcome;

/// Standard input's name as a file.
pub const STDIN: &str = "/dev/stdin";

/// A longer input goes to a temporary file.
const MEMORY_BYTES: usize = 32 << 20;
const MAX_INPUT_GIB: u64 = 8;
/// Enough to recognise a bank's header.
const HEAD_BYTES: u64 = 4096;

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether a bank of this name is read from standard input.
pub fn is_stdin(path: &Path) -> bool {
    is_dash(path) || path == Path::new(STDIN)
}

/// Whether an output of this name goes to stdout. If so, messages must not.
pub fn is_stdout(path: &Path) -> bool {
    is_dash(path) || PendingFile::is_stdout(path)
}

/// Opens the bank at `offset` of stdin. A bank is read out of order, so it is copied first.
pub fn open_stdin(options: OpenOptions, offset: u64) -> fsbplay_engine::Result<Bank> {
    if io::stdin().is_terminal() {
        return Err(io::Error::other("standard input is a terminal: pipe a bank into it").into());
    }
    let mut input = io::stdin().lock().take((MAX_INPUT_GIB << 30) + 1);
    let (mut copy, mut head) = (SpooledTempFile::new(MEMORY_BYTES), Vec::new());
    io::copy(&mut input.by_ref().take(offset), &mut copy)?;
    input.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    copy.write_all(&head)?;
    // Input that is not a bank may be endless, so it is refused before the rest is read.
    if head.len() as u64 == HEAD_BYTES
        && let Err(refusal @ (Error::NotABank { .. } | Error::NeedsKey)) = options.open_bytes(head)
    {
        return Err(refusal);
    }
    io::copy(&mut input, &mut copy)?;
    if input.limit() == 0 {
        let problem = format!("standard input is over {MAX_INPUT_GIB} GiB: name the file instead");
        return Err(io::Error::other(problem).into());
    }
    options.offset(offset).open_reader(copy)
}

/// Prints a report: to stderr if `is_stdout_taken` by an output file. A closed pipe is no failure,
/// because the exit status must still give the verdict.
pub fn print_report(
    is_stdout_taken: bool,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Outcome<()> {
    if is_stdout_taken {
        write(&mut io::BufWriter::new(io::stderr().lock())).ok();
        return Ok(());
    }
    let mut out = io::BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(cause.into()),
        _ => Ok(()),
    }
}
