//! The list of tracks, narrowed by typing. Only the rows on screen are read from the bank.

use fsbplay_engine::{Bank, Printable, counted};
use ratatui::Frame;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};
use ratatui::widgets::{Row, Table};

use crate::base::words::described;
use crate::view::rows::{window, wrapped};
use crate::view::screen::is_ctrl;

const PAGE_ROWS: isize = 15;

#[derive(Default)]
pub struct Finder {
    /// In lower case.
    names: Vec<String>,
    query: String,
    matches: Vec<usize>,
    /// An index into `matches`.
    chosen: usize,
    /// Why the last choice would not play.
    pub problem: String,
    /// In the list that an archive opens on, `q` quits until the user starts typing.
    pub leaves_on_q: bool,
}

pub enum Choice {
    Track(usize),
    Nothing,
}

impl Finder {
    pub fn new(bank: &Bank, chosen: usize) -> Self {
        let (names, matches) = (names(bank), (0..bank.len()).collect());
        let chosen = chosen.min(bank.len().saturating_sub(1));
        Self { names, matches, chosen, ..Self::default() }
    }

    /// Repeats the search in a rebuilt bank.
    pub fn list(&mut self, bank: &Bank) {
        self.names = names(bank);
        self.edit(|_| {});
    }

    /// `None` while the search goes on.
    pub fn press(&mut self, key: KeyEvent) -> Option<Choice> {
        self.problem.clear();
        match key.code {
            _ if is_ctrl(key, 'c') => return Some(Choice::Nothing),
            KeyCode::Esc => return Some(Choice::Nothing),
            KeyCode::Char('q') if self.leaves_on_q => return Some(Choice::Nothing),
            KeyCode::Enter => return self.matches.get(self.chosen).copied().map(Choice::Track),
            KeyCode::Up => self.step(-1),
            KeyCode::Down => self.step(1),
            KeyCode::PageUp => self.step(-PAGE_ROWS),
            KeyCode::PageDown => self.step(PAGE_ROWS),
            KeyCode::Home => self.step(isize::MIN),
            KeyCode::End => self.step(isize::MAX),
            KeyCode::Backspace => self.edit(|query| _ = query.pop()),
            // Users press `/` from habit even when this page is already open.
            KeyCode::Char('/') if self.query.is_empty() => self.leaves_on_q = false,
            KeyCode::Char(c) if key.modifiers != KeyModifiers::CONTROL => {
                self.edit(|query| query.push(c))
            }
            _ => {}
        }
        None
    }

    fn step(&mut self, rows: isize) {
        self.chosen =
            self.chosen.saturating_add_signed(rows).min(self.matches.len().saturating_sub(1));
    }

    /// A track matches if its name holds every word, or its index is the query. An exact match is
    /// chosen first.
    fn edit(&mut self, change: impl FnOnce(&mut String)) {
        self.leaves_on_q = false;
        change(&mut self.query);
        let (query, index) = (self.query.to_lowercase(), self.query.parse().ok());
        let words = Vec::from_iter(query.split_whitespace());
        let is_exact = |track: usize| Some(track) == index || self.names[track] == query;
        let holds_words = |track: usize| words.iter().all(|word| self.names[track].contains(word));
        self.matches =
            (0..self.names.len()).filter(|&track| is_exact(track) || holds_words(track)).collect();
        self.chosen = self.matches.iter().position(|&track| is_exact(track)).unwrap_or(0);
    }

    pub fn draw(&self, frame: &mut Frame, area: Rect, bank: &Bank) {
        let why = Text::from_iter(wrapped(&self.problem, area.width.into())).yellow();
        let rows = [Length(1), Fill(1), Length(why.height() as u16), Length(1)];
        let [prompt, list, problem, hints] = Layout::vertical(rows).areas(area);

        let count = format!("{} of {}", self.matches.len(), counted(self.names.len(), "track"));
        frame.render_widget(Line::from(count).right_aligned(), prompt);
        frame.render_widget(format!("find: {}_", Printable(&self.query)).bold(), prompt);

        let shown = window(self.matches.len(), self.chosen, list.height).map(|place| {
            let (track, is_chosen) = (self.matches[place], place == self.chosen);
            let row = Row::new([
                format!("{} {track:>6}", if is_chosen { '>' } else { ' ' }),
                Printable(&bank.name(track).unwrap_or_default()).to_string(),
                bank.info(track).map_or_else(|_| "will not play".into(), |info| described(&info)),
            ]);
            if is_chosen { row.reversed() } else { row }
        });
        let columns = [Length(8), Fill(1), Length(32.min(area.width / 5 * 2))];
        frame.render_widget(Table::new(shown, columns), list);
        frame.render_widget(why, problem);
        let leave = if self.leaves_on_q { "q quit" } else { "Esc leave" };
        frame.render_widget(format!("type to narrow  ↑↓ choose  Enter play  {leave}").dim(), hints);
    }
}

fn names(bank: &Bank) -> Vec<String> {
    (0..bank.len()).map(|track| bank.name(track).unwrap_or_default().to_lowercase()).collect()
}
