//! Counts the work that the threads have done, and lets the caller stop them.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Error, Result};

pub(crate) type Callback<'a> = dyn Fn(f64) -> ControlFlow<()> + Sync + 'a;

/// The cost of a sample in each stage, in rough proportion.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Encode = 15,
    Verify = 1,
}

pub(crate) struct Progress<'a> {
    callback: &'a Callback<'a>,
    done: AtomicU64,
    total: u64,
}

impl<'a> Progress<'a> {
    /// For so many `samples`, counted over all stems, to go through both stages.
    pub(crate) fn new(callback: &'a Callback<'a>, samples: u64) -> Self {
        let total = samples * (Stage::Encode as u64 + Stage::Verify as u64);
        Self { callback, done: AtomicU64::new(0), total }
    }

    pub(crate) fn advance(&self, stage: Stage, samples: u64) -> Result<()> {
        let work = samples * stage as u64;
        let done = self.done.fetch_add(work, Ordering::Relaxed) + work;
        (self.callback)(done as f64 / self.total as f64).continue_value().ok_or(Error::Cancelled)
    }
}
