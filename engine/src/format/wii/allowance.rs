//! Bounds the work of looking through a whole archive. Its records can share their targets, so a
//! small file can describe far more than it holds.

use std::collections::HashMap;

use crate::base::error::{Error, Result};
use crate::format::wii::rseq::SequenceData;
use crate::format::wii::sound::SequenceEntry;

/// A step is about the work of reading one command.
const LEAST_STEPS: u64 = 10_000_000;
const STEPS_PER_BYTE: u64 = 20;

/// Steps in proportion to an archive's size.
pub(crate) struct Allowance(u64);

impl Allowance {
    pub(crate) fn for_bytes(bytes: u64) -> Self {
        Self(bytes.saturating_mul(STEPS_PER_BYTE).saturating_add(LEAST_STEPS))
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0 == 0
    }

    pub(crate) fn spend(&mut self, steps: u64) {
        self.0 = self.0.saturating_sub(steps);
    }

    /// Pays for an attempt to read something. One that met a limit had come that far.
    pub(crate) fn pay_for<T>(&mut self, read: &Result<T>, steps: impl FnOnce(&T) -> u64) {
        self.spend(match read {
            Ok(read) => steps(read),
            Err(Error::Limit { max, .. }) => *max,
            Err(_) => 1,
        });
    }
}

/// What has been found out about sequences, once for all the sounds that play the same.
pub(crate) struct Verdicts<T> {
    found: HashMap<SequenceEntry, Result<T>>,
    allowance: Allowance,
}

impl<T: Clone> Verdicts<T> {
    pub(crate) fn new(allowance: Allowance) -> Self {
        Self { found: HashMap::new(), allowance }
    }

    /// `None` for a new one once the allowance is spent.
    pub(crate) fn get(
        &mut self,
        entry: SequenceEntry,
        read: impl FnOnce() -> Result<SequenceData>,
        judge: impl FnOnce(&SequenceData, &mut Allowance) -> Result<T>,
    ) -> Option<Result<T>> {
        if !self.found.contains_key(&entry) && !self.allowance.is_spent() {
            let data = read();
            self.allowance.pay_for(&data, SequenceData::steps_to_read);
            self.found.insert(entry, data.and_then(|data| judge(&data, &mut self.allowance)));
        }
        self.found.get(&entry).cloned()
    }
}
