//! The live view: a timeline, a meter for each stem, and single keys.

mod draw;
mod finder;
pub mod keys;
pub mod plain;
mod rows;
mod screen;
mod stems;
mod timeline;
#[cfg(windows)]
pub mod window;

use std::io::{self, IsTerminal};
use std::mem;
use std::time::{Duration, Instant};

use fsbplay_engine::Bank;
use ratatui::crossterm::event::KeyCode;

use self::finder::{Choice, Finder};
use self::screen::Screen;
use self::stems::Meters;
use crate::args::play::PlayArgs;
use crate::args::tracks::track_argument;
use crate::base::failure::Outcome;
use crate::base::signals;
use crate::plan::Plan;
use crate::session::events::EventLog;
use crate::session::notice::Notice;
use crate::session::watcher::Watcher;
use crate::session::{NextStep, Session};

const FRAME_TIME: Duration = Duration::from_millis(66);

/// Whether there is a terminal to draw on and to read keys from.
pub fn has_terminal() -> bool {
    io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

pub fn run(session: Session) -> Outcome<NextStep> {
    let args = &session.plan.args;
    let stays_open =
        args.tracks.is_empty() && session.plan.has_other_tracks() && !args.has_other_files();
    View::new(session, stays_open).run(Screen::open()?)
}

/// Asks which sound to play first. Escape skips the file.
pub fn browse(
    args: PlayArgs,
    bank: Bank,
    watcher: Option<Watcher>,
    log: &mut EventLog,
) -> Outcome<NextStep> {
    let mut screen = Screen::open()?;
    let mut finder = Finder::new(&bank, 0);
    finder.leaves_on_q = true;
    while signals::check().is_ok() {
        screen.draw(|frame| finder.draw(frame, frame.area(), &bank))?;
        let Some(key) = screen.next_key(FRAME_TIME)? else { continue };
        match finder.press(key) {
            None => {}
            Some(Choice::Nothing) if key.code == KeyCode::Esc => return Ok(NextStep::NextFile),
            Some(Choice::Nothing) => break,
            Some(Choice::Track(track)) => {
                let mut args = args.clone();
                args.tracks = vec![track_argument(&bank, track)];
                match Plan::new(args, bank.clone()).and_then(Plan::validated) {
                    Ok(plan) => {
                        return View::new(Session::start(plan, watcher, log)?, true).run(screen);
                    }
                    Err(failure) => finder.problem = failure.to_string(),
                }
            }
        }
    }
    Ok(NextStep::Quit)
}

struct View<'log> {
    session: Session<'log>,
    page: Page,
    meters: Meters,
    stem_labels: Vec<String>,
    /// The notices about the sound that is playing.
    notices: Vec<Notice>,
    /// The response to the last key, or the latest `Info` notice.
    message: String,
    /// The track that `n` and `p` count from, which may be one that would not play.
    track: usize,
    /// Whether the view stays after the track's end, because the user is browsing.
    stays_open: bool,
    /// Set by a key that leaves this file.
    next_step: Option<NextStep>,
}

enum Page {
    Player,
    Help,
    Finder(Finder),
}

impl<'log> View<'log> {
    fn new(session: Session<'log>, stays_open: bool) -> Self {
        let (track, meters) = (session.plan.sound.info().index, Meters::new());
        let (stem_labels, notices, message) = Default::default();
        let mut view = Self {
            session,
            page: Page::Player,
            meters,
            stem_labels,
            notices,
            message,
            track,
            stays_open,
            next_step: None,
        };
        view.read_stem_labels();
        view
    }

    fn read_stem_labels(&mut self) {
        self.stem_labels = self.session.plan.stem_labels().unwrap_or_else(|warning| {
            self.notices.push(Notice::Warning(warning));
            Vec::new()
        });
    }

    fn run(mut self, mut screen: Screen) -> Outcome<NextStep> {
        while !self.is_over() {
            self.session.tick()?;
            for notice in mem::take(&mut self.session.notices) {
                self.take_notice(notice);
            }
            self.meters.update(&self.session.voice.take_stem_peaks());
            screen.draw(|frame| self.draw(frame))?;
            self.take_keys(&screen)?;
        }
        // The messages are printed again, since a short sound leaves no time to read the view.
        drop(screen);
        self.session.plan.announce();
        self.notices.iter().for_each(|notice| notice.print(self.session.plan.args.file()));
        self.session.finish()?;
        Ok(self.next_step.unwrap_or(NextStep::NextFile))
    }

    fn is_over(&self) -> bool {
        let stays_open = self.stays_open && self.session.plan.args.time.duration.is_none();
        self.next_step.is_some()
            || signals::check().is_err()
            || self.session.is_over() && !stays_open
    }

    /// Waits for a key or the next frame. Keys that have piled up are taken together.
    fn take_keys(&mut self, screen: &Screen) -> Outcome<()> {
        let (mut timeout, next_frame) = (FRAME_TIME, Instant::now() + FRAME_TIME);
        while let Some(key) = screen.next_key(timeout)? {
            // With several files, only a change of track keeps the next file from following.
            self.stays_open |= !self.session.plan.args.has_other_files();
            self.message = match self.press(key) {
                Ok(()) => String::new(),
                Err(failure) => self.session.without_file_name(&failure),
            };
            timeout = Duration::ZERO;
            if self.next_step.is_some() || Instant::now() > next_frame {
                break;
            }
        }
        Ok(())
    }

    fn take_notice(&mut self, notice: Notice) {
        match notice {
            Notice::NewSound => {
                self.notices.clear();
                self.read_stem_labels();
                self.stays_open = true;
                self.track = self.session.plan.sound.info().index;
                if let Page::Finder(finder) = &mut self.page {
                    finder.list(&self.session.plan.bank);
                }
            }
            Notice::Info(text) | Notice::DeviceLost(text) => self.message = text,
            Notice::NotReloaded(_) => {
                self.message.clear();
                self.notices.retain(|old| matches!(old, Notice::Warning(_)));
                self.notices.insert(0, notice);
            }
            Notice::Verdict(_) => self.notices.insert(0, notice),
            Notice::Warning(_) => self.notices.push(notice),
        }
    }
}
