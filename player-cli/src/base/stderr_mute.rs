//! Keeps what sound libraries print by themselves, such as JACK's complaints, off the terminal.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static DEPTH: AtomicUsize = AtomicUsize::new(0);

/// Discards writes to stderr until it is dropped. A panic's message is still printed.
pub struct StderrMute(());

impl StderrMute {
    pub fn new() -> Self {
        DEPTH.fetch_add(1, Relaxed);
        // On failure the libraries' messages show, which is harmless.
        #[cfg(unix)]
        unix::silence().ok();
        Self(())
    }
}

/// Runs `work` with stderr muted.
pub fn with_stderr_muted<T>(work: impl FnOnce() -> T) -> T {
    let _mute = StderrMute::new();
    work()
}

impl Drop for StderrMute {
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
