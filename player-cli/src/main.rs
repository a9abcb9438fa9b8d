//! The `fsbplay` command: arguments, the terminal and reports. The audio is the engine's.

mod check;
mod deck;
mod devices;
mod export;
mod failure;
mod files;
mod hush;
mod info;
mod json;
mod manual;
mod open;
mod play;
mod progress;
mod repair;
mod signals;
mod stdio;
mod time;
mod values;
mod view;
mod words;

use std::path::Path;
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use failure::Outcome;

#[derive(Parser)]
#[command(name = "fsbplay", version, about, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(arg_required_else_help = true)]
#[command(override_usage = "fsbplay FILE|FOLDER... [OPTIONS]\n       fsbplay COMMAND ...")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    play: play::PlayArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Play a track, or render it to a WAV; the same as `fsbplay FILE`
    Play(Box<play::PlayArgs>),
    /// List what is in a bank
    Info(info::InfoArgs),
    /// Write every track as a WAV with its loop and startpoints
    Export(export::ExportArgs),
    /// Tell whether banks will load, loop and stay in sync
    Check(check::CheckArgs),
    /// Mend a bank without re-encoding it
    Repair(repair::RepairArgs),
    /// List the output devices
    Devices,
    /// Print a script that completes these commands in a shell
    Completions(manual::CompletionsArgs),
    /// Print the man page
    #[command(after_help = "Example:\n  fsbplay man > ~/.local/share/man/man1/fsbplay.1")]
    Man,
}

fn main() -> ExitCode {
    let outcome = run(parse());
    let status = outcome.unwrap_or_else(|failure| failure.report());
    signals::die_if_caught();
    status
}

fn parse() -> Command {
    refuse_misspelt_command();
    let mut definition = with_choices_in_any_case(Cli::command());
    let cli = Cli::from_arg_matches(&definition.get_matches_mut());
    let cli = cli.unwrap_or_else(|error| error.format(&mut definition).exit());
    // After an option, a command's name is parsed as the first of several files.
    if let [first, _, ..] = &cli.play.paths[..]
        && definition.find_subcommand(first).is_some()
        && !first.exists()
    {
        let problem = format!("the command '{}' must come before its options", first.display());
        definition.error(ErrorKind::InvalidSubcommand, problem).exit();
    }
    cli.command.unwrap_or_else(|| Command::Play(cli.play.into()))
}

fn with_choices_in_any_case(command: clap::Command) -> clap::Command {
    let relaxed = |arg: clap::Arg| {
        let takes_values = arg.get_action().takes_values();
        arg.ignore_case(takes_values)
    };
    command.mut_args(relaxed).mut_subcommands(with_choices_in_any_case)
}

/// `fsbplay inof song.fsb` would otherwise be two files to play.
fn refuse_misspelt_command() {
    let words = Vec::from_iter(std::env::args_os().take(3));
    let [_, first, _] = &words[..] else { return };
    if Path::new(first).exists() || Path::new(first).extension().is_some() {
        return;
    }
    let commands = Command::augment_subcommands(clap::Command::new("fsbplay").bin_name("fsbplay"));
    if let Err(error) = commands.try_get_matches_from(&words[..2])
        && error.get(ContextKind::SuggestedSubcommand).is_some()
    {
        error.exit();
    }
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Play(args) => play::run(*args),
        Command::Info(args) => info::run(args),
        Command::Export(args) => export::run(args),
        Command::Check(args) => check::run(&args),
        Command::Repair(args) => repair::run(&args),
        Command::Devices => devices::run(),
        Command::Completions(args) => manual::completions(args, Cli::command()),
        Command::Man => manual::man_page(Cli::command()),
    }
}
