//! `-` on the command line: standard input for a bank, and standard output for an output.

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use fsbplay_engine::export::PendingFile;
use fsbplay_engine::{Bank, Error, OpenOptions};
use tempfile::SpooledTempFile;

/// Standard input's name as a file.
pub const STDIN: &str = "/dev/stdin";

/// A longer input goes to a temporary file.
const MEMORY_BYTES: usize = 32 << 20;
const MAX_INPUT_GIB: u64 = 8;
/// Enough to tell what is no bank.
const HEAD_BYTES: u64 = 4096;

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether a bank of this name is read from standard input.
pub fn is_stdin(path: &Path) -> bool {
    is_dash(path) || path == Path::new(STDIN)
}

/// Whether an output of this name goes to standard output, so that no message may.
pub fn is_stdout(path: &Path) -> bool {
    is_dash(path) || PendingFile::is_stdout(path)
}

/// Opens the bank at `offset` of standard input. A bank is read out of order, so it is copied first.
pub fn open_stdin(options: OpenOptions, offset: u64) -> fsbplay_engine::Result<Bank> {
    if io::stdin().is_terminal() {
        return Err(io::Error::other("standard input is a terminal: pipe a bank into it").into());
    }
    let mut input = io::stdin().lock().take((MAX_INPUT_GIB << 30) + 1);
    let (mut copy, mut head) = (SpooledTempFile::new(MEMORY_BYTES), Vec::new());
    io::copy(&mut input.by_ref().take(offset), &mut copy)?;
    input.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    copy.write_all(&head)?;
    // What is no bank may have no end.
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
