//! The terminal in raw mode on its alternate screen.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;
use std::{io, thread};

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::crossterm::{execute, terminal};
use ratatui::{DefaultTerminal, Frame, Terminal};

use crate::base::failure::{Failure, Outcome};
use crate::base::signals;
use crate::base::signals::SuspendRequest;
use crate::base::stderr_mute::StderrMute;

/// Read on a thread of its own, because `read` never returns once the terminal has hung up. Every
/// screen shares that thread, since a second one would take some of the keys.
static EVENTS: LazyLock<Mutex<Receiver<io::Result<Event>>>> = LazyLock::new(|| {
    let (sender, events) = mpsc::channel();
    thread::spawn(move || while sender.send(event::read()).is_ok() {});
    Mutex::new(events)
});

/// Restores the terminal when dropped. So does a panic, before its message.
pub struct Screen {
    terminal: DefaultTerminal,
    suspension: SuspendRequest,
    _mute: StderrMute,
}

impl Screen {
    pub fn open() -> Outcome<Self> {
        signals::catch();
        let terminal = ratatui::try_init().inspect_err(|_| _ = ratatui::try_restore())?;
        Ok(Self { terminal, suspension: SuspendRequest::catch()?, _mute: StderrMute::new() })
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> Outcome<()> {
        // Raw mode is off here only if another thread has panicked.
        if !terminal::is_raw_mode_enabled()? {
            return Err(Failure::Failed("stopped after an internal error".into()));
        }
        if self.suspension.is_pending() {
            self.suspend()?;
        }
        self.terminal.draw(draw)?;
        Ok(())
    }

    /// Restores the terminal for the shell, and sets it up again when the job is continued.
    fn suspend(&mut self) -> io::Result<()> {
        // A new `Terminal` redraws everything, and dropping the old one shows the cursor.
        self.terminal = Terminal::new(CrosstermBackend::new(io::stdout()))?;
        ratatui::try_restore()?;
        self.suspension.suspend();
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), terminal::EnterAlternateScreen)
    }

    /// `None` if no key comes in time, or the terminal changes its size.
    pub fn next_key(&self, timeout: Duration) -> Outcome<Option<KeyEvent>> {
        match EVENTS.lock().expect("receiving cannot panic").recv_timeout(timeout) {
            Ok(Ok(Event::Key(key))) if is_ctrl(key, 'z') => {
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

/// Prints `prompt`, and waits for a key outside the live view.
#[cfg(windows)]
pub fn wait_for_key(prompt: &str) -> io::Result<()> {
    terminal::enable_raw_mode()?;
    let events = EVENTS.lock().expect("receiving cannot panic");
    // Keys that were meant for the view do not count.
    events.try_iter().for_each(drop);
    crate::base::failure::say(prompt);
    events.iter().map_while(Result::ok).find(Event::is_key_press);
    terminal::disable_raw_mode()
}

/// Whether `key` is Ctrl with `letter`. In raw mode Ctrl-C and Ctrl-Z come as keys, not as signals.
pub fn is_ctrl(key: KeyEvent, letter: char) -> bool {
    key.code == KeyCode::Char(letter) && key.modifiers == KeyModifiers::CONTROL
}
