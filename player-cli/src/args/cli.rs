//! The commands, and the parsing of the whole command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ErrorKind};
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;

use crate::args::build::{BuildArgs, ReplaceArgs};
use crate::args::check::{CheckArgs, RepairArgs};
use crate::args::export::ExportArgs;
use crate::args::open::OpenArgs;
use crate::args::play::PlayArgs;

#[derive(Parser)]
#[command(name = "fsbplay", version, about, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(arg_required_else_help = true)]
#[command(override_usage = "fsbplay FILE|FOLDER... [OPTIONS]\n       fsbplay COMMAND ...")]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    play: PlayArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a track, or render it to a WAV; the same as `fsbplay FILE`
    Play(Box<PlayArgs>),
    /// List what is in a bank
    Info(InfoArgs),
    /// Write every track as a WAV with its loop and startpoints
    Export(ExportArgs),
    /// Tell whether banks will load, loop and stay in sync
    Check(CheckArgs),
    /// Mend a bank without re-encoding it
    Repair(RepairArgs),
    /// Build a bank that loops and stays in sync, from an editor's stems
    Build(Box<BuildArgs>),
    /// Swap one sound in a bank, and keep all the others as they are
    Replace(Box<ReplaceArgs>),
    /// List the output devices
    Devices,
    /// Print a script that completes these commands in a shell
    Completions(CompletionsArgs),
    /// Print the man page
    #[command(after_help = "Example:\n  fsbplay man > ~/.local/share/man/man1/fsbplay.1")]
    Man,
}

#[derive(Args)]
#[command(after_help = "Examples:
  fsbplay info song.fsb
  fsbplay info song.fsb --json | jq '.tracks[0].startpoints'
  fsbplay info sounds/ --json | jq '.banks[].path'")]
pub struct InfoArgs {
    /// Banks, Wii or audio files, or folders to search for banks; - is stdin
    #[arg(required = true, value_name = "FILE|FOLDER")]
    pub paths: Vec<PathBuf>,

    /// Print JSON instead of a table
    #[arg(long)]
    pub json: bool,

    /// List only this track, or this label of a loose sequence; may be repeated
    #[arg(short, long = "track", value_name = "N|NAME")]
    pub tracks: Vec<String>,

    #[command(flatten)]
    pub open: OpenArgs,
}

#[derive(Args)]
#[command(after_help = "Examples:
  fsbplay completions bash > ~/.local/share/bash-completion/completions/fsbplay
  fsbplay completions fish > ~/.config/fish/completions/fsbplay.fish")]
pub struct CompletionsArgs {
    /// The shell to write it for
    pub shell: Shell,
}

pub fn parse() -> Result<Command, clap::Error> {
    // Windows's shells leave `*.fsb` for the program to expand.
    let words = Vec::from_iter(wild::args_os());
    refuse_misspelt_command(&words)?;
    let mut definition = with_choices_in_any_case(Cli::command());
    let cli = Cli::from_arg_matches(&definition.try_get_matches_from_mut(words)?);
    let cli = cli.map_err(|error| error.format(&mut definition))?;
    // After an option, a command's name is parsed as the first of several files.
    if let [first, _, ..] = &cli.play.paths[..]
        && definition.find_subcommand(first).is_some()
        && !first.exists()
    {
        let problem = format!("the command '{}' must come before its options", first.display());
        return Err(definition.error(ErrorKind::InvalidSubcommand, problem));
    }
    Ok(cli.command.unwrap_or_else(|| Command::Play(cli.play.into())))
}

fn with_choices_in_any_case(command: clap::Command) -> clap::Command {
    let relaxed = |arg: clap::Arg| {
        let takes_values = arg.get_action().takes_values();
        arg.ignore_case(takes_values)
    };
    command.mut_args(relaxed).mut_subcommands(with_choices_in_any_case)
}

/// `fsbplay inof song.fsb` would otherwise be two files to play.
fn refuse_misspelt_command(words: &[OsString]) -> Result<(), clap::Error> {
    let [_, first, _, ..] = words else { return Ok(()) };
    if Path::new(first).exists() || Path::new(first).extension().is_some() {
        return Ok(());
    }
    let commands = Command::augment_subcommands(clap::Command::new("fsbplay").bin_name("fsbplay"));
    match commands.try_get_matches_from(&words[..2]) {
        Err(error) if error.get(ContextKind::SuggestedSubcommand).is_some() => Err(error),
        _ => Ok(()),
    }
}
