//! Shell completions and the man page, both made from the arguments' own help.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::args::cli::CompletionsArgs;
use crate::base::failure::Outcome;
use crate::view::keys::KEYS;

pub fn completions(args: CompletionsArgs, mut command: Command) -> Outcome {
    // `generate` panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "fsbplay", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// One page for all commands, so that there is one file to install.
pub fn man_page(command: Command) -> Outcome {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let out = &mut io::stdout().lock();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    let usage = command.render_usage().to_string().replace("Usage:", "");
    let usage = Vec::from_iter(usage.lines().map(str::trim)).join("\n");
    verbatim(Roff::new().control("SH", ["SYNOPSIS"]), &usage).to_writer(out)?;
    for subcommand in command.get_subcommands() {
        write_command(out, subcommand)?;
    }
    let mut keys = Roff::new();
    keys.control("SH", ["KEYS"]);
    for (key, action) in KEYS {
        keys.control("TP", []).text([bold(key)]).text([roman(action)]);
    }
    keys.to_writer(out)?;
    Ok(ExitCode::SUCCESS)
}

fn write_command(out: &mut dyn Write, command: &Command) -> io::Result<()> {
    let (page, mut sections) = (Man::new(command.clone()), Vec::new());
    page.render_description_section(&mut sections)?;
    page.render_options_section(&mut sections)?;
    let title = format!(".SH \"FSBPLAY {}\"", command.get_name().to_uppercase());
    let sections = String::from_utf8_lossy(&sections).replace(".SH", ".SS");
    out.write_all(sections.replace(".SS DESCRIPTION", &title).as_bytes())?;
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    verbatim(Roff::new().control("PP", []), &examples).to_writer(out)
}

fn verbatim<'a>(roff: &'a mut Roff, text: &str) -> &'a mut Roff {
    roff.control("nf", []).text([roman(text)]).control("fi", [])
}
