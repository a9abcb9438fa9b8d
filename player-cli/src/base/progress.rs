//! The bar that long work shows on a terminal.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Work that ends sooner than this shows no bar.
const SHOW_AFTER: Duration = Duration::from_millis(300);

/// A progress bar that appears after a delay, and is cleared when dropped.
pub struct DelayedBar {
    bar: ProgressBar,
    shown_from: Instant,
}

impl DelayedBar {
    /// A bar that is full at `total`, or a spinner where that is not known.
    pub fn new(verb: &'static str, total: Option<u64>, quiet: bool) -> Self {
        let template = match total {
            Some(_) => "{prefix} [{bar:40}] {percent:>3}%, {eta} left",
            None => "{prefix} {spinner} {elapsed}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let target =
            if quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let bar = ProgressBar::with_draw_target(total, target)
            .with_style(style.progress_chars("=> "))
            .with_prefix(verb)
            .with_finish(ProgressFinish::AndClear);
        Self { bar, shown_from: Instant::now() + SHOW_AFTER }
    }

    pub fn set(&self, done: u64) {
        if Instant::now() >= self.shown_from {
            self.bar.set_position(done);
        }
    }

    /// Lets `print` write lines above the bar.
    pub fn above(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }
}
