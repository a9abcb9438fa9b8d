//! The `fsbplay` command: arguments, the terminal and reports. The engine does all the audio.

// The layers, in order. Each imports only from those before it.
mod base;

mod args;

mod plan;

mod session;

mod view;

mod commands;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use clap::CommandFactory;

use crate::args::cli::{self, Cli, Command};
use crate::base::signals;
use crate::commands::{build, check, devices, export, info, manual, play, repair};

/// The exit status that Rust gives a panic.
const PANICKED: u8 = 101;

fn main() -> ExitCode {
    let status = match cli::parse() {
        // A panic has printed its message, which a window of the player's own must stay to show.
        Ok(command) => catch_unwind(AssertUnwindSafe(|| run(command))).unwrap_or(PANICKED.into()),
        // This is also how clap gives the help and the version.
        Err(message) => {
            message.print().ok();
            ExitCode::from(message.exit_code() as u8)
        }
    };
    signals::die_if_caught();
    #[cfg(windows)]
    if status != ExitCode::SUCCESS {
        view::window::keep_open();
    }
    status
}

fn run(command: Command) -> ExitCode {
    let outcome = match command {
        Command::Play(args) => play::run(*args),
        Command::Info(args) => info::run(args),
        Command::Export(args) => export::run(args),
        Command::Check(args) => check::run(&args),
        Command::Repair(args) => repair::run(&args),
        Command::Build(args) => build::build(&args),
        Command::Replace(args) => build::replace(&args),
        Command::Devices => devices::run(),
        Command::Completions(args) => manual::completions(args, Cli::command()),
        Command::Man => manual::man_page(Cli::command()),
    };
    outcome.unwrap_or_else(|failure| failure.report())
}
