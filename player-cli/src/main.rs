//! The `fsbplay` command: arguments, the terminal and reports. The audio is the engine's.

mod failure;
mod open;
mod signals;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Outcome;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List what is in a bank
    Info { file: PathBuf },
}

fn main() -> ExitCode {
    let outcome = run(Cli::parse().command);
    signals::die_if_caught();
    outcome.unwrap_or_else(|failure| failure.report())
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Info { file } => Err(failure::Failure::about(&file, "cannot be listed yet")),
    }
}
