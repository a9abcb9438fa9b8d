//! Playing on a device without the view: plain lines, and no keys.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};
use std::{mem, thread};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::base::failure::{Failure, Outcome, try_say};
use crate::base::signals;
use crate::session::notice::Notice;
use crate::session::{NextStep, Session};

const TICK: Duration = Duration::from_millis(20);
/// The time between status lines when stderr is not a terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
/// Nobody may be there to press Ctrl-C, so a script is not held up for ever.
const DEVICE_TIMEOUT: Duration = Duration::from_secs(10);

pub fn run(mut session: Session) -> Outcome<NextStep> {
    session.plan.announce();
    let mut status = (!session.plan.args.quiet).then(StatusLine::new);
    let mut next_step = NextStep::NextFile;
    while signals::check().is_ok() && !session.is_over() {
        session.tick()?;
        let notices = mem::take(&mut session.notices);
        if status.as_mut().is_some_and(|status| status.update(&session, notices).is_err()) {
            next_step = NextStep::Quit;
            break;
        }
        if session.time_without_device() > DEVICE_TIMEOUT {
            let problem =
                format!("the sound device is gone, and none came back in {DEVICE_TIMEOUT:?}");
            return Err(Failure::about(session.plan.args.file(), problem));
        }
        thread::sleep(TICK);
    }
    drop(status);
    session.finish()?;
    Ok(next_step)
}

struct StatusLine {
    /// Hidden if stderr is not a terminal.
    line: ProgressBar,
    next_logged: Option<Instant>,
}

impl StatusLine {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{msg}").expect("the template is valid");
        let line = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Self { line, next_logged: (!io::stderr().is_terminal()).then(Instant::now) }
    }

    /// Fails if stderr is a closed pipe.
    fn update(&mut self, session: &Session, notices: Vec<Notice>) -> Outcome<()> {
        for notice in notices {
            self.line.suspend(|| notice.print(session.plan.args.file()));
        }
        if session.voice.audible().is_none() {
            return Ok(());
        }
        let status = || format!("{}  {}", session.clock(), session.health());
        match &mut self.next_logged {
            None => self.line.set_message(status()),
            Some(next) if *next <= Instant::now() && !session.has_ended() => {
                *next = Instant::now() + LOG_INTERVAL;
                try_say(status())?;
            }
            Some(_) => {}
        }
        Ok(())
    }
}
