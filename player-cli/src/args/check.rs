//! The options of `fsbplay check` and `fsbplay repair`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use fsbplay_engine::Bank;
use fsbplay_engine::check::{Checker, Profile};

use crate::args::open::OpenArgs;
use crate::args::play::LayoutName;
use crate::args::time::TimeRange;
use crate::args::tracks::track_index;
use crate::args::values::parse_tempo;
use crate::base::builder::SetSome;
use crate::base::failure::{Failure, Outcome};
use crate::base::stdio;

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
    pub paths: Vec<PathBuf>,

    #[command(flatten)]
    pub profile: ProfileArg,

    /// Fail on a warning too
    #[arg(long)]
    pub strict: bool,

    /// Print JSON
    #[arg(long)]
    pub json: bool,

    /// Write a page with the waveforms, the seams and the findings; - is stdout
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,

    /// Listen to every track's seam, whether or not the bank marks it to loop
    #[arg(long = "loop")]
    pub loop_every_track: bool,

    /// The audio file that a stem was made from, to measure its lag; in the stems' order
    #[arg(long = "source", value_name = "FILE")]
    pub sources: Vec<PathBuf>,

    /// Require each loop to be a whole number of beats at this tempo
    #[arg(long, value_name = "N", value_parser = parse_tempo)]
    pub bpm: Option<f64>,

    /// Require the same tracks, names, channels, rates and settings as in this bank
    #[arg(long, value_name = "ORIGINAL")]
    pub against: Option<PathBuf>,

    #[command(flatten)]
    pub playing: PlayingArgs,

    #[command(flatten)]
    pub open: OpenArgs,
}

impl CheckArgs {
    pub fn is_page_on_stdout(&self) -> bool {
        self.report.as_deref().is_some_and(stdio::is_stdout)
    }

    pub fn refuse_contradictions(&self) -> Outcome<()> {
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

#[derive(Args)]
#[command(next_help_heading = "How the game plays it")]
pub struct PlayingArgs {
    /// A track that plays together with the others given; the first gives the length and the loop
    #[arg(short, long = "track", value_name = "N|NAME")]
    tracks: Vec<String>,

    /// What the channels above two mean [default: as the game would]
    #[arg(long)]
    layout: Option<LayoutName>,

    /// Listen to this loop in place of the bank's; the end is inclusive
    #[arg(long, value_name = "TIME..TIME")]
    loop_points: Option<TimeRange>,
}

impl PlayingArgs {
    /// `checker` with these options. Names and times mean something else in each `bank`.
    pub fn apply(&self, checker: Checker, bank: &Bank) -> fsbplay_engine::Result<Checker> {
        let tracks = self.tracks.iter().map(|pick| track_index(bank, pick));
        let tracks = tracks.collect::<Result<Vec<_>, _>>()?;
        let mut checker = checker.set_some(Checker::layout, self.layout.map(Into::into));
        if let Some(range) = self.loop_points {
            let first = bank.info(tracks.first().copied().unwrap_or(0))?;
            // A track with no rate has no samples to loop either, so any rate will do.
            let rate = first.audio.map_or(u32::MAX, |audio| audio.rate);
            checker = checker.loop_points(range.loop_points(rate));
        }
        Ok(checker.tracks(&tracks))
    }
}

#[derive(Args)]
#[command(after_help = "\
Exit status: 0 no error is left; 1 an error is left, and what could be mended was written.

Example:
  fsbplay repair song.fsb -o mended.fsb --profile lbp")]
pub struct RepairArgs {
    /// The bank, which is never changed; - is standard input
    pub file: PathBuf,

    /// Where to write the mended bank; - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,

    #[command(flatten)]
    pub profile: ProfileArg,

    #[command(flatten)]
    pub open: OpenArgs,
}
