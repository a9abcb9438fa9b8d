//! Holds back Ctrl-C and its kin until files and the terminal have been put in order.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;
use std::{io, thread};

use fsbplay_engine::export::PendingFile;
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

use crate::failure::{Failure, Outcome};
use crate::view;

/// How long a command has to stop by itself after a signal.
const GRACE: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The signal that came, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on a signal makes [`check`] fail. A command that does not stop in time, as when a pipe
/// blocks it, is ended from another thread, which removes its unfinished files first.
pub fn catch() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        register().expect("these signals can be caught");
        thread::spawn(enforce);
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
        // Caught, a file size limit is an ordinary write error.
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

fn enforce() {
    while check().is_ok() {
        thread::sleep(POLL_INTERVAL);
    }
    thread::sleep(GRACE);
    PendingFile::abandon_all();
    // On a thread of its own, because the terminal may be what blocks.
    thread::spawn(view::restore_terminal);
    thread::sleep(POLL_INTERVAL);
    die_if_caught();
}

/// Fails once a signal has come.
pub fn check() -> Outcome<()> {
    match CAUGHT.load(Ordering::Relaxed) {
        0 => Ok(()),
        _ => Err(Failure::Unwanted),
    }
}

/// Lets a signal that was held back take its course, so that a shell's loop stops too.
pub fn die_if_caught() {
    if let signal @ 1.. = CAUGHT.load(Ordering::Relaxed) {
        low_level::emulate_default_handler(signal as i32).ok();
    }
}

/// Holds back Ctrl-Z's signal until the terminal has been given back.
pub struct Suspension(Arc<AtomicBool>);

impl Suspension {
    pub fn catch() -> io::Result<Self> {
        let is_wanted = Arc::default();
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGTSTP, Arc::clone(&is_wanted))?;
        Ok(Self(is_wanted))
    }

    pub fn ask(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_wanted(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Returns when the process is continued.
    pub fn take_effect(&self) {
        self.0.store(false, Ordering::Relaxed);
        #[cfg(unix)]
        low_level::emulate_default_handler(signal_hook::consts::SIGTSTP).ok();
    }
}
