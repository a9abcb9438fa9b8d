//! The terminal, taken over and given back.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;
use std::{io, thread};

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::crossterm::{cursor, execute, terminal};
use ratatui::{DefaultTerminal, Frame, Terminal};

use crate::failure::{Failure, Outcome};
use crate::hush::Hush;
use crate::signals::{self, Suspension};

/// Read on a thread of its own, because `read` never returns once the terminal has hung up. Every
/// screen shares that thread, since a second one would take some of the keys.
static EVENTS: LazyLock<Mutex<Receiver<io::Result<Event>>>> = LazyLock::new(|| {
    let (sender, events) = mpsc::channel();
    thread::spawn(move || while sender.send(event::read()).is_ok() {});
    Mutex::new(events)
});

/// Gives back the terminal of a [`Screen`] that will never be dropped, if there is one.
pub fn restore_terminal() {
    if terminal::is_raw_mode_enabled().unwrap_or(false) {
        ratatui::try_restore().and_then(|()| execute!(io::stdout(), cursor::Show)).ok();
    }
}

/// Restores the terminal when dropped. So does a panic, before its message.
pub struct Screen {
    terminal: DefaultTerminal,
    suspension: Suspension,
    _hush: Hush,
}

impl Screen {
    pub fn open() -> Outcome<Self> {
        signals::catch();
        let terminal = ratatui::try_init().inspect_err(|_| _ = ratatui::try_restore())?;
        Ok(Self { terminal, suspension: Suspension::catch()?, _hush: Hush::new() })
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> Outcome<()> {
        // Only a panic on another thread has given the terminal back by now.
        if !terminal::is_raw_mode_enabled()? {
            return Err(Failure::Failed("stopped after an internal error".into()));
        }
        if self.suspension.is_wanted() {
            self.suspend()?;
        }
        self.terminal.draw(draw)?;
        Ok(())
    }

    /// Gives the terminal to the shell, and takes it back when the job goes on.
    fn suspend(&mut self) -> io::Result<()> {
        // A new one draws everything again, and the old one shows the cursor as it goes.
        self.terminal = Terminal::new(CrosstermBackend::new(io::stdout()))?;
        ratatui::try_restore()?;
        self.suspension.take_effect();
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), terminal::EnterAlternateScreen)
    }

    /// `None` if no key comes in time, or the terminal changes its size.
    pub fn next_key(&self, patience: Duration) -> Outcome<Option<KeyEvent>> {
        match EVENTS.lock().expect("receiving cannot panic").recv_timeout(patience) {
            Ok(Ok(Event::Key(KeyEvent {
                code: KeyCode::Char('z'),
                modifiers: KeyModifiers::CONTROL,
                ..
            }))) => {
                self.suspension.ask();
                Ok(None)
            }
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
