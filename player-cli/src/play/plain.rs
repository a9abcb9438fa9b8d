//! Playing on a device without the view: plain lines, and no keys.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::deck::{Deck, Notice};
use crate::failure::{Outcome, say};
use crate::signals;

const TICK: Duration = Duration::from_millis(20);
/// Between status lines where they cannot overwrite one another.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub fn run(mut deck: Deck) -> Outcome {
    deck.plan.announce();
    let mut status = (!deck.plan.args.quiet).then(StatusLine::new);
    while signals::check().is_ok() && !deck.is_over() {
        deck.tick()?;
        let notices = deck.take_notices();
        if let Some(status) = &mut status {
            status.update(&deck, notices);
        }
        thread::sleep(TICK);
    }
    drop(status);
    deck.finish()?;
    Ok(ExitCode::SUCCESS)
}

struct StatusLine {
    /// Hidden where stderr is no terminal.
    line: ProgressBar,
    next_logged: Option<Instant>,
}

impl StatusLine {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
        let line = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Self { line, next_logged: (!io::stderr().is_terminal()).then(Instant::now) }
    }

    fn update(&mut self, deck: &Deck, notices: Vec<Notice>) {
        for notice in notices {
            self.line.suspend(|| notice.print(deck.plan.args.file()));
        }
        if deck.position().is_none() {
            return;
        }
        let status = || format!("{}  {}", deck.clock(), deck.health());
        match &mut self.next_logged {
            None => self.line.set_message(status()),
            Some(next) if *next <= Instant::now() && !deck.has_ended() => {
                *next = Instant::now() + LOG_INTERVAL;
                say(status());
            }
            Some(_) => {}
        }
    }
}
