//! `fsbplay export`: writes each bank's tracks to its folder, or one file to stdout.

mod causes;
mod folders;
mod report;
mod threads;

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;

use fsbplay_engine::export::Export;
use fsbplay_engine::{Bank, counted};

use self::folders::Folders;
use self::report::ExportReport;
use crate::args::export::ExportArgs;
use crate::args::files;
use crate::args::tracks::{Pick, picks};
use crate::base::failure::{About, Failure, Outcome, warn};
use crate::base::progress::DelayedBar;
use crate::base::{signals, stdio};

/// The bar's resolution.
const STEPS: u64 = 1_000_000;

pub fn run(args: ExportArgs) -> Outcome {
    args.looping.check()?;
    let mut report = ExportReport::new(&args);
    let is_stdout = stdio::is_stdout(&args.output);
    match files::only_file(&args.paths) {
        Some(file) if is_stdout => to_stdout(&args, file, &mut report)?,
        Some(file) => one_bank(&args, file, &mut report)?,
        None if is_stdout => {
            let problem = "standard output takes only one file: give -o a folder for several banks";
            return Err(Failure::Usage(problem.into()));
        }
        None => several_banks(&args, &mut report)?,
    }
    report.warn_of_unused_options();
    let printed = match args.quiet || is_stdout {
        true => Ok(()),
        false => writeln!(io::stdout(), "{}", report.summary()),
    };
    if !report.is_success() {
        return Ok(ExitCode::FAILURE);
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

fn one_bank(args: &ExportArgs, file: &Path, report: &mut ExportReport) -> Outcome<()> {
    let job = ExportJob::new(args, file, args.open.bank(file)?)?;
    let export = job.export_to(&args.output).about(&args.output)?;
    job.run(export, report, &progress_bar(args), 0.0..1.0);
    Ok(())
}

fn several_banks(args: &ExportArgs, report: &mut ExportReport) -> Outcome<()> {
    let opener = args.open.opener()?;
    let mut folders = Folders::new(&args.output, args.paths.len() > 1)?;
    let bar = progress_bar(args);
    for found in files::open_banks(&args.paths, &opener) {
        match found.bank.and_then(|bank| ExportJob::new(args, &found.path, bank)) {
            Ok(job) => match job.export_to(&folders.of_bank(found.argument, &found.path)) {
                Ok(export) => job.run(export, report, &bar, found.share),
                Err(error) => {
                    bar.above(|| report.add_unwritable(job.file, job.picks.len(), &error))
                }
            },
            Err(failure) => bar.above(|| report.add_unopened(&failure)),
        }
        signals::check()?;
        if report.is_disk_full() {
            break;
        }
    }
    Ok(())
}

fn to_stdout(args: &ExportArgs, file: &Path, report: &mut ExportReport) -> Outcome<()> {
    let job = ExportJob::new(args, file, args.open.bank(file)?)?;
    if job.picks.len() != 1 {
        let tracks = counted(job.picks.len(), "track");
        return Err(Failure::Usage(format!(
            "standard output takes only one file, not {tracks}: pick one with -t, or give -o a folder"
        )));
    }
    // This refuses a stdout that is one of the inputs.
    args.open.create(&args.output, &args.open.inputs(&job.bank))?;
    job.run(Export::to_stdout(&job.bank), report, &progress_bar(args), 0.0..1.0);
    Ok(())
}

fn progress_bar(args: &ExportArgs) -> DelayedBar {
    DelayedBar::new("exporting", Some(STEPS), args.quiet)
}

/// A bank, and what is to be exported of it.
struct ExportJob<'a> {
    args: &'a ExportArgs,
    file: &'a Path,
    bank: Bank,
    picks: Vec<Pick>,
}

impl<'a> ExportJob<'a> {
    fn new(args: &'a ExportArgs, file: &'a Path, bank: Bank) -> Outcome<Self> {
        let picks = picks(file, &bank, &args.tracks)?;
        Ok(Self { args, file, bank, picks })
    }

    /// After this, signals are deferred, so that the threads can remove their unfinished files.
    fn export_to(&self, folder: &Path) -> fsbplay_engine::Result<Export> {
        let export = Export::new(&self.bank, folder)?.protect(self.args.open.inputs(&self.bank));
        signals::catch();
        Ok(export)
    }

    /// Moves the bar through `share` of its length.
    fn run(&self, export: Export, report: &mut ExportReport, bar: &DelayedBar, share: Range<f64>) {
        let advance = |done: f64| {
            bar.set(((share.start + done * (share.end - share.start)) * STEPS as f64) as u64)
        };
        let results = threads::export_all(&self.args.configure(export), &self.picks, &advance);
        bar.above(|| {
            for warning in self.bank.warnings().iter().filter(|_| !self.args.quiet) {
                warn(self.file, warning);
            }
            report.add_bank(self.file, self.picks.len(), results);
        });
    }
}
