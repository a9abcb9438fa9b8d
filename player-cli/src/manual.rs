//! Shell completions and the man page, both made from the arguments' own help.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::failure::Outcome;
use crate::view::KEYS;

#[derive(Args)]
#[command(after_help = "Examples:
  fsbplay completions bash > ~/.local/share/bash-completion/completions/fsbplay
  fsbplay completions fish > ~/.config/fish/completions/fsbplay.fish")]
pub struct CompletionsArgs {
    /// The shell to write it for
    shell: Shell,
}

pub fn completions(args: CompletionsArgs, mut command: Command) -> Outcome {
    // Written straight to a closed pipe, it would panic.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "fsbplay", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// One page for all commands, so that there is one file to install.
pub fn man_page(command: Command) -> Outcome {
    let out = &mut io::stdout().lock();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;

    let mut keys = Roff::new();
    keys.control("SH", ["KEYS"]);
    for (key, action) in KEYS {
        keys.control("TP", []).text([roman(key)]).text([roman(action)]);
    }
    for subcommand in command.get_subcommands() {
        let name = subcommand.get_name();
        let mut subcommand = subcommand.clone().bin_name(format!("fsbplay {name}")).term_width(72);
        let help = subcommand.render_long_help().to_string();
        let mut section = Roff::new();
        section.control("SH", [&*name.to_uppercase()]).control("nf", []);
        section.text([roman(help.trim_end())]).control("fi", []).to_writer(out)?;
    }
    keys.to_writer(out)?;
    Ok(ExitCode::SUCCESS)
}
