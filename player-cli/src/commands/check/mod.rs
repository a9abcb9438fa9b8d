//! `fsbplay check`: finds the files, hands them to the engine's checker, and prints what it says.

mod html;
mod json;
mod text;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use fsbplay_engine::check::{Checker, Level, Report, SourceWav};
use fsbplay_engine::{Error, MusicSettings};

use crate::args::check::CheckArgs;
use crate::args::files;
use crate::args::files::Candidate;
use crate::args::open::Opener;
use crate::base::builder::SetSome;
use crate::base::failure::{About, Failure, Outcome, say, shown};
use crate::base::{signals, stdio};

/// The tracks of each bank that `--report` draws.
const PICTURED_TRACKS: usize = 64;
/// The option that listens to the seam of every track.
const LOOP_OPTION: &str = "--loop";

/// One file, and its report or why it has none.
struct CheckedFile {
    path: PathBuf,
    report: Result<Report, String>,
    /// Every file that was read for it, which the page must not overwrite.
    inputs: Vec<PathBuf>,
}

pub fn run(args: &CheckArgs) -> Outcome {
    // Status 1 means that a bank is at fault, so every other failure gets status 2.
    check_all(args).map_err(|failure| match failure {
        Failure::Failed(message) => Failure::Usage(message),
        other => other,
    })
}

fn check_all(args: &CheckArgs) -> Outcome {
    args.refuse_contradictions()?;
    let opener = args.open.opener()?;
    let checker = checker(args, &opener)?;
    let (mut all, mut passed_over) = (Vec::new(), 0);
    for path in &args.paths {
        let checked_before = all.len();
        for candidate in files::under(path) {
            match check_one(args, candidate, &opener, &checker) {
                Some(checked) => all.push(announce(args, checked)?),
                None => passed_over += 1,
            }
        }
        if all.len() == checked_before {
            let report = Err(Failure::about(path, "the folder holds no bank").to_string());
            all.push(announce(
                args,
                CheckedFile { path: path.clone(), report, inputs: Vec::new() },
            )?);
        }
    }
    stdio::print_report(args.is_page_on_stdout(), |out| match args.json {
        true => json::write(out, &all),
        false => text::write_totals(out, &all, passed_over),
    })?;
    if let Some(page) = &args.report {
        write_page(args, page, &all)?;
    }

    let failing = Some(if args.strict { Level::Warning } else { Level::Error });
    let status = |it: &CheckedFile| {
        it.report.as_ref().map_or(2, |report| u8::from(report.worst() >= failing))
    };
    Ok(ExitCode::from(all.iter().map(status).max().unwrap_or(0)))
}

fn checker(args: &CheckArgs, opener: &Opener) -> Outcome<Checker> {
    let mut checker = Checker::new()
        .set_some(Checker::profile, args.profile.get())
        .set_some(Checker::pictures, args.report.as_ref().map(|_| PICTURED_TRACKS))
        .set_some(Checker::bpm, args.bpm);
    if args.loop_every_track {
        checker = checker.loop_every_track();
    }
    if let Some(path) = &args.against {
        checker = checker.against(opener.open(path).about(path)?);
    }
    for path in &args.sources {
        checker = checker.source(SourceWav::open(path).about(path)?);
    }
    Ok(checker)
}

/// `None` for one of a folder's other files.
fn check_one(
    args: &CheckArgs,
    candidate: Candidate,
    opener: &Opener,
    checker: &Checker,
) -> Option<CheckedFile> {
    let opened = candidate.open(opener);
    let mut inputs = opened.as_ref().map(|bank| args.open.inputs(bank)).unwrap_or_default();
    inputs.extend(MusicSettings::path_beside(&candidate.path));
    let report = match opened {
        Ok(bank) => args.playing.apply(checker.clone(), &bank).and_then(|it| it.check(&bank)),
        Err(error) if candidate.is_unrelated(&error) => {
            // An unsupported sound file is named, so that nobody assumes it was checked.
            if matches!(error, Error::Unsupported { .. }) {
                say(format_args!("{}: passed over: {error}", shown(&candidate.path)));
            }
            return None;
        }
        Err(error) => Report::of_unopened(&error).ok_or(error),
    };
    let report = report.about(&candidate.path).map_err(|failure| failure.to_string());
    Some(CheckedFile { path: candidate.path, report, inputs })
}

/// Prints a file's result as soon as it is known.
fn announce(args: &CheckArgs, checked: CheckedFile) -> Outcome<CheckedFile> {
    match &checked.report {
        Ok(_) if args.json => {}
        Ok(report) => stdio::print_report(args.is_page_on_stdout(), |out| {
            text::write_bank(out, &checked.path, report)
        })?,
        Err(problem) => say(problem),
    }
    Ok(checked)
}

fn write_page(args: &CheckArgs, path: &Path, all: &[CheckedFile]) -> Outcome<()> {
    let page = html::page(all).into_string();
    let inputs = all
        .iter()
        .flat_map(|it| it.inputs.iter().chain([&it.path]))
        .chain(&args.sources)
        .chain(&args.against);
    let mut file = args.open.create(path, inputs)?;
    match file.write_all(page.as_bytes()) {
        // The exit status is the verdict, also when the page's reader has gone.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => return Ok(()),
        written => written.about(path)?,
    }
    signals::check()?;
    file.commit().about(path)
}
