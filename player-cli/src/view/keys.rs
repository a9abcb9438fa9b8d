//! What each key does.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::{Finder, Found, Page, View};
use crate::deck::Mix;
use crate::failure::{Failure, Outcome};
use crate::play::Then;

const SEEK_SECONDS: i64 = 5;

/// For the help page and the man page.
pub const KEYS: [(&str, &str); 14] = [
    ("Space", "pause and resume; after the end, play again"),
    ("Left, Right", "seek 5 s"),
    ("[, ]", "previous and next startpoint"),
    ("l", "looping on or off"),
    ("e", "audition the loop's seam, until pressed again"),
    ("0 to 9", "mute or unmute that stem"),
    ("Up, Down", "choose a stem"),
    ("+, -", "change its gain"),
    ("s, m", "solo it, mute it"),
    ("n, p", "next and previous track"),
    ("/", "find a track by name"),
    ("<, >", "previous and next file, of several"),
    ("?", "help"),
    ("q, Ctrl-C", "leave"),
];

/// The terminal sends it as a key while the view is up, and not as a signal.
pub fn is_ctrl_c(key: KeyEvent) -> bool {
    key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL
}

impl View<'_> {
    pub(super) fn press(&mut self, key: KeyEvent) -> Outcome<()> {
        match &mut self.page {
            _ if is_ctrl_c(key) => self.then = Some(Then::Quit),
            Page::Finder(finder) => match finder.press(key) {
                Some(Found::Track(track)) => match self.deck.switch_to(track) {
                    Ok(()) => (self.track, self.page) = (track, Page::Player),
                    Err(failure) => finder.problem = self.deck.without_file_name(&failure),
                },
                Some(Found::Nothing) => self.page = Page::Player,
                None => {}
            },
            Page::Help if key.code != KeyCode::Char('q') => self.page = Page::Player,
            _ if key.modifiers == KeyModifiers::CONTROL => {}
            _ => return self.press_in_player(key.code),
        }
        Ok(())
    }

    fn press_in_player(&mut self, key: KeyCode) -> Outcome<()> {
        let deck = &mut self.deck;
        match key {
            KeyCode::Char(' ') => deck.toggle_pause()?,
            KeyCode::Left => deck.seek_by(-SEEK_SECONDS)?,
            KeyCode::Right => deck.seek_by(SEEK_SECONDS)?,
            KeyCode::Char('[') => deck.previous_startpoint()?,
            KeyCode::Char(']') => deck.next_startpoint()?,
            KeyCode::Char('l') => deck.toggle_looping(),
            KeyCode::Char('e') => deck.toggle_audition()?,
            KeyCode::Char(digit @ '0'..='9') => {
                deck.remix(|mix| mix.toggle_mute(digit as usize - '0' as usize))
            }
            KeyCode::Up => deck.mix.choose(-1),
            KeyCode::Down => deck.mix.choose(1),
            KeyCode::Char('+' | '=') => deck.remix(|mix| mix.nudge_gain(1.0)),
            KeyCode::Char('-') => deck.remix(|mix| mix.nudge_gain(-1.0)),
            KeyCode::Char('s') => deck.remix(Mix::toggle_solo),
            KeyCode::Char('m') => deck.remix(|mix| mix.toggle_mute(mix.chosen)),
            KeyCode::Char('n' | 'p' | '/') if !deck.plan.has_other_tracks() => {
                return Err(Failure::Failed("the bank has no other track".into()));
            }
            KeyCode::Char('n') => self.step_track(1)?,
            KeyCode::Char('p') => self.step_track(-1)?,
            KeyCode::Char('/') => {
                self.page = Page::Finder(Finder::new(&deck.plan.bank, self.track))
            }
            KeyCode::Char('<' | '>') if !deck.plan.args.has_other_files() => {
                return Err(Failure::Failed("there is no other file".into()));
            }
            KeyCode::Char('<') => self.then = Some(Then::PreviousFile),
            KeyCode::Char('>') => self.then = Some(Then::NextFile),
            KeyCode::Char('?') => self.page = Page::Help,
            KeyCode::Char('q') => self.then = Some(Then::Quit),
            _ => {}
        }
        Ok(())
    }

    fn step_track(&mut self, step: isize) -> Outcome<()> {
        let tracks = self.deck.plan.bank.len() as isize;
        self.track = (self.track as isize + step).rem_euclid(tracks) as usize;
        self.deck.switch_to(self.track)
    }
}
