//! `fsbplay play`: to a file, to a device with plain lines, or to a device with the live view.

mod args;
mod choices;
mod clipping;
mod events;
mod plain;
mod plan;
mod render;

use std::io::{self, IsTerminal};

use fsbplay_engine::{Bank, Format};

use crate::deck::{Deck, Watcher};
use crate::failure::{Failure, Outcome, shown};
use crate::stdio::is_stdout;
use crate::words::counted;
use crate::{info, view};
pub use args::{FileFormat, PlayArgs, layout_name};
pub use clipping::clipping_advice;
pub use events::EventLog;
pub use plan::Plan;

pub fn run(args: PlayArgs) -> Outcome {
    refuse_contradictions(&args)?;
    // Made first, so that it notices a rebuild while the bank is being opened.
    let watcher = args.watch.then(|| Watcher::new(args.file()));
    let bank = args.open.bank(args.file())?;
    let has_view = args.out.output.is_none()
        && !args.quiet
        && !args.out.events.as_deref().is_some_and(is_stdout)
        && view::has_terminal();
    let needs_choice = args.tracks.is_empty() && bank.format() == Format::Rsar && !bank.is_empty();
    let plan = match (needs_choice, has_view) {
        (true, true) => return view::browse(args, bank, watcher),
        (true, false) => return ask_for_a_sound(&args, &bank),
        (false, _) => Plan::new(args, bank)?,
    };
    match &plan.args.out.output {
        Some(output) => render::run(&plan, output),
        None if has_view => view::run(Deck::start(plan, watcher)?),
        None => plain::run(Deck::start(plan, watcher)?),
    }
}

fn refuse_contradictions(args: &PlayArgs) -> Outcome<()> {
    let (out, time) = (&args.out, &args.time);
    let Some(output) = &out.output else { return Ok(()) };
    let problem = if time.forever && time.duration.is_none() && !time.seam {
        "--loop with -o would never end: add --duration TIME, or use --loops N"
    } else if is_stdout(output) && out.events.as_deref().is_some_and(is_stdout) {
        "-o and --events cannot both write to stdout"
    } else if is_stdout(output) && io::stdout().is_terminal() {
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
