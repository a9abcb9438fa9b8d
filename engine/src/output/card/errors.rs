//! Records the errors that a running stream reports.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cpal::ErrorKind;

use crate::output::shared::OutputShared;

/// Records a stream's errors in atomics and does nothing else, because they arrive continuously
/// when a sound server dies.
#[derive(Clone)]
pub(super) struct StreamErrors {
    pub shared: Arc<OutputShared>,
    pub has_failed: Arc<AtomicBool>,
}

impl StreamErrors {
    pub fn note(&self, error: &cpal::Error) {
        match error.kind() {
            ErrorKind::Xrun => _ = self.shared.underruns.fetch_add(1, Relaxed),
            _ => self.has_failed.store(true, Relaxed),
        }
    }
}
