//! `fsbplay repair`: writes the engine's mended bank, and lists what changed and what is left.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use fsbplay_engine::check::{self, Level, Repair};

use crate::check::{ProfileArg, print, write_findings};
use crate::failure::{About, Outcome, shown};
use crate::open::OpenArgs;
use crate::signals;

#[derive(Args)]
#[command(after_help = "\
Exit status: 0 no error is left; 1 an error is left, and what could be mended was written.

Example:
  fsbplay repair song.fsb -o mended.fsb --profile lbp")]
pub struct RepairArgs {
    /// The bank, which is never changed
    file: PathBuf,

    /// Where to write the mended bank
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    profile: ProfileArg,

    #[command(flatten)]
    open: OpenArgs,
}

pub fn run(args: &RepairArgs) -> Outcome {
    let bank = args.open.bank(&args.file)?;
    let repair = check::repair(&bank, args.profile.get()).about(&args.file)?;
    let mut file = args.open.create(&args.output, &[&args.file])?;
    file.write_all(&repair.bytes).about(&args.output)?;
    signals::check()?;
    file.commit().about(&args.output)?;
    print(|out| write_account(out, args, &repair))?;
    let has_error = repair.remaining.iter().any(|finding| finding.level == Level::Error);
    Ok(ExitCode::from(u8::from(has_error)))
}

fn write_account(out: &mut dyn Write, args: &RepairArgs, repair: &Repair) -> io::Result<()> {
    let (input, output, profile) = (shown(&args.file), shown(&args.output), repair.profile);
    if repair.changes.is_empty() {
        writeln!(
            out,
            "{input}: nothing that repair can mend (profile {profile}); {output} is an exact copy"
        )?;
    } else {
        writeln!(out, "{input}: mended as {output} (profile {profile})")?;
    }
    for change in &repair.changes {
        let place = change.track.map(|track| format!(" track {track}:")).unwrap_or_default();
        writeln!(out, "  mended [{}]{place} {}", change.rule, change.description)?;
    }
    // The gravest come first.
    let faults = repair.remaining.partition_point(|finding| finding.level > Level::Note);
    if faults > 0 {
        writeln!(out, "What it could not mend:")?;
    }
    write_findings(out, &repair.remaining[..faults])
}
