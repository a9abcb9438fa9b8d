//! What each key does.

use fsbplay_engine::Sound;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::base::failure::{Failure, Outcome};
use crate::session::NextStep;
use crate::session::mix::Mix;
use crate::view::finder::{Choice, Finder};
use crate::view::screen::is_ctrl;
use crate::view::{Page, View};

const SEEK_SECONDS: f64 = 5.0;

/// For the help page and the man page.
pub const KEYS: [(&str, &str); 15] = [
    ("Space", "pause and resume; after the end, play again"),
    ("Left, Right", "seek 5 s"),
    ("[, ]", "previous and next startpoint"),
    ("l", "looping on or off"),
    ("e", "audition the loop's seam, until pressed again"),
    ("f", "switch between exact streaming and FMOD's, at the same place"),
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

impl View<'_> {
    pub(super) fn press(&mut self, key: KeyEvent) -> Outcome<()> {
        match &mut self.page {
            _ if is_ctrl(key, 'c') => self.next_step = Some(NextStep::Quit),
            Page::Finder(finder) => match finder.press(key) {
                Some(Choice::Track(track)) => match self.session.switch_to(track) {
                    Ok(()) => (self.track, self.page) = (track, Page::Player),
                    Err(failure) => finder.problem = self.session.without_file_name(&failure),
                },
                Some(Choice::Nothing) => self.page = Page::Player,
                None => {}
            },
            Page::Help if key.code != KeyCode::Char('q') => self.page = Page::Player,
            _ if key.modifiers == KeyModifiers::CONTROL => {}
            _ => return self.press_in_player(key.code),
        }
        Ok(())
    }

    fn press_in_player(&mut self, key: KeyCode) -> Outcome<()> {
        let session = &mut self.session;
        match key {
            KeyCode::Char(' ') => session.toggle_pause()?,
            KeyCode::Left => session.seek_by(-SEEK_SECONDS)?,
            KeyCode::Right => session.seek_by(SEEK_SECONDS)?,
            KeyCode::Char('[') => session.seek_to_startpoint(Sound::previous_startpoint)?,
            KeyCode::Char(']') => session.seek_to_startpoint(Sound::next_startpoint)?,
            KeyCode::Char('l') => session.toggle_looping(),
            KeyCode::Char('e') => session.toggle_seam()?,
            KeyCode::Char('f') => session.toggle_streaming()?,
            KeyCode::Char(digit @ '0'..='9') => {
                session.change_mix(|mix| mix.toggle_mute(digit as usize - '0' as usize))
            }
            KeyCode::Up => session.mix.choose(-1),
            KeyCode::Down => session.mix.choose(1),
            KeyCode::Char('+' | '=') => session.change_mix(|mix| mix.step_gain(1.0)),
            KeyCode::Char('-') => session.change_mix(|mix| mix.step_gain(-1.0)),
            KeyCode::Char('s') => session.change_mix(Mix::toggle_solo),
            KeyCode::Char('m') => session.change_mix(|mix| mix.toggle_mute(mix.chosen)),
            KeyCode::Char('n' | 'p' | '/') if !session.plan.has_other_tracks() => {
                return Err(Failure::Failed("the bank has no other track".into()));
            }
            KeyCode::Char('n') => self.step_track(1)?,
            KeyCode::Char('p') => self.step_track(-1)?,
            KeyCode::Char('/') => {
                self.page = Page::Finder(Finder::new(&session.plan.bank, self.track))
            }
            KeyCode::Char('<' | '>') if !session.plan.args.has_other_files() => {
                return Err(Failure::Failed("there is no other file".into()));
            }
            KeyCode::Char('<') => self.next_step = Some(NextStep::PreviousFile),
            KeyCode::Char('>') => self.next_step = Some(NextStep::NextFile),
            KeyCode::Char('?') => self.page = Page::Help,
            KeyCode::Char('q') => self.next_step = Some(NextStep::Quit),
            _ => {}
        }
        Ok(())
    }

    fn step_track(&mut self, step: isize) -> Outcome<()> {
        let tracks = self.session.plan.bank.len() as isize;
        self.track = (self.track as isize + step).rem_euclid(tracks) as usize;
        self.session.switch_to(self.track)
    }
}
