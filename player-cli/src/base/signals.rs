//! Defers termination signals until unfinished files are removed and the terminal is restored.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;
use std::{io, thread};

use fsbplay_engine::export::PendingFile;
use ratatui::crossterm::{cursor, execute, terminal};
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

use crate::base::failure::{Failure, Outcome};

/// How long a command has to stop by itself after a signal.
const STOP_TIMEOUT: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The signal that came, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on a signal makes [`check`] fail. A command that does not stop in time, as when a pipe
/// blocks it, is ended from another thread, which removes its unfinished files first.
pub fn catch() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        register().expect("these signals can be caught");
        thread::spawn(force_exit_after_signal);
    });
}

fn register() -> io::Result<()> {
    let note = |signal| flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize);
    for &signal in TERM_SIGNALS {
        note(signal)?;
    }
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGXFSZ};
        // Under `nohup`, a hang-up must stay ignored.
        if !is_ignored(SIGHUP) {
            note(SIGHUP)?;
        }
        // With a handler, passing the file size limit is a write error and does not kill.
        flag::register(SIGXFSZ, Arc::default())?;
    }
    Ok(())
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "only `sigaction` tells how a signal is handled")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

fn force_exit_after_signal() {
    while check().is_ok() {
        thread::sleep(POLL_INTERVAL);
    }
    thread::sleep(STOP_TIMEOUT);
    PendingFile::abandon_all();
    // On a thread of its own, because the terminal may be what blocks.
    thread::spawn(restore_terminal);
    thread::sleep(POLL_INTERVAL);
    die_if_caught();
}

/// Restores the terminal if the live view still has it, since no destructor will run.
fn restore_terminal() {
    if terminal::is_raw_mode_enabled().unwrap_or(false) {
        ratatui::try_restore().and_then(|()| execute!(io::stdout(), cursor::Show)).ok();
    }
}

/// Fails once a signal has come.
pub fn check() -> Outcome<()> {
    match CAUGHT.load(Ordering::Relaxed) {
        0 => Ok(()),
        _ => Err(Failure::Cancelled),
    }
}

/// Dies of the deferred signal, if there is one, so that a calling shell's loop stops too.
pub fn die_if_caught() {
    if let signal @ 1.. = CAUGHT.load(Ordering::Relaxed) {
        low_level::emulate_default_handler(signal as i32).ok();
    }
}

/// Defers Ctrl-Z (SIGTSTP) until the terminal has been restored.
pub struct SuspendRequest(Arc<AtomicBool>);

impl SuspendRequest {
    pub fn catch() -> io::Result<Self> {
        let is_pending = Arc::default();
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGTSTP, Arc::clone(&is_pending))?;
        Ok(Self(is_pending))
    }

    pub fn ask(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_pending(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Returns when the process is continued.
    pub fn suspend(&self) {
        self.0.store(false, Ordering::Relaxed);
        #[cfg(unix)]
        low_level::emulate_default_handler(signal_hook::consts::SIGTSTP).ok();
    }
}
