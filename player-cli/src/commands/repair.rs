//! `fsbplay repair`: writes the engine's mended bank, and lists what changed and what is left.

use std::io::{self, Read, Write};
use std::process::ExitCode;

use fsbplay_engine::check::{Level, Repair};
use fsbplay_engine::export::PendingFile;
use fsbplay_engine::{Bank, Warning};

use crate::args::check::RepairArgs;
use crate::base::failure::{About, Outcome, shown, warn};
use crate::base::findings::write_findings;
use crate::base::{signals, stdio};

const BLOCK_BYTES: usize = 1 << 20;

pub fn run(args: &RepairArgs) -> Outcome {
    let bank = args.open.bank(&args.file)?;
    let mut repair = Repair::streamed(&bank, args.profile.get()).about(&args.file)?;
    let mut file = args.open.create(&args.output, [&args.file])?;
    copy(&mut repair.bytes, &mut file, args)?;
    file.commit().about(&args.output)?;
    warn_of_other_bytes(&bank, args);
    stdio::print_report(stdio::is_stdout(&args.output), |out| {
        write_summary(out, args, bank.offset(), &repair)
    })?;
    let has_error = repair.remaining.iter().any(|finding| finding.level == Level::Error);
    Ok(ExitCode::from(u8::from(has_error)))
}

/// Unlike `io::copy`, it names the file that failed, and stops at a signal.
fn copy(mended: &mut impl Read, file: &mut PendingFile, args: &RepairArgs) -> Outcome<()> {
    let mut block = vec![0; BLOCK_BYTES];
    loop {
        signals::check()?;
        match mended.read(&mut block).about(&args.file)? {
            0 => return Ok(()),
            count => file.append(&block[..count]).about(&args.output)?,
        }
    }
}

/// Warns about the bytes before and after the bank.
fn warn_of_other_bytes(bank: &Bank, args: &RepairArgs) {
    let (skipped, output) = (bank.offset(), shown(&args.output));
    if skipped > 0 {
        let loss =
            format!("{output} begins with the bank, and lacks the {skipped} bytes before it");
        warn(&args.file, loss);
    }
    for warning in bank.warnings() {
        if let Warning::TrailingBytes { bytes, .. } = warning {
            let kept =
                format!("{bytes} bytes behind the bank are no bank, and were copied as they are");
            warn(&args.file, kept);
        }
    }
}

fn write_summary<B>(
    out: &mut dyn Write,
    args: &RepairArgs,
    offset: u64,
    repair: &Repair<B>,
) -> io::Result<()> {
    let (input, output, profile) = (shown(&args.file), shown(&args.output), repair.profile);
    if repair.changes.is_empty() {
        let part = if offset > 0 { format!(" from byte {offset} on") } else { String::new() };
        writeln!(
            out,
            "{input}: nothing that repair can mend (profile {profile}); \
             {output} is an exact copy{part}"
        )?;
    } else {
        writeln!(out, "{input}: mended as {output} (profile {profile})")?;
    }
    for change in &repair.changes {
        let place = change.track.map(|track| format!(" track {track}:")).unwrap_or_default();
        writeln!(out, "  mended [{}]{place} {}", change.rule, change.description)?;
    }
    // Findings are sorted by level, highest first.
    let faults = repair.remaining.partition_point(|finding| finding.level > Level::Note);
    if faults > 0 {
        writeln!(out, "What it could not mend:")?;
    }
    write_findings(out, &repair.remaining[..faults])
}
