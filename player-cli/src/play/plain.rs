//! Playing on a device without the view: plain lines, and no keys.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Then;
use crate::deck::{Deck, Notice};
use crate::failure::{Failure, Outcome, try_say};
use crate::signals;

const TICK: Duration = Duration::from_millis(20);
/// Between status lines where they cannot overwrite one another.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
/// Nobody may be there to press Ctrl-C, so a script is not held up for ever.
const DEVICE_PATIENCE: Duration = Duration::from_secs(10);

pub fn run(mut deck: Deck) -> Outcome<Then> {
    deck.plan.announce();
    let mut status = (!deck.plan.args.quiet).then(StatusLine::new);
    let mut then = Then::NextFile;
    while signals::check().is_ok() && !deck.is_over() {
        deck.tick()?;
        let notices = deck.take_notices();
        if status.as_mut().is_some_and(|status| status.update(&deck, notices).is_err()) {
            then = Then::Quit;
            break;
        }
        if deck.time_without_device() > DEVICE_PATIENCE {
            let problem =
                format!("the sound device is gone, and none came back in {DEVICE_PATIENCE:?}");
            return Err(Failure::about(deck.plan.args.file(), problem));
        }
        thread::sleep(TICK);
    }
    drop(status);
    deck.finish()?;
    Ok(then)
}

struct StatusLine {
    /// Hidden where stderr is no terminal.
    line: ProgressBar,
    next_logged: Option<Instant>,
}

impl StatusLine {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{msg}").expect("the template is valid");
        let line = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Self { line, next_logged: (!io::stderr().is_terminal()).then(Instant::now) }
    }

    /// Fails once the reader of the lines has gone.
    fn update(&mut self, deck: &Deck, notices: Vec<Notice>) -> Outcome<()> {
        for notice in notices {
            self.line.suspend(|| notice.print(deck.plan.args.file()));
        }
        if deck.position().is_none() {
            return Ok(());
        }
        let status = || format!("{}  {}", deck.clock(), deck.health());
        match &mut self.next_logged {
            None => self.line.set_message(status()),
            Some(next) if *next <= Instant::now() && !deck.has_ended() => {
                *next = Instant::now() + LOG_INTERVAL;
                try_say(status())?;
            }
            Some(_) => {}
        }
        Ok(())
    }
}
