//! Keeps what sound libraries print by themselves, such as JACK's complaints, off the terminal.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static DEPTH: AtomicUsize = AtomicUsize::new(0);

/// While it lives, whatever is written to stderr is lost. A panic's message still gets through.
pub struct Hush(());

impl Hush {
    pub fn new() -> Self {
        DEPTH.fetch_add(1, Relaxed);
        // If this fails, there is chatter and nothing worse.
        #[cfg(unix)]
        unix::silence().ok();
        Self(())
    }
}

/// Runs `work` under a [`Hush`].
pub fn hushed<T>(work: impl FnOnce() -> T) -> T {
    let _hush = Hush::new();
    work()
}

impl Drop for Hush {
    fn drop(&mut self) {
        if DEPTH.fetch_sub(1, Relaxed) == 1 {
            #[cfg(unix)]
            unix::restore();
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::os::fd::{AsFd, OwnedFd};
    use std::sync::OnceLock;
    use std::{io, panic};

    use rustix::stdio::dup2_stderr;

    static STDERR: OnceLock<OwnedFd> = OnceLock::new();

    pub fn silence() -> io::Result<()> {
        if STDERR.set(io::stderr().as_fd().try_clone_to_owned()?).is_ok() {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                restore();
                report(panic);
            }));
        }
        Ok(dup2_stderr(File::options().write(true).open("/dev/null")?)?)
    }

    pub fn restore() {
        if let Some(stderr) = STDERR.get() {
            dup2_stderr(stderr).ok();
        }
    }
}
