//! `fsbplay play`: to a file, to a device with plain lines, or to a device with the live view.

mod args;
mod choices;
mod clipping;
mod events;
mod plan;
mod render;

use fsbplay_engine::{Bank, Format};

use crate::failure::{Failure, Outcome, shown};
use crate::info;
use crate::words::counted;
pub use args::{FileFormat, PlayArgs, layout_name};
pub use clipping::clipping_advice;
pub use events::EventLog;
pub use plan::Plan;

pub fn run(args: PlayArgs) -> Outcome {
    refuse_contradictions(&args)?;
    let bank = args.open.bank(args.file())?;
    if args.tracks.is_empty() && bank.format() == Format::Rsar && !bank.is_empty() {
        return ask_for_a_sound(&args, &bank);
    }
    let plan = Plan::new(args, bank)?;
    match &plan.args.out.output {
        Some(output) => render::run(&plan, output),
        None => Err(Failure::Usage("this build plays only to a file: add -o FILE".into())),
    }
}

fn is_stdout(path: &std::path::Path) -> bool {
    path.as_os_str() == "-"
}

fn refuse_contradictions(args: &PlayArgs) -> Outcome<()> {
    let (out, time) = (&args.out, &args.time);
    let Some(output) = &out.output else { return Ok(()) };
    let problem = if time.forever && time.duration.is_none() && !time.seam {
        "--loop with -o would never end: add --duration TIME, or use --loops N"
    } else if is_stdout(output) && out.events.as_deref().is_some_and(is_stdout) {
        "-o and --events cannot both write to stdout"
    } else if is_stdout(output) && std::io::IsTerminal::is_terminal(&std::io::stdout()) {
        "-o - would write a WAV to the terminal: pipe it to a program, or name a file"
    } else {
        return Ok(());
    };
    Err(Failure::Usage(problem.into()))
}

fn ask_for_a_sound(args: &PlayArgs, bank: &Bank) -> Outcome {
    let mut advice = "choose one with -t NAME";
    if args.out.output.as_deref().is_some_and(is_stdout) {
        advice = "`fsbplay info` lists them; choose one with -t NAME";
    } else {
        info::list(args.file(), bank)?;
    }
    let (file, sounds) = (shown(args.file()), counted(bank.len(), "sound"));
    Err(Failure::Usage(format!("{file}: the archive has {sounds}: {advice}")))
}
