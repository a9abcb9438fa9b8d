//! The terminal, taken over and given back.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

use ratatui::crossterm::event::{self, Event, KeyEvent};
use ratatui::crossterm::terminal;
use ratatui::{DefaultTerminal, Frame};

use crate::failure::{Failure, Outcome};
use crate::hush::Hush;
use crate::signals;

/// Restores the terminal when dropped. So does a panic, before its message.
pub struct Screen {
    terminal: DefaultTerminal,
    events: Receiver<io::Result<Event>>,
    _hush: Hush,
}

impl Screen {
    pub fn open() -> Outcome<Self> {
        signals::catch();
        let terminal = ratatui::try_init().inspect_err(|_| _ = ratatui::try_restore())?;
        // On a thread of its own, because `read` never returns once the terminal has hung up.
        let (sender, events) = mpsc::channel();
        thread::spawn(move || while sender.send(event::read()).is_ok() {});
        Ok(Self { terminal, events, _hush: Hush::new() })
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> Outcome<()> {
        // Only a panic on another thread has given the terminal back by now.
        if !terminal::is_raw_mode_enabled()? {
            return Err(Failure::Failed("stopped after an internal error".into()));
        }
        self.terminal.draw(draw)?;
        Ok(())
    }

    /// `None` if no key comes in time, or the terminal changes its size.
    pub fn next_key(&self, patience: Duration) -> Outcome<Option<KeyEvent>> {
        match self.events.recv_timeout(patience) {
            Ok(Ok(Event::Key(key))) if !key.is_release() => Ok(Some(key)),
            Ok(Err(cause)) => Err(Failure::Failed(format!("cannot read keys: {cause}"))),
            Ok(Ok(_)) | Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => Ok(None),
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        ratatui::try_restore().ok();
    }
}
