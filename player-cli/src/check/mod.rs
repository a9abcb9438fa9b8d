//! `fsbplay check`: finds the files, hands them to the engine's checker, and prints what it says.

mod html;
mod json;
mod picture;
mod playing;
mod summary;
mod text;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use fsbplay_engine::Error;
use fsbplay_engine::check::{Checker, Level, Profile, Report, SourceWav};

use self::playing::PlayingArgs;
pub use self::summary::verdict;
pub use self::text::{headline, write_findings};
use crate::failure::{About, Failure, Outcome, say, shown};
use crate::files::{self, Candidate};
use crate::open::{OpenArgs, Opener};
use crate::{signals, stdio};

/// The tracks of each bank that `--report` draws.
const PICTURED_TRACKS: usize = 64;

#[derive(Args)]
#[command(after_help = "\
Exit status: 0 no error; 1 an error was found, or with --strict a warning; 2 wrong usage, or a
file that is no bank.

Examples:
  fsbplay check song.fsb --report song.html
  fsbplay check song.fsb --source drums.wav --source bass.wav --source lead.wav --bpm 120
  fsbplay check build/ --profile lbp --strict")]
pub struct CheckArgs {
    /// Banks, or folders to search for banks; - is stdin
    #[arg(required = true, value_name = "FILE|FOLDER")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    profile: ProfileArg,

    /// Fail on a warning too
    #[arg(long)]
    strict: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Write a page with the waveforms, the seams and the findings; - is stdout
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    /// Listen to every track's seam, whether or not the bank marks it to loop
    #[arg(long = "loop")]
    loop_every_track: bool,

    /// The WAV that a stem was made from, to measure its lag; one for each stem, in order
    #[arg(long = "source", value_name = "WAV")]
    sources: Vec<PathBuf>,

    /// Require each loop to be a whole number of beats at this tempo
    #[arg(long, value_name = "N", value_parser = tempo)]
    bpm: Option<f64>,

    /// Require the same tracks, names, channels, rates and settings as in this bank
    #[arg(long, value_name = "ORIGINAL")]
    against: Option<PathBuf>,

    #[command(flatten)]
    playing: PlayingArgs,

    #[command(flatten)]
    open: OpenArgs,
}

impl CheckArgs {
    fn is_page_on_stdout(&self) -> bool {
        self.report.as_deref().is_some_and(stdio::is_stdout)
    }

    /// Writes results: to stderr where the page has taken stdout.
    fn print(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome<()> {
        if !self.is_page_on_stdout() {
            return print(write);
        }
        write(&mut io::BufWriter::new(io::stderr().lock())).ok();
        Ok(())
    }

    fn refuse_contradictions(&self) -> Outcome<()> {
        let banks = self.paths.iter().chain(&self.against);
        let problem = if self.json && self.is_page_on_stdout() {
            "--json and --report cannot both go to standard output; give --report a file"
        } else if banks.filter(|path| stdio::is_stdin(path)).count() > 1 {
            "standard input can be read only once; name the other bank as a file"
        } else {
            return Ok(());
        };
        Err(Failure::Usage(problem.into()))
    }
}

#[derive(Args)]
pub struct ProfileArg {
    /// Whose rules to judge by [default: lbp for a bank shaped like its music, otherwise fmod]
    #[arg(long, value_enum)]
    profile: Option<ProfileName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ProfileName {
    /// FMOD Ex 4.44
    Fmod,
    /// LittleBigPlanet on the PS3
    Lbp,
}

impl ProfileArg {
    pub fn get(&self) -> Option<Profile> {
        self.profile.map(|name| match name {
            ProfileName::Fmod => Profile::Fmod,
            ProfileName::Lbp => Profile::LittleBigPlanet,
        })
    }
}

fn tempo(text: &str) -> Result<f64, &'static str> {
    let bpm = text.parse().ok().filter(|bpm: &f64| bpm.is_finite() && *bpm > 0.0);
    bpm.ok_or("a tempo is a number above 0, such as 120 or 97.5")
}

/// One file, and its report or why it has none.
struct Checked {
    path: PathBuf,
    report: Result<Report, String>,
    /// Every file that was read for it, which the page must not overwrite.
    inputs: Vec<PathBuf>,
}

pub fn run(args: &CheckArgs) -> Outcome {
    // Status 1 tells a build script that a bank is at fault, so nothing else may end with it.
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
            all.push(announce(args, Checked { path: path.clone(), report, inputs: Vec::new() })?);
        }
    }
    args.print(|out| match args.json {
        true => json::write(out, &all),
        false => text::write_totals(out, &all, passed_over),
    })?;
    if let Some(page) = &args.report {
        write_page(args, page, &all)?;
    }

    let failing = Some(if args.strict { Level::Warning } else { Level::Error });
    let status =
        |it: &Checked| it.report.as_ref().map_or(2, |report| u8::from(report.worst() >= failing));
    Ok(ExitCode::from(all.iter().map(status).max().unwrap_or(0)))
}

fn checker(args: &CheckArgs, opener: &Opener) -> Outcome<Checker> {
    let mut checker = Checker::new();
    if let Some(profile) = args.profile.get() {
        checker = checker.profile(profile);
    }
    if args.loop_every_track {
        checker = checker.loop_every_track();
    }
    if args.report.is_some() {
        checker = checker.pictures(PICTURED_TRACKS);
    }
    if let Some(bpm) = args.bpm {
        checker = checker.bpm(bpm);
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
) -> Option<Checked> {
    let opened = opener.open(&candidate.path);
    let inputs = opened.as_ref().map(|bank| args.open.inputs(bank)).unwrap_or_default();
    let report = match opened {
        Ok(bank) => args.playing.apply(checker.clone(), &bank).and_then(|it| it.check(&bank)),
        Err(error) if candidate.is_bystander(&error) => {
            // A sound file might be taken for checked, so it is named.
            if matches!(error, Error::Unsupported { .. }) {
                say(format_args!("{}: passed over: {error}", shown(&candidate.path)));
            }
            return None;
        }
        Err(error) => Report::of_unopened(&error).ok_or(error),
    };
    let report = report.about(&candidate.path).map_err(|failure| failure.to_string());
    Some(Checked { path: candidate.path, report, inputs })
}

/// Prints a file's result as soon as it is known.
fn announce(args: &CheckArgs, checked: Checked) -> Outcome<Checked> {
    match &checked.report {
        Ok(_) if args.json => {}
        Ok(report) => args.print(|out| text::write_bank(out, &checked.path, report))?,
        Err(problem) => say(problem),
    }
    Ok(checked)
}

/// Writes to stdout. The exit status is the verdict, so a reader that has gone changes nothing.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(cause.into()),
        _ => Ok(()),
    }
}

fn write_page(args: &CheckArgs, path: &Path, all: &[Checked]) -> Outcome<()> {
    let page = html::page(all).into_string();
    let inputs = all
        .iter()
        .flat_map(|it| it.inputs.iter().chain([&it.path]))
        .chain(&args.sources)
        .chain(&args.against);
    let mut file = args.open.create(path, &Vec::from_iter(inputs.map(PathBuf::as_path)))?;
    match file.write_all(page.as_bytes()) {
        // The exit status is the verdict, also when the page's reader has gone.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => return Ok(()),
        written => written.about(path)?,
    }
    signals::check()?;
    file.commit().about(path)
}
