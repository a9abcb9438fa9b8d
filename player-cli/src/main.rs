//! The `fsbplay` command: arguments, the terminal and reports. The audio is the engine's.

mod export;
mod failure;
mod info;
mod json;
mod open;
mod play;
mod progress;
mod signals;
mod time;
mod words;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Outcome;

#[derive(Parser)]
#[command(name = "fsbplay", version, about, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(arg_required_else_help = true)]
#[command(override_usage = "fsbplay FILE [OPTIONS]\n       fsbplay COMMAND ...")]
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
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = run(cli.command.unwrap_or_else(|| Command::Play(cli.play.into())));
    let status = outcome.unwrap_or_else(|failure| failure.report());
    signals::die_if_caught();
    status
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Play(args) => play::run(*args),
        Command::Info(args) => info::run(args),
        Command::Export(args) => export::run(args),
    }
}
