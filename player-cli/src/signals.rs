//! Holds back Ctrl-C and its kin until files and the terminal have been put in order.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGINT, TERM_SIGNALS};
use signal_hook::{flag, low_level};

use crate::failure::{Failure, Outcome};

/// The signal that came, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on a signal only makes [`check`] fail. A second Ctrl-C still ends the process at once.
pub fn catch() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| register().expect("these signals can be caught"));
}

fn register() -> io::Result<()> {
    let interrupted = Arc::new(AtomicBool::new(false));
    flag::register_conditional_default(SIGINT, Arc::clone(&interrupted))?;
    flag::register(SIGINT, interrupted)?;
    let note = |signal| flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize);
    for &signal in TERM_SIGNALS {
        note(signal)?;
    }
    #[cfg(unix)]
    {
        use std::io::IsTerminal;

        use signal_hook::consts::{SIGHUP, SIGXFSZ};
        // Under `nohup`, which takes the terminal away, a hang-up must stay ignored.
        if io::stdout().is_terminal() || io::stderr().is_terminal() {
            note(SIGHUP)?;
        }
        // Caught, a file size limit is an ordinary write error.
        flag::register(SIGXFSZ, Arc::default())?;
    }
    Ok(())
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
