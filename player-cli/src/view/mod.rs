//! The live view: a timeline, a strip for each stem, and single keys.

mod draw;
mod finder;
mod keys;
mod screen;
mod stems;
mod timeline;

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use fsbplay_engine::Bank;
use ratatui::crossterm::event::KeyCode;

use crate::deck::{Deck, Notice, Watcher};
use crate::failure::Outcome;
use crate::open::track_pick;
use crate::play::{EventLog, Plan, PlayArgs, Then};
use crate::signals;
use finder::{Finder, Found};
pub use keys::KEYS;
use screen::Screen;
pub use screen::restore_terminal;
use stems::Meters;

const FRAME_TIME: Duration = Duration::from_millis(66);

/// Whether there is a terminal to draw on and to read keys from.
pub fn has_terminal() -> bool {
    io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

pub fn run(deck: Deck) -> Outcome<Then> {
    let args = &deck.plan.args;
    let stays_open =
        args.tracks.is_empty() && deck.plan.has_other_tracks() && !args.has_other_files();
    View::new(deck, stays_open).run(Screen::open()?)
}

/// Asks which sound to play first. Escape passes over the file.
pub fn browse(
    args: PlayArgs,
    bank: Bank,
    watcher: Option<Watcher>,
    log: &mut EventLog,
) -> Outcome<Then> {
    let mut screen = Screen::open()?;
    let mut finder = Finder::new(&bank, 0);
    finder.leaves_on_q = true;
    while signals::check().is_ok() {
        screen.draw(|frame| finder.draw(frame, frame.area(), &bank))?;
        let Some(key) = screen.next_key(FRAME_TIME)? else { continue };
        match finder.press(key) {
            None => {}
            Some(Found::Nothing) if key.code == KeyCode::Esc => return Ok(Then::NextFile),
            Some(Found::Nothing) => break,
            Some(Found::Track(track)) => {
                let mut args = args.clone();
                args.tracks = vec![track_pick(&bank, track)];
                match Plan::new(args, bank.clone()).and_then(Plan::validated) {
                    Ok(plan) => {
                        return View::new(Deck::start(plan, watcher, log)?, true).run(screen);
                    }
                    Err(failure) => finder.problem = failure.to_string(),
                }
            }
        }
    }
    Ok(Then::Quit)
}

struct View<'log> {
    deck: Deck<'log>,
    page: Page,
    meters: Meters,
    /// What still holds for the sound that is playing.
    notices: Vec<Notice>,
    /// The answer to the last key, or the latest news.
    news: String,
    /// The track that `n` and `p` count from, which may be one that would not play.
    track: usize,
    /// Someone who is browsing does not want the end of a track to end the program.
    stays_open: bool,
    /// Set by a key that leaves this file.
    then: Option<Then>,
}

enum Page {
    Player,
    Help,
    Finder(Finder),
}

impl<'log> View<'log> {
    fn new(deck: Deck<'log>, stays_open: bool) -> Self {
        let (track, meters) = (deck.plan.sound.info().index, Meters::new());
        let (notices, news) = Default::default();
        Self { deck, page: Page::Player, meters, notices, news, track, stays_open, then: None }
    }

    fn run(mut self, mut screen: Screen) -> Outcome<Then> {
        while !self.is_over() {
            self.deck.tick()?;
            self.deck.take_notices().into_iter().for_each(|notice| self.take_notice(notice));
            self.meters.update(&self.deck.take_peaks());
            screen.draw(|frame| self.draw(frame))?;
            self.take_keys(&screen)?;
        }
        // A short sound leaves no time to read the view.
        drop(screen);
        self.deck.plan.announce();
        self.notices.iter().for_each(|notice| notice.print(self.deck.plan.args.file()));
        self.deck.finish()?;
        Ok(self.then.unwrap_or(Then::NextFile))
    }

    fn is_over(&self) -> bool {
        let stays_open = self.stays_open && self.deck.plan.args.time.duration.is_none();
        self.then.is_some() || signals::check().is_err() || self.deck.is_over() && !stays_open
    }

    /// Waits for a key or the next frame. Keys that have piled up are taken together.
    fn take_keys(&mut self, screen: &Screen) -> Outcome<()> {
        let (mut patience, next_frame) = (FRAME_TIME, Instant::now() + FRAME_TIME);
        while let Some(key) = screen.next_key(patience)? {
            // Among several files, only a change of track holds up the next one.
            self.stays_open |= !self.deck.plan.args.has_other_files();
            self.news = match self.press(key) {
                Ok(()) => String::new(),
                Err(failure) => self.deck.without_file_name(&failure),
            };
            patience = Duration::ZERO;
            if self.then.is_some() || Instant::now() > next_frame {
                break;
            }
        }
        Ok(())
    }

    fn take_notice(&mut self, notice: Notice) {
        match notice {
            Notice::NewSound => {
                self.notices.clear();
                self.stays_open = true;
                self.track = self.deck.plan.sound.info().index;
                if let Page::Finder(finder) = &mut self.page {
                    finder.list(&self.deck.plan.bank);
                }
            }
            Notice::News(news) | Notice::DeviceLost(news) => self.news = news,
            Notice::NotReloaded(_) => {
                self.news.clear();
                self.notices.retain(|old| matches!(old, Notice::Warning(_)));
                self.notices.insert(0, notice);
            }
            Notice::Verdict(_) => self.notices.insert(0, notice),
            Notice::Warning(_) => self.notices.push(notice),
        }
    }
}
