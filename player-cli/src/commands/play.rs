//! `fsbplay play`: to a file, to a device with plain lines, or to a device with the live view.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use fsbplay_engine::{Bank, Format, counted};

use crate::args::files;
use crate::args::open::Opener;
use crate::args::play::PlayArgs;
use crate::base::failure::{About, Failure, Outcome, shown};
use crate::base::signals;
use crate::base::stdio::{is_stdin, is_stdout};
use crate::commands::{info, render};
use crate::plan::Plan;
use crate::session::events::EventLog;
use crate::session::watcher::Watcher;
use crate::session::{NextStep, Session};
use crate::view;
use crate::view::plain;

/// A file that is ready for a device.
enum OpenedFile {
    Planned(Box<Plan>),
    /// An archive, whose sounds the view will offer.
    NeedsChoice(Bank),
}

pub fn run(args: PlayArgs) -> Outcome {
    refuse_contradictions(&args)?;
    let opener = args.open.opener()?.watching(args.watch);
    let files = find_files(&args, &opener)?;
    let Some(output) = &args.out.output else { return play_files(&args, &files, &opener) };
    let args = args.for_file(&files, 0);
    let bank = opener.open(args.file()).about(args.file())?;
    render::run(&plan(args, bank)?, output)
}

fn find_files(args: &PlayArgs, opener: &Opener) -> Outcome<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in &args.paths {
        match files::banks_under(path, opener) {
            found if found.is_empty() => {
                return Err(Failure::about(path, "the folder holds no FSB bank or Wii sound file"));
            }
            found => files.extend(found),
        }
    }
    let problem = match files.len() {
        count @ 2.. if args.out.output.is_some() => format!(
            "-o writes one WAV, but there are {count} files: name one, or use `fsbplay export`"
        ),
        count @ 2.. if args.watch => format!("--watch follows one file, but there are {count}"),
        _ if args.watch && is_stdin(&files[0]) => "--watch cannot follow standard input".into(),
        _ => return Ok(files),
    };
    Err(Failure::Usage(problem))
}

/// A file that will not open is reported and passed over. A failure during play ends the run.
fn play_files(args: &PlayArgs, files: &[PathBuf], opener: &Opener) -> Outcome {
    let has_view =
        !args.quiet && !args.out.events.as_deref().is_some_and(is_stdout) && view::has_terminal();
    let mut log = EventLog::new(args, files)?;
    let (mut index, mut next_step, mut status, mut has_played) =
        (0, NextStep::NextFile, ExitCode::SUCCESS, false);
    while index < files.len() && signals::check().is_ok() {
        let args = args.for_file(files, index);
        // Made first, so that it notices a rebuild while the bank is being opened.
        let watcher = args.watch.then(|| Watcher::new(args.file()));
        match open(&args, opener, has_view) {
            Ok(opened) => {
                has_played = true;
                next_step = match opened {
                    OpenedFile::NeedsChoice(bank) => view::browse(args, bank, watcher, &mut log)?,
                    OpenedFile::Planned(plan) if has_view => {
                        view::run(Session::start(*plan, watcher, &mut log)?)?
                    }
                    OpenedFile::Planned(plan) => {
                        plain::run(Session::start(*plan, watcher, &mut log)?)?
                    }
                };
            }
            Err(failure) => status = failure.report(),
        }
        match next_step {
            NextStep::NextFile => index += 1,
            NextStep::PreviousFile if index > 0 => index -= 1,
            NextStep::PreviousFile => next_step = NextStep::NextFile,
            NextStep::Quit => break,
        }
    }
    if has_played {
        log.commit()?;
    }
    Ok(status)
}

fn open(args: &PlayArgs, opener: &Opener, has_view: bool) -> Outcome<OpenedFile> {
    let bank = opener.open(args.file()).about(args.file())?;
    if has_view && needs_choice(args, &bank) {
        return Ok(OpenedFile::NeedsChoice(bank));
    }
    Ok(OpenedFile::Planned(plan(args.clone(), bank)?.validated()?.into()))
}

fn needs_choice(args: &PlayArgs, bank: &Bank) -> bool {
    args.tracks.is_empty() && bank.format() == Format::Rsar && !bank.is_empty()
}

fn plan(args: PlayArgs, bank: Bank) -> Outcome<Plan> {
    if !needs_choice(&args, &bank) {
        return Plan::new(args, bank);
    }
    let problem = format!("the archive has {}", counted(bank.len(), "sound"));
    let (file, advice) = (args.file(), "choose one with -t NAME");
    let unlisted = format!("{problem}: `fsbplay info` lists them; {advice}");
    if args.has_other_files() {
        return Err(Failure::about(file, unlisted));
    }
    if args.out.output.as_deref().is_some_and(is_stdout) {
        return Err(Failure::Usage(format!("{}: {unlisted}", shown(file))));
    }
    info::list(file, &bank)?;
    Err(Failure::Usage(format!("{}: {problem}: {advice}", shown(file))))
}

fn refuse_contradictions(args: &PlayArgs) -> Outcome<()> {
    let (out, time) = (&args.out, &args.time);
    let Some(output) = &out.output else { return Ok(()) };
    let problem = if time.forever && time.duration.is_none() && !time.seam {
        "--loop with -o would never end: add --duration TIME, or use --loops N"
    } else if is_stdout(output) && out.events.as_deref().is_some_and(is_stdout) {
        "-o and --events cannot both write to stdout"
    } else if is_stdout(output) && io::stdout().is_terminal() {
        "-o - would write a WAV to the terminal: pipe it to a program, or name a file"
    } else {
        return Ok(());
    };
    Err(Failure::Usage(problem.into()))
}
